/*!
[config]
name: return_after_barrier
kernel_name: k
dimensions: 2
global_size: 1 8 0
local_size: 1 8 0

[test]
name: run
arg_in: 0 uint 0
arg_in: 1 buffer uint[2] repeat 0
arg_out: 1 buffer uint[2] 0 1
!*/
kernel void k(uint a, global uint *b) {
  int c = get_global_id(1);
  int d = get_local_id(1);
  if (get_local_size(0) == 0) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (d < 2)
    if (a > 1) {
      if (sub_sat(3, 1)) return;
    } else {
      if (c) b[1] = 1;
    }
}
