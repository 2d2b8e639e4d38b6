/*!
[config]
name: sign_of_zero
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer float[2] repeat 0
arg_out: 0 buffer float[2] repeat 0
!*/
kernel void k(global float *a) {
  a[1] = sign(0.0f);
}
