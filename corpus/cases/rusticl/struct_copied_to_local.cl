/*!
[config]
name: struct_copied_to_local
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0
!*/
typedef struct {
  int m;
  uint m1;
} S;
kernel void k(global uint *a) {
  uint b = 0;
  local S c[16];
  S d = {{b}};
  c[0] = d;
  d.m1 += 1;
  *a = c[b].m1;
}
