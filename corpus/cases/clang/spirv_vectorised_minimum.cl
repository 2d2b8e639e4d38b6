/*!
[config]
name: spirv_vectorised_minimum
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 uint 0
arg_in: 1 buffer uint[1] 0
!*/
kernel void k(uint a, global uint *b) {
  switch (0 & 1u) {
  case 0:;
    uint c = 0;
  L:
#pragma clang loop vectorize_width(2) interleave_count(2)
    for (; a; a++) c = b[a ^ 1] < c ? b[a ^ 1] : c;
    if (++c < 2u) goto L;
  }
}
