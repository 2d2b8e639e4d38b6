#include "generator/generator.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "corpus/case_file.hpp"
#include "corpus/error.hpp"
#include "corpus/text.hpp"
#include "generator/core/phase.hpp"
#include "generator/core/value.hpp"
#include "oracle/analyser.hpp"

namespace clobber {
namespace {

using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::ThrowsMessage;
using ::testing::Value;

GenerationRequest request_for(uint64_t seed) {
  GenerationRequest request{.seed = seed, .device = generic_device()};
  request.device.max_group_size = 512;
  return request;
}

bool uses(const GeneratedCase& generated, std::string_view feature) {
  return std::ranges::count(generated.features, feature) != 0;
}

void expect_defined(Analyser& analyser, const Case& test_case, const DeviceProfile& device) {
  const Evaluation evaluation = analyser.evaluate(test_case, {.device = device});
  EXPECT_EQ(name_of(evaluation.verdict), "defined")
      << test_case.name << ": " << evaluation.problem.message << "\n"
      << test_case.source;
  EXPECT_EQ(evaluation.caveat, "") << test_case.source;
}

TEST(Generator, EveryCaseIsDefined) {
  Analyser analyser;
  for (uint64_t seed = 0; seed < 300; ++seed)
    expect_defined(analyser, generate(request_for(seed)).test_case, generic_device());
}

TEST(Generator, EachFeatureCanBeAskedForAndIsDefinedOnTheLeastDeviceThatHasIt) {
  Analyser analyser;
  for (const FeatureInfo& feature : generator_features()) {
    const std::vector<std::string> with{std::string(feature.name)};
    SCOPED_TRACE(with.front());
    const GeneratedCase generated =
        generate({.seed = stable_hash(feature.name), .device = portable_device(with), .with = with});
    EXPECT_TRUE(uses(generated, feature.name));
    EXPECT_TRUE(feature.parent.empty() || uses(generated, feature.parent));
    if (generated.mode == GenerationMode::Defined)
      expect_defined(analyser, generated.test_case, portable_device(with));
  }
}

TEST(Generator, LoopsRunsAndIdAddressesAreDefinedTogether) {
  Analyser analyser;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    GenerationRequest request = request_for(seed);
    request.with = {"array-loops", "unrolled-runs", "id-arithmetic", "bit-idioms", "widening"};
    expect_defined(analyser, generate(request).test_case, generic_device());
  }
}

TEST(Generator, AHelperThatIsGivenAGlobalPointerRestrictsNoBuffer) {
  unsigned seen = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    GenerationRequest request = request_for(seed);
    request.with = {"restrict", "pointer-parameters"};
    std::istringstream source(generate(request).test_case.source);
    for (std::string line; std::getline(source, line);) {
      if (line.starts_with(' ') || !Value(line, ContainsRegex(R"(global \w+ \*a[0-9])"))) continue;
      ++seen;
      EXPECT_THAT(line, Not(HasSubstr("restrict")));
    }
  }
  EXPECT_GT(seen, 0U);
}

TEST(Generator, AFeatureThatIsLeftOutIsNeverUsed) {
  for (const FeatureInfo& feature : generator_features()) {
    for (uint64_t n = 0; n < 40; ++n) {
      GenerationRequest request = request_for(stable_hash(feature.name) + n);
      request.without = {std::string(feature.name)};
      ASSERT_FALSE(uses(generate(request), feature.name)) << feature.name << ", seed " << request.seed;
    }
  }
}

TEST(Generator, TheFeatureListAgreesWithTheText) {
  const std::vector<std::pair<std::string_view, std::vector<std::string_view>>> signs{
      {"barriers",
       {"barrier(", "work_group_reduce", "work_group_scan", "work_group_broadcast", "work_group_a", "async_",
        "sub_group_b", "sub_group_a", "sub_group_r", "sub_group_sc"}},
      {"structs", {"typedef"}},
      {"unions", {"union"}},
      {"goto", {"goto "}},
      {"switch", {"switch ("}},
      {"printf", {"printf("}},
      {"images", {"image2d_t"}},
      {"double", {"double"}},
      {"vectorise-hints", {"#pragma clang loop"}},
      {"shuffle", {"shuffle"}},
      {"noinline", {"noinline"}}};
  for (uint64_t seed = 0; seed < 1500; ++seed) {
    const GeneratedCase generated = generate(request_for(seed));
    for (const auto& [feature, words] : signs) {
      const bool seen = std::ranges::any_of(words, [&](std::string_view word) {
        return generated.test_case.source.find(word) != std::string::npos;
      });
      ASSERT_EQ(seen, uses(generated, feature)) << feature << ", seed " << seed;
    }
  }
}

TEST(Generator, EveryFeatureTurnsUpUnasked) {
  std::set<std::string, std::less<>> seen;
  for (uint64_t seed = 0; seed < 3000; ++seed) {
    GenerationRequest request = request_for(seed);
    if (seed % 30 == 0) request.mode = GenerationMode::CrashOnly;
    for (const std::string& name : generate(request).features) seen.insert(name);
  }
  for (const FeatureInfo& feature : generator_features())
    EXPECT_TRUE(seen.contains(feature.name)) << feature.name;
}

// The hash is the same under GCC and Clang, which evaluate a call's arguments in opposite orders. When the
// generator changes on purpose, update it and raise `generator_version`.
TEST(Generator, ASeedGivesTheSameCaseEverywhere) {
  std::string all;
  for (uint64_t seed = 0; seed < 500; ++seed) {
    GenerationRequest request = request_for(seed);
    if (seed % 10 == 0) request.mode = GenerationMode::CrashOnly;
    all += generate(request).test_case.source;
  }
  EXPECT_EQ(stable_hash(all), 7961554418156536212U);
}

TEST(Generator, CasesSurviveTheFileFormat) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const Case written = generate(request_for(seed)).test_case;
    const Case read = parse_case(format_case(written));
    ASSERT_EQ(read.source, written.source);
    ASSERT_TRUE(read.launches == written.launches) << "seed " << seed;
    ASSERT_EQ(read.note("seed"), std::to_string(seed));
  }
}

TEST(Generator, KeepsWithinASmallDevice) {
  GenerationRequest request;
  request.device.max_group_size = 6;
  request.device.max_item_sizes = {6, 2, 1};
  request.device.features.clear();
  for (request.seed = 0; request.seed < 500; ++request.seed) {
    const Case test_case = generate(request).test_case;
    ASSERT_THAT(test_case.source, Not(AnyOf(HasSubstr("long"), HasSubstr("double"), HasSubstr("image"))));
    ASSERT_LE(requested_version(test_case).value_or(120), 120U);
    for (const Launch& launch : test_case.launches) {
      ASSERT_LE(volume(*launch.local), 6U);
      ASSERT_LE(launch.local->at(1), 2U);
      ASSERT_EQ(launch.local->at(2), 1U);
    }
  }
}

TEST(Generator, BiasMakesAFeatureRarerOrCommoner) {
  const auto hits = [](double bias) {
    unsigned count = 0;
    for (uint64_t seed = 0; seed < 300; ++seed)
      count += uses(generate({.seed = seed, .bias = {{"switch", bias}, {"retired", 2}}}), "switch") ? 1 : 0;
    return count;
  };
  EXPECT_EQ(hits(0), 0U);
  EXPECT_LT(2 * hits(0.2), hits(1));
  EXPECT_LT(hits(1), hits(3));
}

TEST(Generator, RefusesWhatCannotBeMet) {
  const auto refused = [](const GenerationRequest& request, const char* words) {
    EXPECT_THAT([&] { generate(request); }, ThrowsMessage<InputError>(HasSubstr(words)));
  };
  refused({.with = {"barrier"}}, "no feature 'barrier'");
  refused({.without = {"barrier"}}, "no feature 'barrier'");
  refused({.with = {"barrier-in-loop"}, .without = {"barriers"}}, "'barriers' is both");
  refused({.with = {"double"}}, "cl_khr_fp64");
  refused({.with = {"tiny-groups", "large-groups"}, .size = 1}, "cannot fit");
}

TEST(Generator, CrashOnlyProgramsAreNearlyValid) {
  Analyser analyser;
  unsigned valid = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    const GeneratedCase generated = generate({.seed = seed, .mode = GenerationMode::CrashOnly});
    ASSERT_EQ(generated.mode, GenerationMode::CrashOnly);
    ASSERT_THAT(generated.test_case.launches, IsEmpty());
    ASSERT_THAT(generated.features,
                Contains(AnyOf("token-damage", "type-damage", "odd-constructs", "blocks")));
    valid += analyser.kernels(generated.test_case) ? 1 : 0;
  }
  EXPECT_GT(valid, 15U);
  EXPECT_LT(valid, 85U);
}

TEST(Ranges, BoundEveryResult) {
  using gen::Range;
  const std::vector<Range> ranges{{0, 0}, {0, 5}, {3, 9}, {-8, 7}, {-9, -2}, {-1, 16}};
  const auto holds = [](const Range& range, gen::Wide number) { return Range{number, number}.within(range); };
  for (const Range& a : ranges) {
    for (const Range& b : ranges) {
      for (gen::Wide x = a.low; x <= a.high; ++x) {
        for (gen::Wide y = b.low; y <= b.high; ++y) {
          ASSERT_TRUE(holds(a + b, x + y) && holds(a - b, x - y) && holds(a * b, x * y));
          ASSERT_TRUE(holds(bitwise_hull(a, b), x ^ y) && holds(bitwise_hull(a, b), x | y) &&
                      holds(bitwise_hull(a, b), x & y));
        }
      }
    }
  }
  const Range widest = gen::full_range(Scalar::ULong);
  EXPECT_FALSE((widest * widest).within(widest));
}

TEST(Phases, PathsThatDisagreeNeedABarrier) {
  using Kind = gen::Mode::Kind;
  gen::Phase phase{{Kind::Fresh}, {Kind::Read}, {Kind::Owned, 0}, {Kind::Owned, 1}};
  merge(phase, {{Kind::Read}, {Kind::Fresh}, {Kind::Owned, 1}, {Kind::Owned, 1}});
  EXPECT_TRUE((phase == gen::Phase{{Kind::Read}, {Kind::Read}, {Kind::Mixed}, {Kind::Owned, 1}}));
}

}  // namespace
}  // namespace clobber
