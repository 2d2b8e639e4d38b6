/*!
[config]
name: returns_between_array_loops
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: run
arg_in: 0 buffer uint[2] repeat 0
arg_in: 1 buffer uint[8] repeat 0
arg_in: 2 uint 0
arg_out: 0 buffer uint[2] repeat 1
!*/
kernel void k(global uint *a, global uint *b, uint c) {
  uint d;
  int e[24];
  for (int g = 0; g < 24; g++) e[g] = 0;
  d = get_global_id(0) + e[8];
  if (b[4] > 8) {
    a[1] = 1;
    return;
  }
  if (c) return;
  uint h[54];
  for (int i = 0; i < 54; i++) h[i] = 1;
  a[d] = h[0];
}
