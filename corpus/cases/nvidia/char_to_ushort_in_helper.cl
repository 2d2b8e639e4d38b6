/*!
[config]
name: char_to_ushort_in_helper
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: run
arg_in: 0 buffer uint[2] repeat 0
arg_in: 1 char -128
arg_out: 0 buffer uint[2] repeat 0xffff0080
!*/
__attribute__((noinline)) uint f(char a) {
  return (ushort)a;
}
kernel void k(global uint *restrict b, char a) {
  int c = false;
  while (1) {
    if (c) break;
    c = 1;
    uint d = f(a);
    b[get_global_id(0)] -= d;
  }
}
