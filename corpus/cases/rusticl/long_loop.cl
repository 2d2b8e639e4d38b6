/*!
[config]
name: long_loop
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0xca34fcd1
!*/
kernel void k(global uint *a) {
  int b = 0;
  uint c = 1;
  for (; b < 66002; b++) c = c * 9;
  *a = c;
}
