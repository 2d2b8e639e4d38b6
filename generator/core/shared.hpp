#pragma once

#include "generator/core/builder.hpp"

/// Arrays through which the work-items of a group communicate.
namespace clobber::gen {

/// The index of a shared array whose slot matches. If there is none, or by chance, one of `slot` is made,
/// where that is possible; this may write a statement.
std::optional<size_t> shared_array(Builder& b, const std::function<bool(const SharedArray&)>& matches,
                                   const std::function<Type()>& slot);
/// One whose slots are numbers.
std::optional<size_t> shared_numbers(Builder& b);

/// A slot by its index. The caller answers for the mode.
Place slot_at(Builder& b, size_t array, const Piece& index);
/// The work-item's own slot in the mode Owned with this variant.
Place own_slot(Builder& b, size_t array, unsigned variant);
constexpr unsigned slot_variants = 3;

}  // namespace clobber::gen
