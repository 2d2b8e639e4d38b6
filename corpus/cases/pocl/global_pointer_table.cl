/*!
[config]
name: global_pointer_table
build_options: -cl-std=CL3.0
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_in: 1 buffer ushort[1] 0x101
arg_in: 2 uint 0
!*/
global uint a = 0;
global uint *global b[3] = {0, &a};
kernel void k(global uint *c, global ushort *d, uint e) {
  c[0UL] = e * 21 + (float)e * *b[1];
}
