/*!
[config]
name: union_to_printf
!*/
kernel void k() {
  if (1) printf("%v4hld%s%f", (union { ushort m3; }){0}, 1);
}
