/*!
[config]
name: mad_sat
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint3[1] repeat 0
arg_in: 1 buffer uint3[2] 0x54402b82 0x29c4ced1 0x1ff 0x3e11810e 8 0xffffffff
arg_out: 0 buffer uint3[1] 0x3e118116 0x10 0xffffffff
!*/
kernel void k(global uint3 *a, global uint3 *b) {
  *a = mad_sat((uint3)1, (uint3)8, b[1]);
}
