/*!
[config]
name: barrier_in_nested_loops
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: run
arg_in: 0 buffer uint[8] repeat 0
arg_in: 1 buffer uint[2] repeat 0
arg_out: 1 buffer uint[2] 0x8e0b947 0x8e0b949
!*/
kernel void k(global uint *a, global uint *b) {
  int c = get_global_id(0);
  uint d;
  barrier(CLK_GLOBAL_MEM_FENCE);
  for (uint e = a[5]; e != 3; e++)
    for (uint g = 0; g < e; g++) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint3 h = (uint3)c + (uint3)(0x8e0b946u, 1, 1);
      d = h.s0 + h.s1;
    }
  b[c] = d;
}
