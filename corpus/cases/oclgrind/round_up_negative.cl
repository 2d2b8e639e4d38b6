/*!
[config]
name: round_up_negative
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
kernel void k() {
  printf("%f\n", convert_int_rtp(-1 * 0.125f) + 0.0f);
}
