/*!
[config]
name: union_copy_in_goto_loop
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint2[4] 0x7e891bec 0x100000 0xffffffff 0xde777118 0 0x80 0x92875dc8 0x887662c3
arg_in: 1 buffer uint[1] 1
arg_in: 2 uint 0
arg_in: 3 buffer uint[8] repeat 0
arg_out: 1 buffer uint[1] 0
!*/
typedef union {
  uint m[2];
} S;
kernel void k(global uint2 *a, global uint *b, uint c, global uint *d) {
  S e = {0};
  int g[4] = {0};
  g[c] = 1;
  if (c) goto L;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (d[6]) goto L;
  c ^= a[2].s0;
L:
L1:
  c = c + e.m[c];
  S h = {{1048576}};
  e = h;
  if (d[g[0]]) goto L1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  *b = c;
}
