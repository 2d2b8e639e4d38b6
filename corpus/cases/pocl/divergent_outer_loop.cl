/*!
[config]
name: divergent_outer_loop
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0

[test]
name: run
arg_in: 0 buffer ulong[16] 1 2 3 4 5 6 7 8 9 0xa 0xb 0xc 0xd 0xe 0xf 0x10
arg_in: 1 buffer uint[4] repeat 0
arg_out: 1 buffer uint[4] 0xffffffb3 0xffffffb3 0xffffff65 0xffffff17
!*/
kernel void k(global ulong *a, global uint *b) {
  uint c = 1;
  int d = 0;
  do
    for (int e = 0; e != 12; e++) c -= a[e];
  while (++d < get_local_id(0));
  b[get_global_id(0)] = c;
}
