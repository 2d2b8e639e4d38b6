/*!
[config]
name: loop_never_entered
build_options: -cl-opt-disable
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0xffffffff
!*/
kernel void k(global uint *a) {
  size_t b = get_global_id(0);
  uint c = --a[b];
  int d = 0;
  while (d) b += 1;
  *a = c + 0;
}
