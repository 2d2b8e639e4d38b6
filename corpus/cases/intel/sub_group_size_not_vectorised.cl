/*!
[config]
name: sub_group_size_not_vectorised
build_options: -cl-std=CL3.0
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: run
arg_in: 0 buffer uint[2] repeat 0
arg_in: 1 buffer uint[2] repeat 0
arg_out: 1 buffer uint[2] repeat 2
!*/
kernel void k(global uint *a, global uint *b) {
  for (int c = 0; c < 5; c++)
    if (a[1])
      for (;;) {}
  b[get_global_linear_id()] = get_sub_group_size();
}
