#pragma once

// The machine's values. Every register and every byte of memory has a tag that says what is known about it.

#include <bit>
#include <cstdint>

#include "corpus/scalar.hpp"

namespace clobber::machine {

using Tag = uint32_t;
/// An index into the program's table of source locations; 0 is none.
using SiteId = uint32_t;

/// One scalar. A signed integer is sign-extended; everything else is zero-extended.
struct Word {
  uint64_t bits = 0;
  Tag tag = 0;
  bool operator==(const Word&) const = default;
};

/// Why a value is not the same on every conforming device. It may be copied; using it is a fault.
enum class Doubt : uint8_t {
  Uninitialised,
  Unwritten,
  Padding,
  Latitude,
  Address,
  ConversionRange,
  ClampOrder,
  NotFinite,
  MixRange,
  SmoothstepEdges,
  Not24Bits,
  OutsideImage,
  DeviceChoice,
  Truth,
  NotBoolean,
  Overflow,
  ZeroDivisor,
};

namespace tag {

enum class Kind : uint8_t {
  Plain,
  Undefined,  ///< With a Doubt and the site where it arose.
  Pointer,    ///< With the extent that it may reach, and the generation of that extent's variable.
  Tail,       ///< In memory, a later byte of a value that is neither Plain nor Undefined.
  Inexact,    ///< A floating-point value, with the distance within which any device's value lies.
  NonZero,    ///< An int that may be any value but 0, with the site where it arose.
};

constexpr unsigned payload_bits = 29;
constexpr Tag make(Kind kind, uint32_t payload) { return static_cast<Tag>(kind) << payload_bits | payload; }
constexpr Kind kind(Tag tag) { return static_cast<Kind>(tag >> payload_bits); }
constexpr uint32_t payload(Tag tag) { return tag & ((1U << payload_bits) - 1); }

constexpr Tag exact = 0;
/// Exact, but a rounded product: an addition may be contracted with it and see the unrounded value.
constexpr Tag product = 1;
constexpr bool is_exact(Tag tag) { return tag <= product; }

constexpr unsigned site_bits = 24;
constexpr Tag undefined(Doubt doubt, SiteId site = 0) {
  return make(Kind::Undefined,
              static_cast<uint32_t>(doubt) << site_bits | (site >> site_bits == 0 ? site : 0));
}
constexpr bool is_undefined(Tag tag) { return kind(tag) == Kind::Undefined; }
constexpr Doubt doubt(Tag tag) { return static_cast<Doubt>(payload(tag) >> site_bits); }
constexpr SiteId site(Tag tag) { return tag & ((1U << site_bits) - 1); }
/// True for storage that was never given a value.
constexpr bool is_blank(Tag tag) { return is_undefined(tag) && doubt(tag) <= Doubt::Padding; }
/// Gives a new doubt its site.
constexpr Tag stamped(Tag tag, SiteId here) {
  return is_undefined(tag) && !is_blank(tag) && site(tag) == 0 ? undefined(doubt(tag), here) : tag;
}

constexpr uint32_t extent_limit = 1U << 21;
constexpr Tag generation_step = extent_limit;
constexpr Tag generation_mask = 127 * generation_step;
/// Set on a pointer that arithmetic has taken beyond its object.
constexpr Tag stray = 128 * generation_step;
constexpr Tag pointer(uint32_t extent) { return make(Kind::Pointer, extent); }
constexpr bool is_pointer(Tag tag) { return kind(tag) == Kind::Pointer; }
constexpr uint32_t extent(Tag tag) { return tag & (extent_limit - 1); }

constexpr Tag non_zero(SiteId site) { return make(Kind::NonZero, site); }
constexpr bool is_non_zero(Tag tag) { return kind(tag) == Kind::NonZero; }

constexpr Tag tail(unsigned value_size) { return make(Kind::Tail, value_size); }

/// A NaN with any sign and payload.
constexpr Tag any_nan = make(Kind::Inexact, 0);
constexpr Tag either_zero = make(Kind::Inexact, 1);
/// The payload is the top of the distance's bits as a double, rounded up.
constexpr unsigned dropped_bits = 63 - payload_bits;
constexpr Tag within(double distance) {
  const auto top = static_cast<uint32_t>(
      (std::bit_cast<uint64_t>(distance) + (uint64_t{1} << dropped_bits) - 1) >> dropped_bits);
  return make(Kind::Inexact, top < 2 ? 2 : top);
}
constexpr Tag anything = within(__builtin_inf());
constexpr bool is_inexact(Tag tag) { return kind(tag) == Kind::Inexact; }
constexpr double distance(Tag tag) {
  return is_inexact(tag) && tag > either_zero ? std::bit_cast<double>(uint64_t{payload(tag)} << dropped_bits)
                                              : 0;
}

}  // namespace tag

constexpr Word doubtful(Doubt doubt) { return {0, tag::undefined(doubt)}; }

/// The low bits of `bits` as a register holds a value of this type.
constexpr uint64_t normalised(Scalar type, uint64_t bits) {
  const unsigned spare = 64 - 8 * size_of(type);
  return is_signed(type) ? sign_extend(type, bits) : bits << spare >> spare;
}

/// SplitMix64's step, for hashes whose collisions can be ignored.
constexpr uint64_t stirred(uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// The tag of an integer that is computed from the bits of a value with this tag.
constexpr Tag as_number(Tag of) {
  if (tag::is_exact(of)) return tag::exact;
  if (tag::is_undefined(of)) return of;
  if (tag::is_non_zero(of)) return tag::undefined(Doubt::Truth, tag::site(of));
  return tag::undefined(tag::is_pointer(of) ? Doubt::Address : Doubt::Latitude);
}

}  // namespace clobber::machine
