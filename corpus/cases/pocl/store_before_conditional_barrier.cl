/*!
[config]
name: store_before_conditional_barrier
kernel_name: k
dimensions: 2
global_size: 1 8 0
local_size: 1 8 0

[test]
name: run
arg_in: 0 buffer uint[8] repeat 0
arg_in: 1 buffer uint[2] repeat 0
arg_out: 0 buffer uint[8] repeat 1
!*/
kernel void k(global uint *a, global uint *b) {
  a[get_global_id(1)] ^= 1;
  if (b[1]) barrier(CLK_GLOBAL_MEM_FENCE);
}
