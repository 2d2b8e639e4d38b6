/*!
[config]
name: global_offset_remainder
need_image_support: true
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
global_offset: 70000 0 0
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1
!*/
kernel void k(global uint *a) {
  *a = get_global_offset(0) % 3;
}
