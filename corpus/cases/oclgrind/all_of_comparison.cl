/*!
[config]
name: all_of_comparison
need_image_support: true
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 3
arg_in: 1 image int4 -16384 -16384 16383 32 5 5 16383 1 -16384 -5763 -257 16383 -7425 16383 \
    16383 6 -13213 5 3 -1 15610 1 3 6946 8 -10482 -2929 5793 8 -12642 8749 -6 3 16383 -16384 -9 10351 \
    -3 16383 5 -16261 -16384 4 -1494 128 -9 6 1 -3 65 -8 140 7 16383 16383 -1 4 4 -16384 -321 -9001 4 \
    8 -9226 -2872 16383 -3404 -7 -12282 13001 -16384 -1257 3 6 -3 9066 -10099 -16384 4894 -13467 \
    image_type 2d image_width 4 image_height 5 image_channel_order rgba image_channel_data_type signed_int32
arg_in: 2 uint 0
arg_out: 0 buffer uint[1] 0xfffffb17
!*/
constant sampler_t a = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void k(global uint *b, image2d_t c, uint d) {
  *b = read_imagei(c, a, (int2)(all((long2)0 >= (long2)d), 5)).s3;
}
