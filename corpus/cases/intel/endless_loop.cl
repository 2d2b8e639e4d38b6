/*!
[config]
name: endless_loop
kernel_name: k1
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
kernel void k() {
  do { } while (1); }
kernel void k1() {}
