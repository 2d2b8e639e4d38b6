/*!
[config]
name: variable_dimension
kernel_name: k
dimensions: 1
global_size: 6 0 0
local_size: 2 0 0

[test]
name: run0
arg_in: 0 buffer uint[7] repeat 0
arg_in: 1 buffer uint[1] 0
arg_in: 2 buffer long[24] repeat 0
arg_in: 3 buffer uint[1] 0
arg_out: 2 buffer long[24] repeat 0 0 0 0 1 1 1 1
!*/
kernel void k(global uint *d1, global uint *p1, global long *q, global uint *c1) {
  size_t j = get_global_id(0);
  int u1[2][7] = {0};
  u1[1][d1[(uint)get_global_size(c1[0u] % 3u) % 7u] % 7u] ^= (int)get_local_id(0) * 7;
  vstore4(convert_long4(vload4(0, u1[1] + ((uint)j & 3u))) ^ (long4)((long)get_local_id(0)), j, q);
}
