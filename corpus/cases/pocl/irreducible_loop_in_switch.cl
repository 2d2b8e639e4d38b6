/*!
[config]
name: irreducible_loop_in_switch
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 0x4d
!*/
kernel void k(global uint *a) {
  uint b = 1;
  for (uint c = 0; c < 3; c++) switch (c * 64) {
    case 0:
      if (b) goto L;
    L1:
      b = 74 + (uint)(int)b;
    L:
      if (++b < 3) goto L1;
      break;
    case 128:;
    }
  *a = b;
}
