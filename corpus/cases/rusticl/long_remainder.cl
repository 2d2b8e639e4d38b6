/*!
[config]
name: long_remainder
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 2
arg_out: 0 buffer uint[1] 0xffffffb1
!*/
kernel void k(global uint *a) {
  int b = (ulong)get_local_id(0) + 0xffffffffffffffb1UL;
  *a = (long)b % 1048576L;
}
