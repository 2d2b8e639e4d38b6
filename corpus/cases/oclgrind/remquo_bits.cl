/*!
[config]
name: remquo_bits
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: run
arg_in: 0 buffer uint[2] repeat 0
arg_out: 0 buffer uint[2] 0 9
!*/
kernel void k(global uint *a) {
  int b;
  float c = remquo(-get_global_id(0), 29.0f, &b);
  a[get_global_id(0)] += b;
}
