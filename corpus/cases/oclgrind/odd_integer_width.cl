/*!
[config]
name: odd_integer_width
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0xe6e6ae69
!*/
kernel void k(global uint *a) {
  size_t b = get_global_id(0);
  uint c = 0xe6e6ae69u;
  for (uint d = 0; d < ((uint)b << 0); d++) c += 3 * d;
  *a = c;
}
