/*!
[config]
name: printf_vector
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
kernel void k() {
  printf("line13 %v2hli %s %c%%\n", (int2)1, "", 1);
}
