/*!
[config]
name: unrolled_endless_loop
kernel_name: k1
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
kernel void k() {
#pragma unroll 2
  do
    if ((float)0)
      for (;;) {}
  while (1);
}
kernel void k1() {}
