/*!
[config]
name: nan_saturated
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
!*/
kernel void k(global uint *a) {
  *a = convert_int_sat_rtp((float)NAN);
}
