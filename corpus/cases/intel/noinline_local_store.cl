/*!
[config]
name: noinline_local_store
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1
!*/
__attribute__((noinline)) uint f(local int *a) {
  *a = 1;
  return 0;
}
kernel void k(global uint *b) {
  local int a;
  uint c = f(&a);
  *b = a;
}
