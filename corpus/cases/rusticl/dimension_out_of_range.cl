/*!
[config]
name: dimension_out_of_range
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
!*/
kernel void k() {
  uint a = get_local_id(3);
}
