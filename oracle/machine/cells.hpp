#pragma once

#include <cstring>

#include "oracle/machine/word.hpp"

namespace clobber::machine {

/// Bytes of memory with their tags, already checked.
struct Cells {
  uint8_t* data = nullptr;
  Tag* tags = nullptr;

  Cells operator+(uint64_t offset) const { return {data + offset, tags + offset}; }

  /// The bits are zero-extended.
  [[gnu::always_inline]] Word load(unsigned size) const {
    uint64_t bits = 0;
    std::memcpy(&bits, data, size);
    const Tag head = tags[0];
    if (size == 1) return {bits, head};
    const Tag rest = head == tag::exact ? tag::exact : following(head, size);
    uint64_t differences = pair_at(0) ^ pair(head, rest);
#pragma GCC unroll 4
    for (unsigned i = 2; i < size; i += 2) differences |= pair_at(i) ^ pair(rest, rest);
    return {bits, differences == 0 && tag::kind(head) != tag::Kind::Tail ? head : mixed_tag(size)};
  }

  [[gnu::always_inline]] void store(unsigned size, Word word) const {
    std::memcpy(data, &word.bits, size);
    const Tag rest = following(word.tag, size);
    if (size == 1) tags[0] = word.tag;
#pragma GCC unroll 4
    for (unsigned i = 0; i + 1 < size; i += 2) {
      const uint64_t two = pair(i == 0 ? word.tag : rest, rest);
      std::memcpy(tags + i, &two, sizeof two);
    }
  }

  void copy_from(Cells source, uint64_t size) const {
    std::memmove(data, source.data, size);
    std::memmove(tags, source.tags, size * sizeof(Tag));
  }

  void fill(uint64_t size, Word byte) const;

 private:
  /// The tag of a value's later bytes. Each keeps its own when it is read alone, so that a value which is
  /// copied byte by byte arrives whole.
  static constexpr Tag following(Tag head, unsigned size) {
    return tag::is_exact(head) ? tag::exact : tag::is_undefined(head) ? head : tag::tail(size);
  }
  /// Tags move two at a time, in loads as in stores: a load that is wider than a recent store stalls.
  static constexpr uint64_t pair(Tag first, Tag second) { return first | uint64_t{second} << 32; }
  uint64_t pair_at(unsigned index) const {
    uint64_t two = 0;
    std::memcpy(&two, tags + index, sizeof two);
    return two;
  }
  /// For bytes that were not stored as one value.
  Tag mixed_tag(unsigned size) const;
};

}  // namespace clobber::machine
