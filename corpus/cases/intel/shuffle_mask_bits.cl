/*!
[config]
name: shuffle_mask_bits
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer ulong2[1] repeat 0
arg_in: 1 buffer ulong2[2] 1 2 3 4
arg_out: 0 buffer ulong2[1] repeat 3
!*/
kernel void k(global ulong2 *a, global ulong2 *b) {
  *a = select(shuffle(b[1], (ulong2)2), (ulong2)1, (long2)0);
}
