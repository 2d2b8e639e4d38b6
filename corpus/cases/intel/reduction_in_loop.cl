/*!
[config]
name: reduction_in_loop
build_options: -cl-std=CL2.0
kernel_name: k
dimensions: 1
global_size: 32 0 0
local_size: 32 0 0

[test]
name: run
arg_in: 0 buffer uint[32] repeat 0
arg_out: 0 buffer uint[32] repeat 0x21
!*/
kernel void k(global uint *a) {
  uint b = 0;
  while (b < 17) {
    b++;
    uchar c = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    b += c;
    b += work_group_reduce_add(1);
  }
  a[get_global_id(0)] = b;
}
