/*!
[config]
name: select_with_float
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: run
arg_in: 0 buffer uint[2] repeat 0
arg_out: 0 buffer uint[2] 0 1
!*/
kernel void k(global uint *a) {
  ushort b = get_global_id(0);
  a[b] += b ? 1 : (float)b;
}
