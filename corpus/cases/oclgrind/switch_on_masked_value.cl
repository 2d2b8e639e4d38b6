/*!
[config]
name: switch_on_masked_value
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer uint[1] 0
arg_out: 0 buffer uint[1] 1
!*/
constant uint a[3] = {0xffffffffu};
kernel void k(global uint *b) {
  uint c = get_local_id(0);
  switch (a[c] & 3) {
    c -= 1;
  case 3:
  case 0:
    c = 1;
  }
  c = c;
  *b = c;
}
