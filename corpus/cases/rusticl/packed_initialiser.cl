/*!
[config]
name: packed_initialiser
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0
!*/
typedef struct __attribute__((packed)) {
  char m;
  uint m1;
} S;
kernel void k(global uint *a) {
  S b = {1};
  *a = b.m1;
}
