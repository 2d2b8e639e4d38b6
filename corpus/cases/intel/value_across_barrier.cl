/*!
[config]
name: value_across_barrier
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer int[1] 0
#@ arg_in: 1 local float[1]
!*/
kernel void k(global int *a, local float *b) {
  uint c = get_global_id(0);
  b[c] = -(float)c;
  c = c - (int)b[c];
  barrier(CLK_LOCAL_MEM_FENCE);
  *a = c;
}
