/*!
[config]
name: barrier_in_irreducible_loop
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0

[test]
name: run
arg_in: 0 uint 0
!*/
kernel void k(uint a) {
  if (a) goto L;
L1:
  barrier(CLK_LOCAL_MEM_FENCE);
L:
  if (++a < 2) goto L1;
}
