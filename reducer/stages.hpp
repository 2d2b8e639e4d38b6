#pragma once

#include "oracle/analyser.hpp"
#include "reducer/specimen.hpp"

namespace clobber {

enum class Names : uint8_t { Neutral, Kept };

/// Tests a case outside the search, where each answer has to be right.
using CarefulTest = std::function<std::optional<Clues>(const Case&)>;

struct FailingCase {
  Case test_case;
  Clues clues;
};

/// The case to start a search from: self-contained and anonymous, as far as it still fails that way. Unset if
/// even the case as it stands does not fail.
std::optional<FailingCase> prepare(Analyser& analyser, const Case& test_case, const DeviceProfile& device,
                                   Names names, const CarefulTest& test);

/// The result of a search, renamed and formatted as far as it still fails that way. Unset likewise.
std::optional<FailingCase> polish(Analyser& analyser, const Case& test_case, const DeviceProfile& device,
                                  Names names, const CarefulTest& test);

}  // namespace clobber
