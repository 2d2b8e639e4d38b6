/*!
[config]
name: selected_pointer_in_loop
kernel_name: k
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0

[test]
name: run
arg_in: 0 float 0
arg_in: 1 buffer uint[8] repeat 0
arg_out: 1 buffer uint[8] repeat 2
!*/
kernel void k(float a, global uint *b) {
  uint c = 1;
  for (ulong d = 0;; d++) {
    if (d) break;
    uint *e = a <= 7.0f ? &c : 0;
    *e += 1;
    b[get_global_id(0)] = c;
  }
}
