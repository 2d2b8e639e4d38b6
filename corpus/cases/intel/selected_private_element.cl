/*!
[config]
name: selected_private_element
kernel_name: k
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0

[test]
name: run
arg_in: 0 buffer uint[8] repeat 0
arg_out: 0 buffer uint[8] 0 1 2 3 4 5 6 7
!*/
typedef struct {
  uint m[4];
} S;
kernel void k(global uint *a) {
  uint b = get_local_id(0);
  uint c[16];
  for (int d = 0; d < 16; d++) c[d] = b;
  S e = {{*(b ? &c[12] : &c[b])}};
  a[b] = e.m[0];
}
