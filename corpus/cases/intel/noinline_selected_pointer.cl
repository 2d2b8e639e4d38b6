/*!
[config]
name: noinline_selected_pointer
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
__attribute__((noinline)) uint f(uint a) {
  uint *b = add_sat(1, 0) ? &a : 0;
  if (b != 0) *b ^= 1;
  return 1;
}
kernel void k() {
  uint c = 1;
  for (; c & 3;) c += f(c);
}
