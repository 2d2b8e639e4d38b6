/*!
[config]
name: enqueued_block_in_parentheses
build_options: -cl-std=CL3.0
!*/
kernel void k() {
  enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), (^{ return 1; }));
}
