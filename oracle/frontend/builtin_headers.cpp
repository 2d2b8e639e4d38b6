#include "oracle/frontend/builtin_headers.hpp"

// clang-format off
asm(".pushsection .rodata\n"
    "opencl_base_header: .incbin \"" CLOBBER_CLANG_HEADERS "/opencl-c-base.h\"; .byte 0\n"
    "opencl_full_header: .incbin \"" CLOBBER_CLANG_HEADERS "/opencl-c.h\"; .byte 0\n"
    ".popsection");
// clang-format on
extern "C" const char opencl_base_header[], opencl_full_header[];

namespace clobber {

std::array<BuiltinHeader, 2> builtin_headers() {
  return {{{"opencl-c-base.h", opencl_base_header}, {"opencl-c.h", opencl_full_header}}};
}

}  // namespace clobber
