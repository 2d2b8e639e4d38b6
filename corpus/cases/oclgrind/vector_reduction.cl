/*!
[config]
name: vector_reduction
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[4] repeat 0
arg_in: 1 buffer uint[1] 0
arg_out: 1 buffer uint[1] 1
!*/
kernel void k(global uint *a, global uint *b) {
  int c = 0;
  uint d = 0;
#pragma clang loop vectorize_width(16) vectorize_predicate(enable)
  for (; d < a[3]; d++) c ^= 1;
  b[c] = 1;
}
