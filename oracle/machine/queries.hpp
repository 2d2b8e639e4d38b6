#pragma once

#include <optional>
#include <string_view>

#include "oracle/machine/machine.hpp"

namespace clobber::machine {

/// The work-item function with this name.
std::optional<Query> find_query(std::string_view name);

uint64_t answer(Machine& machine, const WorkItem& item, Query query, uint64_t dimension);

}  // namespace clobber::machine
