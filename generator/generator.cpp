#include "generator/generator.hpp"

#include <algorithm>

#include "corpus/error.hpp"
#include "generator/core/program.hpp"
#include "generator/damage/damage.hpp"
#include "generator/features/rules.hpp"

namespace clobber {
namespace {

using gen::Builder;

/// A feature that was asked for is only favoured, so a program may come out without it.
constexpr unsigned most_attempts = 3000;

void damage(Builder& b, Case& test_case) {
  test_case.launches.clear();
  test_case.notes.clear();
  // One fault at a time gets furthest into a compiler.
  const auto take = [&](gen::Feature kind) { return b.take(kind, b.features.used("crash-only") ? 30 : 100); };
  if (take("odd-constructs")) gen::add_odd_constructs(b, test_case.source);
  if (take("type-damage")) gen::damage_types(b.random, test_case.source);
  if (take("token-damage")) gen::damage_tokens(b.random, test_case.source);
}

GeneratedCase finish(const Builder& b, const GenerationRequest& request, Case test_case) {
  GeneratedCase result{std::move(test_case), b.features.used_names(), request.mode};
  result.test_case.name = gen::fill("seed_$", {request.seed});
  auto& notes = result.test_case.notes;
  notes.insert(notes.begin(), {{"seed", std::to_string(request.seed)},
                               {"generator", std::to_string(generator_version)},
                               {"features", gen::join(result.features, " ")}});
  return result;
}

GenerationMode mode_of(const GenerationRequest& request) {
  const auto damages = [](const std::string& name) {
    return name == "crash-only" ||
           gen::feature_table.at(gen::checked_feature_index(name)).parent == "crash-only";
  };
  return std::ranges::any_of(request.with, damages) ? GenerationMode::CrashOnly : request.mode;
}

}  // namespace

std::span<const FeatureInfo> generator_features() { return gen::feature_table; }

DeviceProfile portable_device(const std::vector<std::string>& features) {
  // The specification promises groups of only one work-item, but any device that is worth testing has 256.
  DeviceProfile device{.version = 120,
                       .language_versions = {100, 110, 120},
                       .features = {"__opencl_c_int64"},
                       .max_group_size = 256,
                       .max_item_sizes = {256, 256, 64},
                       .local_memory = 32768,
                       .constant_memory = 65536};
  std::vector<std::string> wanted = features;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const FeatureInfo& feature = gen::feature_table.at(gen::checked_feature_index(wanted[i]));
    if (!feature.parent.empty()) wanted.emplace_back(feature.parent);
    if (!feature.needs.empty() && !device.has(feature.needs)) device.features.emplace_back(feature.needs);
    const bool newer = feature.name == "opencl-c-2" || feature.name == "blocks";
    if (newer && !device.has_language(300)) {
      device.version = 300;
      device.language_versions.push_back(300);
    }
  }
  return device;
}

GeneratedCase generate(const GenerationRequest& original) {
  GenerationRequest request = original;
  request.mode = mode_of(request);
  const bool crash_only = request.mode == GenerationMode::CrashOnly;
  gen::Random seeds(request.seed);
  std::vector<std::string> missing;
  for (unsigned attempt = 0; attempt < most_attempts; ++attempt) {
    Builder b(request, seeds.bits(), gen::all_rules());
    // More statements make room for more of the features that were asked for.
    const unsigned grown = attempt < 30 ? 0 : std::min(20 + attempt / 10, 120U);
    const unsigned usual = crash_only && grown == 0 ? b.random.between(2, 8) : grown;
    Case test_case = gen::write_program(b, request.size != 0 ? request.size : usual);
    if (crash_only) damage(b, test_case);
    const std::vector<std::string> lacking = b.features.missing_names();
    if (lacking.empty()) return finish(b, request, std::move(test_case));
    if (missing.empty() || lacking.size() < missing.size()) missing = lacking;
  }
  throw InputError("cannot fit " + gen::join(missing) +
                   " into one case with the other choices; ask for fewer features, or leave out fewer");
}

}  // namespace clobber
