#pragma once

#include "generator/core/builder.hpp"

/// The kernel's parameters. Each exists only if the text comes to mention it.
namespace clobber::gen {

/// `count` objects with interesting numbers in them, as an argument of this kind.
Argument random_argument(Builder& b, ArgumentKind kind, const Type& type, unsigned count,
                         const std::optional<Range>& range = {});

/// Whether several work-items may reach one element of a buffer.
enum class Sharing : uint8_t { None, Any };

/// A new buffer, as an array. Nothing else knows of it yet.
Place add_buffer(Builder& b, const Type& item, unsigned count, Access access,
                 const std::optional<Range>& range = {}, Sharing sharing = Sharing::Any);
/// The work-item's own element of a new buffer.
Place add_output(Builder& b, const Type& type);
/// A new parameter by value.
Place add_parameter(Builder& b, const Type& type, const std::optional<Range>& range = {});

/// A uint from 0 to 3, which the compiler cannot bound.
Value secret(Builder& b, Uniformity most);

/// A random type, which may be an array or a record.
Type object_type(Builder& b);
/// Structs must be allowed.
Type record_type(Builder& b);
/// A type for the elements of a buffer or a local array.
Type memory_type(Builder& b);

}  // namespace clobber::gen
