/*!
[config]
name: address_space_attribute
!*/
kernel void k(__attribute__((address_space(7))) union { int m; } * a) {}
