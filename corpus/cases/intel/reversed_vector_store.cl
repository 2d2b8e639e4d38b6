/*!
[config]
name: reversed_vector_store
kernel_name: k
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0

[test]
name: run
arg_in: 0 buffer int4[32] repeat 0
arg_out: 0 buffer int4[32] 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 \
    0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 \
    0 0 0 0 0 0 0 0 0 0 0 0 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8
!*/
kernel void k(global int4 *a) {
  a[31 - get_global_id(0)] = (int4)8;
}
