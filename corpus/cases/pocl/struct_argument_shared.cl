/*!
[config]
name: struct_argument_shared
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0

[test]
name: run
arg_in: 0 buffer uint[4] repeat 0
#@ arg_in: 1 struct 0xff 0x05 0x01 0x03 0x00 0x08 0x62 0x08 0x03 0x2c 0x25 0xd4 0xff 0x02 0xfe 0x88
arg_out: 0 buffer uint[4] 0xfffffffb 0xffffffff 0xfffffffb 0xfffffffb
!*/
typedef union {
  uchar m[16];
} S;
kernel void k(global uint *a, S b) {
  b.m[get_global_id(0)] = 1;
  a[get_global_id(0)] -= b.m[1];
}
