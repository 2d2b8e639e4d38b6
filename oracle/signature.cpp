#include "oracle/signature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <map>

#include "corpus/printable.hpp"
#include "oracle/signature_frames.hpp"
#include "oracle/signature_log.hpp"

namespace clobber {
namespace {

using Precision = FatalMessage::Precision;

std::string during(Stage stage) {
  constexpr auto phrases = names("while the driver loads", "while creating a context", "during the build",
                                 "while creating the kernel", "during the launch",
                                 "while reading results back", "while releasing objects");
  return std::string(phrases.at(static_cast<size_t>(stage)));
}

FailureSignature named(const std::string& text, bool vague = false) {
  return {.signature = text, .title = text, .vague = vague};
}

Culprit culprit_of(const RunResult& run) {
  if (run.ending == Ending::Faulted) return Culprit::Kernel;
  // A hang's last sample says where it had got to.
  Culprit owner = run.stacks.empty() ? Culprit::Unknown : owner_of(run.stacks.back());
  if (run.symptom == Symptom::Asleep) owner = Culprit::Unknown;
  if (run.stage == Stage::Launch && owner == Culprit::Kernel) return owner;
  const bool compiling =
      run.stage == Stage::Build || run.stage == Stage::CreateKernel ||
      (run.stage == Stage::Launch && (owner == Culprit::Compiler || !dumped_pass(run.log).empty()));
  // A kernel that has already run may have damaged the compiler's memory.
  return compiling && run.launches.empty() ? Culprit::Compiler : Culprit::Unknown;
}

/// Where a crash happened: the innermost meaningful frame, and the pass or else that frame's caller.
std::string crash_site(const RunResult& run) {
  const Stack stack = run.stacks.empty() ? Stack() : run.stacks.front();
  const auto frames = meaningful_frames(stack);
  const std::string pass = failing_pass(run);
  if (frames.empty()) return pass.empty() ? "" : "in the pass " + pass;
  if (frames.size() == 1 || (!pass.empty() && frames[0].starts_with(pass))) return "in " + frames[0];
  return pass.empty() ? fmt::format("in {}, called by {}", frames[0], frames[1])
                      : fmt::format("in {}, in the pass {}", frames[0], pass);
}

std::string manner_of_death(const RunResult& run) {
  if (run.ending == Ending::Exited) return fmt::format("exit with status {}", run.code);
  switch (run.code) {
    case SIGSEGV:
    case SIGBUS: return "segmentation fault";
    case SIGABRT: return "abort";
    case SIGILL: return "illegal instruction";
    case SIGFPE: return "arithmetic fault";
    case SIGTRAP: return "trap";
    default: return run.detail;
  }
}

/// The site as a title gives it beside the driver's own words. A stripped library's offsets would add
/// nothing.
std::string plain_site(const std::string& site) { return site.substr(0, site.find("+0x")); }

FailureSignature of_crash(const RunResult& run, Culprit culprit) {
  const std::string site = crash_site(run);
  if (const auto message = fatal_message(run.log)) {
    if (message->precision != Precision::Generic)
      return named(message->text, message->precision == Precision::Aftermath);
    if (site.empty()) return named(message->text, true);
    return {.signature = message->text + ", " + site, .title = message->text + ", " + plain_site(site)};
  }
  const std::string manner = manner_of_death(run);
  if (culprit == Culprit::Kernel) return named(manner + " in the compiled kernel", true);
  if (run.symptom == Symptom::StackOverflow && !run.stacks.empty()) {
    const std::string frame = recursing_frame(run.stacks.front());
    if (!frame.empty()) return named("stack overflow in " + frame);
  }
  FailureSignature result =
      named(fmt::format("{} {}", manner, site.empty() ? during(run.stage) : site), site.empty());
  // A driver that gives up on purpose says why, but in words that may hold the kernel's names.
  const bool deliberate = run.ending == Ending::Exited || run.code == SIGABRT;
  if (const std::string words = normalise_message(last_words(run.log));
      deliberate && words.find(' ') != std::string::npos)
    result.title = plain_site(result.title) + ": " + words;
  return result;
}

/// The pass that most samples found running; empty if most found none.
std::string busiest_pass(const std::vector<Stack>& samples) {
  std::map<std::string, unsigned> votes{{"", 0}};
  for (const Stack& sample : samples) ++votes[running_pass(sample)];
  return std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; })->first;
}

/// The innermost meaningful frame that every sample has, which holds the loop that does not end.
std::string common_frame(const std::vector<Stack>& samples) {
  if (samples.empty()) return {};
  auto common = meaningful_frames(samples.front());
  for (const Stack& sample : samples) {
    const auto frames = meaningful_frames(sample);
    std::erase_if(common, [&](const std::string& frame) { return std::ranges::count(frames, frame) == 0; });
  }
  return common.empty() ? std::string() : common.front();
}

FailureSignature of_hang(const RunResult& run, Culprit culprit) {
  if (culprit == Culprit::Kernel) return named("the compiled kernel never ends", true);
  if (run.symptom == Symptom::Asleep) {
    // The main thread is first. After a launch it waits in the same place whatever the device is doing.
    const std::string frame = run.stacks.empty() ? "" : common_frame({run.stacks.front()});
    if (run.stage == Stage::Launch || frame.empty()) return named("endless wait " + during(run.stage), true);
    return named(fmt::format("deadlock in {} {}", frame, during(run.stage)));
  }
  if (const std::string pass = busiest_pass(run.stacks); !pass.empty())
    return named("compiler hangs in the pass " + pass);
  const std::string frame = common_frame(run.stacks);
  FailureSignature result = named("hang " + during(run.stage), true);
  // Only the title gets the frame: the next samples may well share a deeper or a shallower one.
  if (!frame.empty()) result.title += ", in " + frame;
  return result;
}

FailureSignature of_refusal(const RunResult& run) {
  const bool built = run.stage > Stage::Build;
  std::string_view reason = first_error(run.build_log);
  if (reason.empty()) reason = first_error(run.log);
  if (reason.empty()) reason = last_words(built ? run.log : run.build_log);
  const bool compiling = run.stage == Stage::Build || run.stage == Stage::CreateKernel;
  if (reason.empty()) return named(run.detail, true);
  const std::string start = compiling ? "build fails" : run.detail;
  return {.signature = fmt::format("{}: {}", start, normalise_message(reason)),
          .title = fmt::format("{}: {:.140}", start, reason)};
}

}  // namespace

FailureSignature failure_signature(const RunResult& run) {
  const Culprit culprit = culprit_of(run);
  FailureSignature result;
  switch (run.ending) {
    case Ending::Signalled:
    case Ending::Exited: result = of_crash(run, culprit); break;
    case Ending::Faulted: result = named("the compiled kernel faults on the device", true); break;
    case Ending::TimedOut: result = of_hang(run, culprit); break;
    case Ending::Refused: result = of_refusal(run); break;
    default: return {};
  }
  return {printable(result.signature), printable(result.title), culprit, result.vague};
}

}  // namespace clobber
