/*!
[config]
name: kernel_called_twice
build_options: -cl-opt-disable
require_device_extensions: cl_khr_fp64
kernel_name: k1
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0
!*/
kernel void k(global uint *a) {
  *a ^= 1;
}
kernel void k1(global uint *a) {
  k(a);
  k(a);
}
