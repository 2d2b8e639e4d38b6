#include "generator/core/features.hpp"

#include <algorithm>

#include "corpus/error.hpp"

namespace clobber::gen {
namespace {

/// Features that are of no use without another, though they do not refine it.
struct Companions {
  Feature feature;
  Feature companion;
};
constexpr auto companions = std::to_array<Companions>({
    {"struct-by-value", "helpers"},
    {"struct-results", "helpers"},
    {"pointer-parameters", "helpers"},
    {"partial-initialisers", "arrays"},
    {"barrier-in-conditional", "conditionals"},
    {"barrier-in-loop", "loops"},
    {"barrier-in-switch", "switch"},
    {"barrier-in-goto-loop", "goto-loops"},
    {"barrier-in-helper", "helpers"},
    {"barrier-in-dead-code", "dead-code"},
    {"work-group-functions", "barriers"},
    {"sub-groups", "barriers"},
    {"histograms", "barriers"},
    {"global-sharing", "barriers"},
    {"async-copies", "local-memory"},
    {"long-atomics", "long-integers"},
    {"byte-access", "narrow-integers"},
    {"images", "vectors"},
    {"printf-vectors", "vectors"},
    {"litmus-local", "barriers"},
    {"litmus-local", "local-memory"},
    {"crash-only", "opencl-c-2"},
});

/// What the device lacks for the feature, or empty.
std::string_view lack(const DeviceProfile& device, const FeatureInfo& feature) {
  if (feature.name == "opencl-c-2" && !device.has_language(200) && !device.has_language(300)) {
    return "OpenCL C 2.0 or 3.0";
  }
  if (feature.name == "large-groups" && device.max_group_size < 128) return "groups of 128 work-items";
  return device.has(feature.needs) ? std::string_view{} : feature.needs;
}

/// In parts per million, so that the draw itself needs no floating point.
unsigned chance_of(const FeatureInfo& feature, const GenerationRequest& request) {
  const auto bias = request.bias.find(feature.name);
  const double scale = bias == request.bias.end() ? 1 : bias->second;
  return scale > 0 ? static_cast<unsigned>(std::min(1e6, feature.percent * 1e4 * std::min(scale, 1e6))) : 0;
}

}  // namespace

size_t checked_feature_index(std::string_view name) {
  const size_t index = feature_index(name);
  if (index == feature_table.size()) {
    throw InputError("there is no feature '" + std::string(name) +
                     "'; `clobber gen --list-features` lists them");
  }
  return index;
}

FeatureSet::FeatureSet(const GenerationRequest& request, Random& random) {
  Bits banned;
  for (const std::string& name : request.without) banned.set(checked_feature_index(name));
  for (const std::string& name : request.with) required_ |= with_parents(checked_feature_index(name));
  if (request.mode == GenerationMode::CrashOnly) required_.set(Feature("crash-only").index);

  Bits favoured = required_;
  for (const auto& [feature, companion] : companions) {
    if (required_[feature.index]) favoured |= with_parents(companion.index);
  }
  allowed_.set(Feature().index);
  for (size_t i = 0; i < feature_table.size(); ++i) {
    const FeatureInfo& feature = feature_table[i];
    const std::string_view lacking = lack(request.device, feature);
    if (required_[i] && banned[i]) {
      throw InputError("the feature '" + std::string(feature.name) +
                       "' is both needed and left out; drop one of the two");
    }
    if (required_[i] && !lacking.empty()) {
      throw InputError("the feature '" + std::string(feature.name) + "' needs " + std::string(lacking) +
                       ", which the target lacks; choose another target or feature");
    }
    const bool drawn = random.below(1'000'000) < chance_of(feature, request);
    allowed_[i] =
        (drawn || favoured[i]) && !banned[i] && lacking.empty() && allowed_[feature_index(feature.parent)];
  }
}

void FeatureSet::use(Feature feature) {
  if (!used(feature)) used_ |= with_parents(feature.index);
}

FeatureSet::Bits FeatureSet::with_parents(size_t index) {
  Bits bits;
  for (; index < feature_table.size(); index = feature_index(feature_table[index].parent)) bits.set(index);
  return bits.set(index);
}

std::vector<std::string> FeatureSet::names(const Bits& bits) {
  std::vector<std::string> result;
  for (size_t i = 0; i < feature_table.size(); ++i) {
    if (bits[i]) result.emplace_back(feature_table[i].name);
  }
  return result;
}

}  // namespace clobber::gen
