/*!
[config]
name: printf_under_branch
kernel_name: k
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0

[test]
name: run
!*/
kernel void k() {
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_global_id(0)) printf("%i\n", min(1, 1));
}
