/*!
[config]
name: memcpy_of_empty_union
!*/
kernel void k() {
  union {
    struct {
    } m;
  } a;
  __builtin_memcpy(&a, &a, 8);
}
