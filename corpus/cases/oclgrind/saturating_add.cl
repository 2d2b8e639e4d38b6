/*!
[config]
name: saturating_add
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer int[24] repeat 0
!*/
kernel void k(global int *a) {
  int b = get_local_id(0);
  uint c = a[16];
  printf("%i\n", c + b < c ? ~0 : c + b);
}
