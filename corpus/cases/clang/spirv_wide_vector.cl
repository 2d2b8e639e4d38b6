/*!
[config]
name: spirv_wide_vector
build_options: -cl-std=CL3.0
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: run
arg_in: 0 buffer uint[2] repeat 0
arg_out: 0 buffer uint[2] repeat 1
!*/
kernel void k(global uint *a) {
  local long16 b[2];
  b[get_global_id(0)] = (long16)1;
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  a[get_global_id(0)] = b[1].sf;
}
