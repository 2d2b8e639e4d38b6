/*!
[config]
name: used_attribute
!*/
__attribute__((used)) kernel void k() {}
