/*!
[config]
name: local_3_vector_conversion
kernel_name: k
dimensions: 1
global_size: 64 0 0
local_size: 64 0 0

[test]
name: run
arg_in: 0 buffer uint[64] repeat 0
arg_out: 0 buffer uint[64] repeat 1
!*/
kernel void k(global uint *a) {
  int b = get_local_id(0);
  local float3 c[64];
  c[b] = (float3)(159.0f, 1, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  c[63 - b] = convert_float3(convert_int3(c[63 - b]));
  barrier(CLK_LOCAL_MEM_FENCE);
  a[b] = c[0].s1;
}
