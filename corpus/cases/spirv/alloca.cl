/*!
[config]
name: alloca
!*/
kernel void k() {
  uint a = {0};
  __builtin_alloca(a);
}
