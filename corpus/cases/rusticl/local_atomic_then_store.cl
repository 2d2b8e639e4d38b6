/*!
[config]
name: local_atomic_then_store
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1
!*/
kernel void k(global uint *a) {
  local uint b;
  b = 1;
  uint c = atomic_add(&b, 0);
  b ^= b;
  a[0] = c;
}
