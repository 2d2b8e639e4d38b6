/*!
[config]
name: spirv_printf_in_unused_helper
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
void f(ulong a) {
  printf("%u\n", 1);
}
kernel void k() {}
