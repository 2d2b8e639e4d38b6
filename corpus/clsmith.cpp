#include <algorithm>

#include "corpus/error.hpp"
#include "corpus/header.hpp"
#include "corpus/importers.hpp"
#include "corpus/launch_shape.hpp"
#include "corpus/limits.hpp"
#include "corpus/text.hpp"

namespace clobber {
namespace {

/// A buffer that holds `first`, `first + step`, and so on.
Argument sequence(Scalar scalar, uint64_t count, int64_t first, int64_t step) {
  if (count == 0 || count > limits::argument_bytes / 64)
    throw InputError("the launch's buffers are empty or too large");
  Argument buffer{.type = {scalar}, .count = count};
  buffer.input.resize(buffer.size());
  for (uint64_t i = 0; i < count; ++i) store_scalar(buffer.input, scalar, i, first + step * i);
  return buffer;
}

}  // namespace

std::optional<Launch> clsmith_launch(const Case& test_case) {
  const std::string_view source = test_case.source;
  const auto words = split_words(source.substr(0, source.find('\n')));
  const auto has = [&](std::string_view flag) { return std::ranges::count(words, flag) != 0; };
  const auto value_of = [&](std::string_view flag) {
    const auto found = std::ranges::find(words, flag);
    return words.end() - found < 2 ? std::string_view() : found[1];
  };
  if (!source.starts_with("// -") || !has("-g") || !has("-l") ||
      source.find("entry") == std::string_view::npos) {
    return std::nullopt;
  }
  try {
    const auto global = parse_sizes(value_of("-g"));
    Launch launch{.name = "run",
                  .kernel = "entry",
                  .dimensions = static_cast<unsigned>(global.size()),
                  .global = to_size3(global),
                  .local = to_size3(parse_sizes(value_of("-l")))};
    settle_shape(launch);
    const uint64_t items = volume(launch.global);
    const uint64_t groups = items / volume(*launch.local);
    auto& arguments = launch.arguments;
    arguments.push_back(sequence(Scalar::ULong, items, 0, 0));
    if (has("--atomics")) {
      arguments.resize(3, sequence(Scalar::UInt, parse_sizes(value_of("--atomics"))[0] * groups, 0, 0));
    }
    if (has("---atomic_reductions")) arguments.push_back(sequence(Scalar::Int, groups, 0, 0));
    if (has("---emi")) arguments.push_back(sequence(Scalar::Int, 1024, 1024, -1));
    if (has("---fake_divergence"))
      arguments.push_back(sequence(Scalar::Int, std::ranges::max(launch.global), 10, 1));
    if (has("---inter_thread_comm")) arguments.push_back(sequence(Scalar::Long, items, 1, 0));
    return launch;
  } catch (const InputError& error) {
    fail_at(test_case.origin.path, 1, std::string("CLSmith's launch comment: ") + error.what());
  }
}

}  // namespace clobber
