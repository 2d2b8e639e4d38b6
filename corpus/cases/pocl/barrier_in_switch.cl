/*!
[config]
name: barrier_in_switch
need_image_support: true
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[8] repeat 0
arg_in: 1 buffer uint[1] 0
!*/
kernel void k(global uint *a, global uint *b) {
  uint c = 1;
  switch (a[5]) {
  case 0:
    c -= 1;
    break;
  case 1:
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  *b = c;
}
