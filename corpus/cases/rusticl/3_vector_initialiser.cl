/*!
[config]
name: 3_vector_initialiser
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer ulong3[1] repeat 0
!*/
kernel void k(global ulong3 *a) {
  ulong3 b[2][2] = {{*a}, {0}};
}
