/*!
[config]
name: constant_pointer_table
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
constant uint a = 0;
constant uint *constant b[4] = {&a};
typedef struct {
  float m[5];
} S;
kernel void k() {}
