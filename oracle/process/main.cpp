// The helper process behind Analyser. It alone links Clang.

#include <llvm/Support/CrashRecoveryContext.h>
#include <sys/resource.h>

#include <cstdio>

#include "corpus/wire.hpp"
#include "oracle/frontend/kernels.hpp"
#include "oracle/frontend/source_text.hpp"
#include "oracle/frontend/syntax_tree.hpp"
#include "oracle/process/evaluate.hpp"
#include "oracle/process/protocol.hpp"
#include "runner/channel.hpp"

namespace clobber::analysis {
namespace {

/// Ends the process with SIGXCPU if it uses more CPU time than this from now on. A busy machine cannot trip
/// it.
void allow_cpu_seconds(rlim_t seconds) {
  rusage usage{};
  rlimit limit{};
  getrusage(RUSAGE_SELF, &usage);
  getrlimit(RLIMIT_CPU, &limit);
  const rlim_t used = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + 2;
  limit.rlim_cur = seconds == RLIM_INFINITY ? limit.rlim_max : std::min(limit.rlim_max, used + seconds);
  setrlimit(RLIMIT_CPU, &limit);
}

Evaluate::Reply answer(const Evaluate& request) {
  const ParsedProgram program(request.test_case, request.options.device);
  allow_cpu_seconds(RLIM_INFINITY);  // From here on the step budget is the limit.
  return evaluate(program, request.test_case, request.options);
}

ListKernels::Reply answer(const ListKernels& request) {
  const ParsedProgram program(request.test_case, request.device);
  if (!program.valid()) return std::nullopt;
  return kernel_signatures(program);
}

ReadSyntax::Reply answer(const ReadSyntax& request) {
  const ParsedProgram program(request.test_case, request.device);
  if (!program.valid()) return std::nullopt;
  return syntax_tree(program);
}

Preprocess::Reply answer(const Preprocess& request) { return preprocess(request.test_case, request.device); }

Format::Reply answer(const Format& request) { return format_source(request.test_case.source); }

void serve(const ParentChannel& channel) {
  while (const auto message = channel.receive()) {
    const auto reply = [](const auto& request) {
      // Clang reads a megabyte of source in well under a second.
      allow_cpu_seconds(8 + request.test_case.source.size() / 250'000);
      return wire::encode(answer(request));
    };
    if (!channel.send(std::visit(reply, wire::decode<Request>(*message)))) return;
  }
}

}  // namespace
}  // namespace clobber::analysis

int main() {
  const clobber::ParentChannel channel;
  if (!channel.is_open()) {
    std::fputs("clobber-analyser is started by clobber; run 'clobber --help'\n", stderr);
    return 2;
  }
  constexpr rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
#ifndef __SANITIZE_ADDRESS__  // Its shadow memory alone is terabytes of data.
  constexpr rlimit memory{rlim_t{12} << 30, rlim_t{12} << 30};
  setrlimit(RLIMIT_DATA, &memory);
#endif
  // Clang and the lowering recurse as deep as the source nests.
  constexpr unsigned stack_size = 512U << 20;
  llvm::CrashRecoveryContext().RunSafelyOnThread([&] { clobber::analysis::serve(channel); }, stack_size);
  std::_Exit(0);
}
