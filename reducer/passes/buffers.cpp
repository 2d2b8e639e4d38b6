#include <algorithm>

#include "reducer/specimen.hpp"

namespace clobber::passes {
namespace {

void shorten(Argument& argument, uint64_t count) {
  argument.count = std::min(argument.count, count);
  if (!argument.input.empty()) argument.input.resize(argument.size());
  argument.expected.clear();
}

/// Sets every scalar to 0 or, if `counting`, to a small number that differs from its neighbours.
void simplify(Argument& argument, bool counting) {
  const Scalar scalar = argument.type.scalar;
  for (size_t i = 0; i < argument.input.size() / size_of(scalar); ++i) {
    const uint64_t value = counting ? i % 31 + 1 : 0;
    store_scalar(argument.input, scalar, i, is_floating(scalar) ? floating_bits(scalar, value) : value);
  }
}

}  // namespace

/// Shortens buffers and makes inputs plain.
void buffers(const Specimen& specimen, Edits& edits) {
  const std::vector<Launch>& launches = specimen.test_case().launches;
  if (launches.size() > 2) return;
  const double data_risk = specimen.clues().in_compiler ? 0.01 : 1;
  for (size_t l = 0; l < launches.size(); ++l) {
    for (size_t a = 0; a < launches[l].arguments.size(); ++a) {
      const Argument& argument = launches[l].arguments[a];
      const auto propose = [&](const std::string& what, uint64_t choice, double risk, auto change) {
        edits.push_back({.risk = risk,
                         .change = [=](Case& test_case) { change(test_case.launches[l].arguments[a]); },
                         .topic = what + " " + std::to_string(l) + " " + std::to_string(a),
                         .choice = choice});
      };
      const bool buffer = argument.kind == ArgumentKind::Buffer;
      if (buffer || argument.kind == ArgumentKind::Local) {
        const uint64_t items = volume(launches[l].global);
        for (const uint64_t count : {items, 4 * items, 16 * items, (argument.count + 1) / 2}) {
          propose("size", count, 0.05 * data_risk, [count](Argument& changed) { shorten(changed, count); });
        }
      }
      if (buffer || argument.kind == ArgumentKind::Value) {
        propose("contents", 0, data_risk, [](Argument& changed) { simplify(changed, false); });
        propose("contents", 1, data_risk, [](Argument& changed) { simplify(changed, true); });
      }
    }
  }
}

}  // namespace clobber::passes
