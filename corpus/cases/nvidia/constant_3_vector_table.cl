/*!
[config]
name: constant_3_vector_table
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0x8e550a73
arg_in: 1 buffer int3[1] repeat 0
arg_out: 1 buffer int3[1] repeat 1
!*/
constant int3 a[7] = {(int3)1, (int3)1, (int3)1};
kernel void k(global uint *b, global int3 *c) {
  *c = a[*b >> 30];
}
