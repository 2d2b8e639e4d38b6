/*!
[config]
name: indirect_load_in_loop
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[8] 1 0 1 0 0 0 2 0
arg_in: 1 buffer short[33] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 \
    27 28 29 30 31 1 2
arg_in: 2 buffer short[1] 0
arg_out: 2 buffer short[1] 1
!*/
kernel void k(global uint *a, global short *b, global short *c) {
  short d = 0;
  for (int e = 0; e < 32 - a[4]; e++) d = a[b[e] & 7] ? 1 : d;
  *c = d;
}
