#include "oracle/machine/queries.hpp"

namespace clobber::machine {
namespace {

uint64_t answer_for_sub_group(Machine& machine, const WorkItem& item, Query query) {
  machine.sensitivities.sub_groups = true;
  const uint64_t size = machine.grid.sub_group_size;
  const uint64_t items = volume(machine.grid.local);
  switch (query) {
    case Query::SubGroupSize: return std::min(size, items - item.local_number / size * size);
    case Query::MaxSubGroupSize: return size;
    case Query::NumSubGroups: return (items + size - 1) / size;
    case Query::SubGroupId: return item.local_number / size;
    default: return item.local_number % size;
  }
}

}  // namespace

std::optional<Query> find_query(std::string_view name) {
  using enum Query;
  static const std::map<std::string_view, Query> queries = {{"get_global_id", GlobalId},
                                                            {"get_local_id", LocalId},
                                                            {"get_group_id", GroupId},
                                                            {"get_global_size", GlobalSize},
                                                            {"get_local_size", LocalSize},
                                                            {"get_enqueued_local_size", LocalSize},
                                                            {"get_num_groups", NumGroups},
                                                            {"get_global_offset", GlobalOffset},
                                                            {"get_work_dim", WorkDim},
                                                            {"get_global_linear_id", GlobalLinearId},
                                                            {"get_local_linear_id", LocalLinearId},
                                                            {"get_sub_group_size", SubGroupSize},
                                                            {"get_max_sub_group_size", MaxSubGroupSize},
                                                            {"get_num_sub_groups", NumSubGroups},
                                                            {"get_enqueued_num_sub_groups", NumSubGroups},
                                                            {"get_sub_group_id", SubGroupId},
                                                            {"get_sub_group_local_id", SubGroupLocalId}};
  const auto found = queries.find(name);
  return found == queries.end() ? std::nullopt : std::optional(found->second);
}

uint64_t answer(Machine& machine, const WorkItem& item, Query query, uint64_t dimension) {
  const Grid& grid = machine.grid;
  const auto from_origin = [&](uint64_t d) { return item.group_id[d] * grid.local[d] + item.local_id[d]; };
  // OpenCL C, "Work-Item Functions": beyond the launch's dimensions, sizes are 1 and the rest is 0.
  const bool beyond = dimension >= grid.dimensions;
  switch (query) {
    case Query::GlobalId: return beyond ? 0 : from_origin(dimension) + grid.offset[dimension];
    case Query::GlobalSize: return beyond ? 1 : grid.global[dimension];
    case Query::GlobalOffset: return beyond ? 0 : grid.offset[dimension];
    case Query::WorkDim: return grid.dimensions;
    case Query::GlobalLinearId:
      return (from_origin(2) * grid.global[1] + from_origin(1)) * grid.global[0] + from_origin(0);
    default: break;
  }
  machine.sensitivities.group_shape = true;
  switch (query) {
    case Query::LocalId: return beyond ? 0 : item.local_id[dimension];
    case Query::GroupId: return beyond ? 0 : item.group_id[dimension];
    case Query::LocalSize: return beyond ? 1 : grid.local[dimension];
    case Query::NumGroups: return beyond ? 1 : grid.global[dimension] / grid.local[dimension];
    case Query::LocalLinearId: return item.local_number;
    default: return answer_for_sub_group(machine, item, query);
  }
}

}  // namespace clobber::machine
