/*!
[config]
name: array_cast_to_vector
!*/
kernel void k(global uint3 *a) {
  local uint b[4];
  a[1] = (uint3)(b);
}
