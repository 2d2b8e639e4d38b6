/*!
[config]
name: reversed_wide_load
build_options: -cl-std=CL1.2
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint16[1] repeat 0
arg_in: 1 buffer uint[1] 0
!*/
kernel void k(global uint16 *a, global uint *b) {
  uint c = 0;
  if (get_local_id(0)) c ^= a[67 - get_global_id(0)].s7;
  *b += c;
}
