/*!
[config]
name: empty_array
!*/
constant ushort a[] = {};
