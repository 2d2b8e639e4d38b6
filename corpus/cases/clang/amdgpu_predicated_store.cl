/*!
[config]
name: amdgpu_predicated_store
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_in: 1 buffer uint[1] 0
arg_in: 2 buffer uint[1] 0
arg_in: 3 int 0
!*/
kernel void k(constant uint *a, global uint *b, global uint *c, int d) {
  int e = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (2 * e != 2)
    if (d) {
      uint g[32];
      g[0] = (uint)255;
#pragma clang loop vectorize_width(4) vectorize_predicate(enable)
      for (; d < 16 - b[2]; d++)
        if (a[e] & 8) g[2 * d + 1] = d;
      for (int h = 0; h < 32; h++) d = g[h];
    }
  *c += d;
}
