/*!
[config]
name: barrier_in_dead_spin
kernel_name: k
dimensions: 1
global_size: 17 0 0
local_size: 17 0 0

[test]
name: run
arg_in: 0 uint 3
arg_in: 1 buffer uint[2] 1 3
arg_in: 2 buffer uint[17] repeat 0
arg_out: 2 buffer uint[17] repeat 0xffffffff
!*/
kernel void k(uint a, global uint *b, global uint *c) {
  if (a && b[1] < 2)
    for (;;) barrier(CLK_GLOBAL_MEM_FENCE);
  c[get_global_id(0)] -= 1;
}
