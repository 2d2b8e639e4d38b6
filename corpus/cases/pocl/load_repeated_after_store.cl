/*!
[config]
name: load_repeated_after_store
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0

[test]
name: run
arg_in: 0 buffer uint[4] 1 2 3 4
arg_out: 0 buffer uint[4] repeat 5
!*/
kernel void k(global uint *a) {
  uchar3 b = convert_uchar3((int3)((int)a[3 - get_local_id(0)]));
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[get_local_id(0)] += convert_uint_sat(b.s2);
  b ^= b;
}
