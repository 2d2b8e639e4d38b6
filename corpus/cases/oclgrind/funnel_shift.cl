/*!
[config]
name: funnel_shift
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer int[1] 0
arg_out: 0 buffer int[1] 0
!*/
kernel void k(global int *a) {
  int b = get_local_id(0);
  local uint c[1024];
  c[b] = 0;
  b ^= (b << 23) | (c[0] >> 9);
  atomic_add(a, b);
}
