/*!
[config]
name: null_in_vector_literal
!*/
a() { + b , ( float4 ) ( NULL
