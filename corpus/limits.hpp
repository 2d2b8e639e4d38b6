#pragma once

#include <cstdint>

/// The sizes past which input is refused. docs/case-format.md lists them.
namespace clobber::limits {

constexpr uint64_t file_size = uint64_t{256} << 20;
constexpr uint64_t source_size = uint64_t{32} << 20;
/// The macros that are expanded and the tokens that are read, those in macros' arguments included.
constexpr uint64_t tokens = 4'000'000;
/// The same, with no comma, semicolon or brace among them: a chain of operators is as deep as it is long.
constexpr uint64_t expression_tokens = 100'000;
/// The stack that Clang may need to read nested code. Drivers' threads usually have this much.
constexpr uint64_t parser_stack = uint64_t{8} << 20;
constexpr uint64_t launches = 10'000;
/// All the arguments of all the launches of one case.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr uint64_t argument_bytes = uint64_t{64} << 10;
#else
constexpr uint64_t argument_bytes = uint64_t{512} << 20;
#endif
constexpr uint64_t arguments = 1024;
constexpr uint64_t image_side = 16384;
constexpr uint64_t work_items = uint64_t{1} << 28;
constexpr uint64_t group_size = uint64_t{1} << 16;

}  // namespace clobber::limits
