/*!
[config]
name: sum_of_zeros
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0
!*/
kernel void k(global half *a) {
  if ((float)1) vstore_half_rtp(-(float)get_global_id(0) + 0.0f, 0, a);
}
