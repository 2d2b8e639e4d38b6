/*!
[config]
name: image_without_sampler
build_options: -cl-std=CL1.2
need_image_support: true
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 image char4 -5 64 108 -24 4 8 -2 -83 32 -3 127 127 -41 -2 69 -73 41 -128 127 127 \
    image_type 2d image_width 5 image_height 1 image_channel_order rgba image_channel_data_type signed_int8
!*/
kernel void k(image2d_t a) {
  if (read_imagei(a, 0).s3) {}
}
