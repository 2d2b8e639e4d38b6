/*!
[config]
name: fence_in_loop
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
kernel void k() {
  for (uint a = 0; a < 17u; a++) {
    int b = -32767;
    char c = 0;
    while (c < 4) {
      c++;
      write_mem_fence(CLK_LOCAL_MEM_FENCE);
    }
    for (; c--;) b = c;
    a += b;
  }
}
