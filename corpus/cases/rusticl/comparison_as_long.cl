/*!
[config]
name: comparison_as_long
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
  int b = get_global_id(0);
  if ((long)b <= 22) b -= 1;
  *a = b;
}
