#pragma once

#include "generator/core/builder.hpp"

namespace clobber::gen {

/// Writes a whole program of about `size` statements (0: any), and makes its launches.
Case write_program(Builder& b, unsigned size);

/// A launch shape within the device's limits.
Shape draw_shape(Builder& b);
/// Sets the kernel's indices, as variables or as expressions.
void define_indices(Builder& b);

}  // namespace clobber::gen
