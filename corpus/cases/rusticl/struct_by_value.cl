/*!
[config]
name: struct_by_value
kernel_name: k
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0

[test]
name: run
arg_in: 0 buffer uint[2] repeat 0
arg_out: 0 buffer uint[2] 0 1
!*/
typedef struct {
  ulong m;
} S;
void f(S a) {
  a.m = 3 - 6;
}
kernel void k(global uint *b) {
  S c = {0};
  f(c);
  b[get_global_id(0) ^ c.m] = get_global_id(0);
}
