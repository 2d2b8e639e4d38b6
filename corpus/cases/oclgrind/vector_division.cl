/*!
[config]
name: vector_division
kernel_name: k1
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer ushort4[2] 0 0x6ad7 1 0xffff 0x78ca 0 0x8f7d 2
arg_in: 1 buffer uint[1] 0
arg_out: 1 buffer uint[1] 0x8f7d
!*/
kernel void k(ushort4 a, uint b, global ushort4 *c, global uint *d) {
  d[b] += c[a.s3].s2;
}
kernel void k1(global ushort4 *c, global uint *d) {
  k(*c / (ushort4)49359u, get_global_id(0), c, d);
}
