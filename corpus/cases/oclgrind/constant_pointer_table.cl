/*!
[config]
name: constant_pointer_table
require_device_extensions: cl_khr_fp64
kernel_name: k
dimensions: 1
global_size: 64 0 0
local_size: 32 0 0

[test]
name: run
arg_in: 0 buffer uint[2] repeat 0
arg_in: 1 buffer int[64] repeat 0
!*/
constant uint a = 0;
constant uint *constant b[2] = {&a};
kernel void k(constant uint *c, global int *d) {
  (d + get_group_id(0) * 32)[get_local_id(0)] = *b[c[1]];
}
