#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "oracle/analyser.hpp"
#include "oracle/syntax.hpp"

namespace clobber {

/// The notable things that a case is made of, as sorted names: "barrier-in-loop", "union", "call:rotate".
/// Those that survive reduction are what a vague failure needs, and so what tells one from another.
using Constructs = std::vector<std::string>;

Constructs find_constructs(const Case& test_case, const SyntaxTree& tree);
/// Empty if the case does not compile for the device.
Constructs find_constructs(const Case& test_case, Analyser& analyser,
                           const DeviceProfile& device = generic_device());

/// How much it says about a cause: little for what a reduced case may hold by chance.
double construct_weight(std::string_view construct);
/// True for one that few causes need, such as a built-in; false for control flow, types and the like.
bool is_distinctive(std::string_view construct);
/// True for one that a small case hardly has by chance, and that a compiler gets wrong in only one way.
bool is_decisive(std::string_view construct);
/// The few that say most, for a title: "a union and a barrier in a loop". Empty if none says anything.
std::string describe_constructs(const Constructs& constructs);

}  // namespace clobber
