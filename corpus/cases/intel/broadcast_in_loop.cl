/*!
[config]
name: broadcast_in_loop
build_options: -cl-std=CL3.0
kernel_name: k
dimensions: 2
global_size: 4 8 0
local_size: 4 8 0

[test]
name: run
arg_in: 0 uint 0
arg_in: 1 buffer uint[32] repeat 0
arg_out: 1 buffer uint[32] repeat 0xffffffff
!*/
kernel void k(uint a, global uint *b) {
  uint c = 1;
  for (; a != 2; a++) c -= work_group_broadcast(1, 3, 1);
  b[get_global_linear_id()] = c;
}
