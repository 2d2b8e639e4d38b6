/*!
[config]
name: struct_argument_shared
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: run
arg_in: 0 buffer uint[2] repeat 0
#@ arg_in: 1 struct 0xff 0xff 0xff 0xff 0x00 0x01 0x00 0x00
!*/
typedef struct {
  uint m;
  uint m1;
} S;
kernel void k(global uint *a, S b) {
  if (popcount(1)) b.m += 1;
  a[get_global_id(0)] = b.m;
}
