#pragma once

// OpenCL C, "Conversion Rules" and "Mapping Image Channels to Color Values".

#include <array>

#include "corpus/image.hpp"
#include "oracle/machine/cells.hpp"
#include "oracle/machine/floating.hpp"

namespace clobber::machine {

/// Red, green, blue and alpha, as halves, floats, ints or uints.
using Colour = std::array<Word, 4>;

/// Faults unless the image's channels can be read or written as `type`.
void require_channel_type(const ImageShape& shape, Scalar type);

Colour border_colour(const ImageShape& shape, Scalar type);
Colour read_pixel(const ImageShape& shape, Cells pixel, Scalar type, const FloatRules& rules);
void write_pixel(const ImageShape& shape, Cells pixel, const Colour& colour, Scalar type,
                 const FloatRules& rules);

}  // namespace clobber::machine
