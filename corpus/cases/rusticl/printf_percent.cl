/*!
[config]
name: printf_percent
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: run
!*/
kernel void k() {
  printf("%i%v3hlX%s%c%%\n", 1, (uint3)1, "", 1);
}
