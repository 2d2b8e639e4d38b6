/*!
[config]
name: struct_by_value_aliased
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0x8000000
arg_out: 0 buffer uint[1] 0
!*/
typedef struct {
  int m;
} S;
typedef struct {
  S m1;
} T;
S f(T *a, S b) {
  S c = {0};
  a->m1.m = 1024u;
  c.m = b.m + 9 * 0;
  return c;
}
kernel void k(global uint *d) {
  T e = {0};
  atomic_min(d, f(&e, e.m1).m);
}
