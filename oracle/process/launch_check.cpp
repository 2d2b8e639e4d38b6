#include "oracle/process/launch_check.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clobber {
namespace {

bool fits(const Argument& argument, const Parameter& parameter) {
  const bool by_value = parameter.kind == ArgumentKind::Value || parameter.kind == ArgumentKind::Struct;
  if (argument.kind == ArgumentKind::Null) return parameter.kind == ArgumentKind::Buffer;
  if (!by_value) return argument.kind == parameter.kind;
  return (argument.kind == ArgumentKind::Value || argument.kind == ArgumentKind::Struct) &&
         argument.size() == parameter.size;
}

Problem check_launch(const Case& test_case, const Launch& launch,
                     const std::vector<KernelSignature>& kernels) {
  const auto bad = [](std::string message) { return Problem{ProblemKind::BadLaunch, std::move(message)}; };
  const auto kernel = std::ranges::find(kernels, launch.kernel, &KernelSignature::name);
  if (kernel == kernels.end()) return bad(fmt::format("there is no kernel '{}'", launch.kernel));
  if (launch.arguments.size() != kernel->parameters.size()) {
    return bad(fmt::format("'{}' has {} parameters but is given {} arguments", kernel->name,
                           kernel->parameters.size(), launch.arguments.size()));
  }
  for (size_t i = 0; i < launch.arguments.size(); ++i) {
    const Parameter& parameter = kernel->parameters[i];
    if (!fits(launch.arguments[i], parameter)) {
      return bad(fmt::format("argument {} does not fit '{} {}' in kind or size", i, parameter.declared_type,
                             parameter.name));
    }
  }
  if (kernel->required_group_size && launch.local != kernel->required_group_size) {
    return bad(fmt::format("'{}' requires the local size {}", kernel->name,
                           fmt::join(*kernel->required_group_size, " ")));
  }
  for (size_t d = 0; launch.local && d < 3; ++d) {
    if ((*launch.local)[d] != 0 && launch.global[d] != 0 && launch.global[d] % (*launch.local)[d] == 0)
      continue;
    if (requested_version(test_case) >= 200U)
      return {ProblemKind::NotModelled, "work-groups of unequal size are not modelled"};
    return bad("the global size is not a multiple of the local size");
  }
  return {};
}

}  // namespace

Problem check_launches(const Case& test_case, const std::vector<KernelSignature>& kernels) {
  for (unsigned index = 0; index < test_case.launches.size(); ++index) {
    Problem problem = check_launch(test_case, test_case.launches[index], kernels);
    problem.launch = index;
    if (problem.kind != ProblemKind::None) return problem;
  }
  return {};
}

}  // namespace clobber
