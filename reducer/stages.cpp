#include "reducer/stages.hpp"

#include <algorithm>

#include "reducer/publish.hpp"
#include "reducer/requirements.hpp"

namespace clobber {
namespace {

std::optional<FailingCase> first_failing(std::vector<Case> versions, const CarefulTest& test) {
  versions.erase(std::unique(versions.begin(), versions.end()), versions.end());
  for (Case& version : versions) {
    if (std::optional<Clues> clues = test(version)) return FailingCase{std::move(version), *clues};
  }
  return std::nullopt;
}

}  // namespace

std::optional<FailingCase> prepare(Analyser& analyser, const Case& test_case, const DeviceProfile& device,
                                   Names names, const CarefulTest& test) {
  const Case whole = self_contained(analyser, test_case, device);
  return first_failing({names == Names::Kept ? whole : anonymous(analyser, whole, device), whole, test_case},
                       test);
}

std::optional<FailingCase> polish(Analyser& analyser, const Case& test_case, const DeviceProfile& device,
                                  Names names, const CarefulTest& test) {
  const Case lean = with_only_needed_requirements(analyser, test_case, device);
  const Case named = names == Names::Kept ? lean : anonymous(analyser, lean, device);
  return first_failing({formatted(analyser, named), formatted(analyser, lean), lean}, test);
}

}  // namespace clobber
