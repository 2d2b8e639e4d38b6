#pragma once

#include <cstdint>

/// The sizes past which input is refused. docs/case-format.md lists them.
namespace clobber::limits {

constexpr uint64_t file_size = uint64_t{256} << 20;
constexpr uint64_t source_size = uint64_t{32} << 20;
/// All the arguments of all the launches of one case.
constexpr uint64_t argument_bytes = uint64_t{512} << 20;
constexpr uint64_t arguments = 1024;
constexpr uint64_t image_side = 16384;
constexpr uint64_t work_items = uint64_t{1} << 28;
constexpr uint64_t group_size = uint64_t{1} << 16;

}  // namespace clobber::limits
