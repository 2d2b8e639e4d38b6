/*!
[config]
name: loop_with_two_exits
!*/
kernel void k(global const uint *a, global uint *b) {
  uint c;
  local int d[8];
  c = 1;
  for (;; c++) {
    if (a[2] || a[3]) break;
    d[c] ^= 1;
    if (a[4]) return;
  }
  b[1] = c;
}
