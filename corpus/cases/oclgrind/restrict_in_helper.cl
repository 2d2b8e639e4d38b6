/*!
[config]
name: restrict_in_helper
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[8] repeat 0
arg_in: 1 buffer uint[1] 0
arg_out: 1 buffer uint[1] 1
!*/
void f(int a, global uint *b, global uint *restrict c) {
  if (c[6]) a++;
  *b ^= a;
}
kernel void k(global uint *c, global uint *b) {
  f(1, b, c);
}
