/*!
[config]
name: spirv_enqueue_kernel
build_options: -cl-std=CL3.0
!*/
kernel void k() {
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ return 1; });
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
}
