/*!
[config]
name: kernel_variable
!*/
kernel void a
