/*!
[config]
name: goto_over_barrier
kernel_name: k
dimensions: 2
global_size: 8 8 0
local_size: 2 4 0

[test]
name: run
arg_in: 0 buffer uint[64] repeat 0
arg_out: 0 buffer uint[64] repeat 0 0 0 0 0 0 0 0 1 1 1 1 1 1 1 1 2 2 2 2 2 2 2 2 3 3 3 3 3 3 3 3
!*/
kernel void k(global uint *a) {
  size_t b = get_num_groups(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  {
    if (b) goto L;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
L:
  a[get_global_id(0) + 8 * get_global_id(1)] = get_local_id(1);
}
