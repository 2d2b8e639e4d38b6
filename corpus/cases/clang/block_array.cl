/*!
[config]
name: block_array
build_options: -cl-std=CL2.0
!*/
__block float a[] = {}
