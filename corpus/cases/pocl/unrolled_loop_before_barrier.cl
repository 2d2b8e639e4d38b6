/*!
[config]
name: unrolled_loop_before_barrier
build_options: -cl-std=CL3.0
require_device_extensions: cl_khr_fp64
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 uint 0
arg_in: 1 buffer uint[1] 0
!*/
uint f(uint a) {
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  uint b;
  if (a) b = rhadd(1, 1);
  if (a) a = a + b;
  return a;
}
kernel void k(uint c, global uint *d) {
  uint e = get_global_id(0);
#pragma unroll 3
  for (; c--;) e = e + e;
  e += f(get_group_id(0));
  *d = e;
}
