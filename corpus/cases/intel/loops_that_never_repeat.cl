/*!
[config]
name: loops_that_never_repeat
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1
!*/
kernel void k(global uint *a) {
  int b = false;
  for (;;) {
    if (b) {
      if (get_group_id(0)) continue;
      break;
    }
    if (mad_sat(1L, LONG_MIN, 7L)) do
        b = 1;
      while ((int)get_global_size(0) < 0);
    *a = 1;
  }
}
