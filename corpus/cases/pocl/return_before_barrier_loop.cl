/*!
[config]
name: return_before_barrier_loop
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: run
arg_in: 0 buffer uint[2] repeat 0
arg_in: 1 buffer uint[4] repeat 0
arg_out: 0 buffer uint[2] 0 1
!*/
kernel void k(global uint *a, global uint *b) {
  size_t c = get_global_id(0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (c) return;
  int d = false;
  while (1) {
    if (d) break;
    d = 1;
    if (b[2]) barrier(CLK_LOCAL_MEM_FENCE);
  }
  a[1] = 1;
}
