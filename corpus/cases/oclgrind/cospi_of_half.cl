/*!
[config]
name: cospi_of_half
require_device_extensions: cl_khr_fp64
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0

[test]
name: run
arg_in: 0 buffer float[4] repeat 0
arg_out: 0 buffer float[4] 1 0x1.6a09e6p-1 0 -0x1.6a09e6p-1 tolerance 5 ulp
!*/
kernel void k(global float *a) {
  a[get_global_id(0)] = cospi(get_global_id(0) * 0.25f);
}
