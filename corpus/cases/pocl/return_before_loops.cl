/*!
[config]
name: return_before_loops
build_options: -cl-mad-enable
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 2 0 0

[test]
name: run
arg_in: 0 buffer uint[2] 0xa89bf47c 0x23392165
arg_in: 1 buffer uint[4] 0x94065e65 0x40000001 0x11aab869 0
arg_in: 2 buffer uint[8] 1 2 2 1 1 0 2 1
arg_out: 0 buffer uint[2] 0xa89bf474 0x2339215d
arg_out: 1 buffer uint[4] 0x94025064 0 0x10a21060 0
!*/
kernel void k(global uint *a, global uint *b, global uint *c) {
  barrier(CLK_LOCAL_MEM_FENCE);
  uint d = atomic_and(&b[get_global_id(0)], 0x94b351f4u * 1u);
  if (get_group_id(0)) return;
  short2 e = (short2)1;
  for (uint g = 0; g < (c[6] + 2u) * 2; g += 2)
    for (ushort h = 0; h < (ushort)2u; h++) {
      uint i = atomic_sub(&a[get_global_id(0)], e.s1);
    }
}
