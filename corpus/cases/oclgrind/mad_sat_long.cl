/*!
[config]
name: mad_sat_long
require_device_extensions: cl_khr_fp64 cl_khr_int64_base_atomics
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0

[test]
name: run
arg_in: 0 buffer long[1] 0
arg_in: 1 buffer uint[4] 0xa96af9a3 8 0xffffffff 0xffffffff
arg_out: 0 buffer long[1] -8031630799627528551
!*/
kernel void k(global long *a, constant uint *b) {
  atom_sub(a, mad_sat(2825690669L, (long)b[get_global_id(0)], 2825690669L));
}
