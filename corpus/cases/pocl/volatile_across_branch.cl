/*!
[config]
name: volatile_across_branch
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: run
arg_in: 0 buffer uint[2] repeat 0
arg_in: 1 buffer uint[2] repeat 0
arg_out: 0 buffer uint[2] repeat 0
arg_out: 1 buffer uint[2] repeat 1
!*/
kernel void k(global uint *a, global uint *b) {
  uint c = get_global_id(0);
  volatile int d = a[c];
  if (get_local_id(0)) a[1] = 4;
  b[c] = 1;
  a[c] = d;
}
