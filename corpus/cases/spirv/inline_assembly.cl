/*!
[config]
name: inline_assembly
!*/
kernel void k() {
  __asm__("");
}
