/*!
[config]
name: block_in_parentheses
build_options: -cl-std=CL3.0
need_image_support: true
!*/
kernel void k() {
  int a = (^int(int b) { return 1; })(1);
}
