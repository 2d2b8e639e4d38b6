/*!
[config]
name: builtin_under_branch
kernel_name: k
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0

[test]
name: run
arg_in: 0 buffer uint[8] repeat 0
arg_out: 0 buffer uint[8] 0 0 0x21 0x21 0x21 0x21 0x21 0x21
!*/
kernel void k(global uint *a) {
  uint b = 0;
  if (get_global_id(0) < 2) {
  } else {
    b = 3;
    b = b + clz(3);
  }
  a[get_global_id(0)] = b;
}
