/*!
[config]
name: variable_dimension
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
!*/
kernel void k(global uint *a) {
  *a = get_global_id(get_global_id(0));
}
