/*!
[config]
name: nan_to_ulong_saturated
need_image_support: true
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint4[2] 1 0x94177fd9 0xdbbfc990 0x8a4008b2 0xffdd0a51 0x1000000 9 0x4610f3e4
arg_in: 1 buffer ulong[4] repeat 0
arg_out: 1 buffer ulong[4] 0 0 0 0x243c
!*/
kernel void k(constant uint4 *a, global ulong *b) {
  vstore4(convert_ulong4_sat_rtz(as_float4(a[1])), 0, b);
}
