/*!
[config]
name: id_in_unoptimised_helper
build_options: -cl-opt-disable
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0

[test]
name: run
arg_in: 0 buffer float2[1] repeat 0
!*/
float2 f() {
  float2 a;
  a = (float2)((float)get_local_id(0));
  return a;
}
kernel void k(global float2 *b) {
  if (f().s0) goto L;
L:;
}
