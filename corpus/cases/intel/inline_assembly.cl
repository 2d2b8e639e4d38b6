/*!
[config]
name: inline_assembly
!*/
kernel void k() {
  __asm__("");
  barrier(CLK_GLOBAL_MEM_FENCE);
}
