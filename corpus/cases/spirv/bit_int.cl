/*!
[config]
name: bit_int
!*/
constant _BitInt(4) a = {0};
