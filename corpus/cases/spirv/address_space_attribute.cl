/*!
[config]
name: address_space_attribute
!*/
kernel void k(__attribute__((address_space(16))) long8 *a) {}
