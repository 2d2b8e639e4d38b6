/*!
[config]
name: negation_across_barrier
build_options: -cl-std=CL2.0
require_device_extensions: cl_khr_fp64
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1
!*/
kernel void k(global uint *a) {
  uint b;
  int c[2] = {1, ~(int)get_global_id(0)};
  b = -(float)c[1];
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  *a = b;
}
