#include "tools/triage/switches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/text.hpp"
#include "oracle/syntax.hpp"

namespace clobber {
namespace {

bool has_option(const std::string& options, const std::string& option) {
  return std::ranges::count(split_words(options), option) != 0;
}

std::string without_option(const std::string& options, const std::string& option) {
  if (!has_option(options, option)) return options;
  auto words = split_words(options);
  std::erase(words, option);
  return fmt::format("{}", fmt::join(words, " "));
}

std::string with_kernel_attribute(Analyser& analyser, const Case& test_case, const std::string& attribute) {
  std::string source = test_case.source;
  const auto tree = analyser.syntax(test_case);
  if (!tree || source.find(attribute.substr(0, attribute.find('('))) != std::string::npos) return source;
  // From the last to the first, so that the offsets hold.
  for (size_t i = tree->nodes.size(); i-- > 0;) {
    const Node& node = tree->nodes[i];
    if (node.is_kernel) source.insert(node.span.begin, fmt::format("__attribute__(({})) ", attribute));
  }
  return source;
}

}  // namespace

bool is_for(const std::string& platform, const Target& target) {
  return target.fingerprint.platform.find(platform) != std::string::npos;
}

Target with_variable(Target target, const std::string& name, const std::string& value) {
  const auto found = std::ranges::find(target.environment, name, &std::pair<std::string, std::string>::first);
  if (found == target.environment.end()) {
    target.environment.emplace_back(name, value);
  } else {
    found->second = value;
  }
  return target;
}

std::optional<Variant> apply_switch(const Switch& change, Analyser& analyser, const Target& target,
                                    const Case& test_case) {
  if (!is_for(change.platform, target)) return std::nullopt;
  Variant variant{target, test_case};
  std::string& options = variant.test_case.build_options;
  options = without_option(options, change.drop_option);
  variant.target.build_options = without_option(target.build_options, change.drop_option);
  if (!change.add_option.empty() && !has_option(options + " " + target.build_options, change.add_option)) {
    options += (options.empty() ? "" : " ") + change.add_option;
  }
  if (const size_t equals = change.env.find('='); equals != std::string::npos) {
    variant.target =
        with_variable(variant.target, change.env.substr(0, equals), change.env.substr(equals + 1));
  }
  if (!change.kernel_attribute.empty()) {
    variant.test_case.source = with_kernel_attribute(analyser, test_case, change.kernel_attribute);
  }
  const bool changed = variant.test_case != test_case || variant.target.environment != target.environment ||
                       variant.target.build_options != target.build_options;
  return changed ? std::optional(std::move(variant)) : std::nullopt;
}

}  // namespace clobber
