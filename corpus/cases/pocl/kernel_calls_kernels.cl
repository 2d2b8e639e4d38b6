/*!
[config]
name: kernel_calls_kernels
build_options: -cl-opt-disable
kernel_name: k2
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
typedef struct {
  ushort m[7];
} S;
kernel void k() {}
kernel void k1() {
  k();
}
kernel void k2() {
  k1();
}
