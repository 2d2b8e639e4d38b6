/*!
[config]
name: sampler_parameter
need_image_support: true
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 sampler normalized_coords 0 addressing_mode clamp_to_edge filter_mode nearest
!*/
void f(sampler_t a) {}
kernel void k(sampler_t a) {}
