/*!
[config]
name: mad_sat_long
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
  *a = mad_sat(0L, -2305843009213693952L, 1L);
}
