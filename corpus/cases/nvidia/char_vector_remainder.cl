/*!
[config]
name: char_vector_remainder
build_options: -cl-std=CL3.0
kernel_name: k
dimensions: 1
global_size: 256 0 0
local_size: 256 0 0

[test]
name: run
arg_in: 0 buffer char2[2] repeat 0
arg_out: 0 buffer char2[2] 0 0 -1 -1
!*/
kernel void k(global char2 *a) {
  char2 b = ~(char2)(get_global_id(0));
  if (b.s0) return;
  a[1] = shuffle2((char2)1, (char2)((char)get_global_linear_id()) % (char)64 + (b + (b >> 1)),
                  (uchar2)31);
}
