/*!
[config]
name: kernel_calls_kernel
build_options: -cl-opt-disable
kernel_name: k1
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
kernel void k() {}
kernel void k1() {
  k();
}
