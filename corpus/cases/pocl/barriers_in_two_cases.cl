/*!
[config]
name: barriers_in_two_cases
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_in: 1 buffer uint[8] repeat 0
arg_out: 0 buffer uint[1] 1
!*/
kernel void k(global uint *a, global uint *b) {
  uint c = get_local_id(0);
  switch (b[4]) {
  case 0:
    barrier(CLK_LOCAL_MEM_FENCE);
    break;
  case 1:
    barrier(CLK_LOCAL_MEM_FENCE);
    c -= 4;
  }
  a[c] = 1;
}
