/*!
[config]
name: noinline_3_vector
kernel_name: k
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0

[test]
name: run
arg_in: 0 buffer uint[8] repeat 0
arg_in: 1 buffer ulong3[2] repeat 0
arg_out: 0 buffer uint[8] repeat 3
!*/
__attribute__((noinline)) uint f(ulong3 a) {
  return 3 - a.s0;
}
kernel void k(global uint *b, global ulong3 *c) {
  b[get_global_id(0)] += f(c[get_local_id(0) == 0]);
}
