/*!
[config]
name: char_minimum
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
!*/
kernel void k(global uint *a) {
  char b = get_global_id(0);
  *a = 6 < (int)b ? 6 : (int)b;
}
