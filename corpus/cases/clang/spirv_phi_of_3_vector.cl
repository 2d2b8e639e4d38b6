/*!
[config]
name: spirv_phi_of_3_vector
build_options: -cl-std=CL2.0
kernel_name: k
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0

[test]
name: run
arg_in: 0 buffer int[1] 0
!*/
kernel void k(global atomic_int *a) {
  int b = get_local_linear_id();
  local long3 c;
  volatile uint d = 0;
  c = (long3)9;
  if (b) {
    int e = atomic_exchange_explicit(a, d, memory_order_acq_rel, memory_scope_device);
  }
  d = c.s1;
}
