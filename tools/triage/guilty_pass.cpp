#include <fmt/format.h>

#include "corpus/printable.hpp"
#include "corpus/text.hpp"
#include "oracle/signature_frames.hpp"
#include "tools/triage/investigate.hpp"

namespace clobber {
namespace {

std::string_view after(std::string_view text, std::string_view mark) {
  const size_t at = text.rfind(mark);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
}

/// From the last `BISECT: running pass (N) NAME on UNIT`.
struct LastPass {
  uint64_t number = 0;
  std::string name;
};

LastPass last_pass(std::string_view log) {
  std::string_view rest = after(log, "BISECT: running pass (");
  rest = rest.substr(0, std::min(rest.find('\n'), rest.find(" on ")));
  const size_t close = rest.find(") ");
  if (close == std::string_view::npos) return {};
  return {parse_unsigned(rest.substr(0, close)).value_or(0), std::string(rest.substr(close + 2))};
}

std::string bisect_passes(Lab& lab, const Target& target, const Failure& failure,
                          const std::string& variable) {
  const Evaluation evaluation = lab.evaluate(failure.test_case);
  const auto run_up_to = [&](int64_t limit) {
    const Target limited = with_variable(target, variable, fmt::format("-opt-bisect-limit={}", limit));
    Trial trial = retry(lab, limited, failure.test_case, evaluation, failure);
    // LLVM numbers passes from the start of the process, so this one is of no more use.
    lab.worker(limited).restart();
    return trial;
  };
  const Trial whole = run_up_to(-1);
  LastPass bad = last_pass(whole.run.log);
  if (bad.number == 0 || !fails_alike(whole, failure)) return {};
  // A crash ends the list at the pass that was running, unless that one cannot be skipped.
  uint64_t good = failure.judgement.in_compiler ? bad.number - 1 : 0;
  if (run_up_to(static_cast<int64_t>(good)).judgement.outcome != Outcome::Pass) return {};
  while (bad.number - good > 1) {
    const uint64_t middle = good + (bad.number - good) / 2;
    const Trial trial = run_up_to(static_cast<int64_t>(middle));
    if (trial.judgement.outcome == Outcome::Pass) {
      good = middle;
    } else if (fails_alike(trial, failure)) {
      const LastPass last = last_pass(trial.run.log);
      bad = {middle, last.number == middle ? last.name : ""};
    } else {
      return {};
    }
  }
  return printable(bad.name);
}

}  // namespace

std::string find_guilty_pass(Lab& lab, const Target& target, const Failure& failure, const SwitchBook& book) {
  std::string pass = failing_pass(failure.run);
  if (failure.judgement.outcome == Outcome::Hang) return pass;
  for (const PassSearch& search : book.pass_searches) {
    if (pass.empty() && is_for(search.platform, target))
      pass = bisect_passes(lab, target, failure, search.variable);
  }
  return pass;
}

}  // namespace clobber
