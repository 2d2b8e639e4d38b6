/*!
[config]
name: loop_in_switch_case
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 1
arg_in: 1 buffer uint[4] 3 2 2 3
arg_in: 2 uint 0
arg_out: 0 buffer uint[1] 0xd
!*/
kernel void k(global uint *a, global uint *b, uint c) {
  switch (b[2] * 3) {
  case 3:
    for (int d = 1; d--;)
      for (int e = 0; e < c; e++) *a += *a;
  case 6:
    *a = *a * 13;
  }
}
