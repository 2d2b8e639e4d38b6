#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "generator/core/feature_table.hpp"
#include "generator/core/random.hpp"

namespace clobber::gen {

constexpr size_t feature_index(std::string_view name) {
  size_t index = 0;
  while (index < feature_table.size() && feature_table[index].name != name) ++index;
  return index;
}

/// A row of the table, written as its name. A misspelt name does not compile.
struct Feature {
  /// The base language, which is always allowed.
  constexpr Feature() = default;
  consteval Feature(const char* name) : index(feature_index(name)) { (void)feature_table.at(index); }

  size_t index = feature_table.size();
};

/// The features that one test may use, and those that it has used.
class FeatureSet {
 public:
  /// Draws a subset. Throws InputError if the request cannot be met.
  FeatureSet(const GenerationRequest& request, Random& random);

  bool allows(Feature feature) const { return allowed_[feature.index]; }
  bool used(Feature feature) const { return used_[feature.index]; }
  bool requested(Feature feature) const { return required_[feature.index]; }
  /// Records that the text has the feature, and so its parents.
  void use(Feature feature);

  std::vector<std::string> used_names() const { return names(used_); }
  /// What the request asked for and the text lacks.
  std::vector<std::string> missing_names() const { return names(required_ & ~used_); }

 private:
  using Bits = std::bitset<feature_table.size() + 1>;
  static std::vector<std::string> names(const Bits& bits);
  static Bits with_parents(size_t index);

  Bits allowed_;
  Bits required_;
  Bits used_;
};

/// Throws InputError for a name that is no feature.
size_t checked_feature_index(std::string_view name);

}  // namespace clobber::gen
