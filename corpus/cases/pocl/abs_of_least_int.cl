/*!
[config]
name: abs_of_least_int
kernel_name: k
dimensions: 1
global_size: 16 0 0
local_size: 16 0 0

[test]
name: run
arg_in: 0 buffer uint[16] repeat 0
arg_in: 1 buffer int[16] 6 0 -1 2147483647 -2046820012 -262481901 -1023 -1 8 0 3 0 -1 \
    2147483647 0 -2147483648
arg_out: 0 buffer uint[16] 1 0 0 1 1 1 1 0 1 0 1 0 0 1 0 0
!*/
kernel void k(global uint *a, global int *b) {
  a[get_global_id(0)] = 1 < (int)abs(b[get_global_id(0)]);
}
