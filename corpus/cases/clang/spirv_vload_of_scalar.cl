/*!
[config]
name: spirv_vload_of_scalar
!*/
kernel void k(global uint *restrict a) {
  uint b = 1;
  b += 1 + 7 * ((int)vload4(0, &b).s1 & 1);
  a[get_global_id(0)] = b;
}
