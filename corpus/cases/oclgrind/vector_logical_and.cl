/*!
[config]
name: vector_logical_and
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uchar2[1] repeat 0
arg_out: 0 buffer uchar2[1] repeat 0xff
!*/
kernel void k(global uchar2 *a) {
  *a = convert_uchar2((uchar2)1 && (uchar2)get_work_dim());
}
