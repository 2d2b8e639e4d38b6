/*!
[config]
name: barriers_in_both_branches
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
kernel void k() {
  if (get_global_id(0))
    barrier(CLK_GLOBAL_MEM_FENCE);
  else
    barrier(CLK_LOCAL_MEM_FENCE);
}
