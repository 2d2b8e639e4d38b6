/*!
[config]
name: void_in_vector_literal
!*/
typedef struct {
  ulong m[8];
} S;
kernel void k() {
  uint a = ((uint4)((void)1)).s1;
}
