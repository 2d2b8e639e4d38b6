/*!
[config]
name: variable_barrier_flags
!*/
kernel void k() {
  barrier(get_global_id(0));
}
