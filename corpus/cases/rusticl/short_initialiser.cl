/*!
[config]
name: short_initialiser
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
kernel void k() {
  uchar a[2] = {1};
}
