/*!
[config]
name: spirv_odd_integer_width
require_device_extensions: cl_khr_fp64
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
!*/
kernel void k(global uint *a) {
  uint b = get_global_id(0);
  ulong c = 0;
  for (ulong d = 0; d < b; d++) c += d;
  *a = c >> 32;
}
