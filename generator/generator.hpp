#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/case.hpp"
#include "corpus/device.hpp"

namespace clobber {

/// One seed gives one case for as long as this stays the same. It is a case's `generator` note.
constexpr unsigned generator_version = 5;

/// Something that a test may use. Names are stable, so they may be stored.
struct FeatureInfo {
  std::string_view name;
  std::string_view summary;
  /// The feature that this one refines, or empty. Leaving out the parent leaves out its children, and a case
  /// that uses a child uses the parent.
  std::string_view parent;
  /// The extension or OpenCL C 3.0 feature that a device must have, or empty.
  std::string_view needs;
  /// The share of tests that may use it, out of those that may use its parent.
  unsigned percent = 0;
};

/// Every feature, parents before their children.
std::span<const FeatureInfo> generator_features();

/// What every OpenCL 1.2 device has, plus whatever the named features need. Throws InputError for a name that
/// is no feature.
DeviceProfile portable_device(const std::vector<std::string>& features = {});

enum class GenerationMode : uint8_t {
  Defined,    ///< A well-defined kernel and its launches.
  CrashOnly,  ///< A nearly valid program with no launches: only a crash or hang of the compiler is a bug.
};

struct GenerationRequest {
  uint64_t seed = 0;
  GenerationMode mode = GenerationMode::Defined;
  /// The case keeps within what this device claims.
  DeviceProfile device = portable_device();
  /// Features that the case must use, and ones that it must not.
  std::vector<std::string> with;
  std::vector<std::string> without;
  /// Scales the chance that a test may use a feature: 0 is never, 1 is as usual. Unknown names are ignored,
  /// since they may have been stored by another version.
  std::map<std::string, double, std::less<>> bias;
  /// About how many statements; 0 draws it from the seed.
  unsigned size = 0;
};

struct GeneratedCase {
  /// With `seed`, `generator` and `features` notes, and no expected values: the evaluator gives those.
  Case test_case;
  /// The features that the text and the launches really use, in the order of `generator_features`.
  std::vector<std::string> features;
  GenerationMode mode = GenerationMode::Defined;
};

/// The same request gives the same case on every machine. Safe to call from several threads. Throws
/// InputError if `with` or `without` names no feature, if they contradict each other, or if the device lacks
/// what a feature in `with` needs.
GeneratedCase generate(const GenerationRequest& request);

}  // namespace clobber
