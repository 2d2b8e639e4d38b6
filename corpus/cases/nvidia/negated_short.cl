/*!
[config]
name: negated_short
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer short[1] -32768
arg_in: 1 buffer uint[1] 0
arg_out: 1 buffer uint[1] 0xffff8000
!*/
kernel void k(global const short *a, global uint *b) {
  *b = (short)-*a;
}
