#include <algorithm>

#include "reducer/specimen.hpp"

namespace clobber::passes {
namespace {

void set_shape(Launch& launch, const Size3& group, const Size3& groups) {
  for (size_t d = 0; d < 3; ++d) launch.global[d] = group[d] * groups[d];
  if (launch.local) launch.local = group;
  launch.offset = {0, 0, 0};
  launch.dimensions = launch.global[2] > 1 ? 3 : launch.global[1] > 1 ? 2 : 1;
}

/// Runs half of the work-items, on the inputs that the other half had if each reads its own element.
void keep_upper_half(Launch& launch) {
  const uint64_t items = volume(launch.global);
  for (Argument& argument : launch.arguments) {
    if (argument.kind != ArgumentKind::Buffer || argument.input.size() < items * argument.type.size())
      continue;
    std::rotate(argument.input.begin(), argument.input.begin() + items / 2 * argument.type.size(),
                argument.input.end());
  }
  set_shape(launch, {items - items / 2, 1, 1}, {1, 1, 1});
}

}  // namespace

/// Runs fewer and smaller work-groups, in fewer dimensions and with no offset.
void shapes(const Specimen& specimen, Edits& edits) {
  const std::vector<Launch>& launches = specimen.test_case().launches;
  for (size_t index = 0; index < launches.size(); ++index) {
    const Launch& launch = launches[index];
    const Size3 group = launch.local.value_or(launch.global);
    const auto propose = [&](const Size3& size, const Size3& groups, double risk) {
      const auto change = [=](Case& test_case) { set_shape(test_case.launches[index], size, groups); };
      edits.push_back({.risk = risk,
                       .change = change,
                       .topic = "shape " + std::to_string(index),
                       .choice = ((size[0] * 1031 + size[1]) * 1031 + size[2]) * 31 + volume(groups)});
    };
    // A compiler sees the size of a group, if anything, and never their number.
    const bool compiling = specimen.clues().in_compiler;
    propose(group, {1, 1, 1}, compiling ? 0.02 : 0.4);
    if (launch.global[0] >= 2 * group[0]) propose(group, {2, 1, 1}, 2);
    propose({1, 1, 1}, {1, 1, 1}, 2.5);
    propose({2, 1, 1}, {1, 1, 1}, compiling ? 0.3 : 1);
    for (const uint64_t size : {uint64_t{4}, uint64_t{16}, volume(group) / 2, volume(group)}) {
      if (size > 2 && size <= volume(group)) propose({size, 1, 1}, {1, 1, 1}, 1);
    }
    if (!compiling && launch.global == group && volume(group) > 1) {
      edits.push_back({.risk = 2.5,
                       .change = [=](Case& test_case) { keep_upper_half(test_case.launches[index]); },
                       .topic = "shape " + std::to_string(index),
                       .choice = volume(group)});
    }
  }
}

}  // namespace clobber::passes
