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
  Word load(unsigned size) const {
    Word word;
    std::memcpy(&word.bits, data, size);
    Tag any = 0;
    for (unsigned i = 0; i < size; ++i) any |= tags[i];
    if (any != 0) word.tag = merged_tag(size);
    return word;
  }

  void store(unsigned size, Word word) const {
    std::memcpy(data, &word.bits, size);
    const Tag rest = tag::is_exact(word.tag)       ? tag::exact
                     : tag::is_undefined(word.tag) ? word.tag
                                                   : tag::tail(size);
    for (unsigned i = 1; i < size; ++i) tags[i] = rest;
    tags[0] = word.tag;
  }

  void copy_from(Cells source, uint64_t size) const {
    std::memmove(data, source.data, size);
    std::memmove(tags, source.tags, size * sizeof(Tag));
  }

  void fill(uint64_t size, Word byte) const;
  /// The tag of the value that `size` bytes make together. A single byte keeps its own, so that a value which
  /// is copied byte by byte arrives whole.
  Tag merged_tag(unsigned size) const;
};

}  // namespace clobber::machine
