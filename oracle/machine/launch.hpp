#pragma once

#include "corpus/kernel_signature.hpp"
#include "oracle/machine/scheduler.hpp"

namespace clobber::machine {

/// One of the ways in which a conforming device may run a case.
struct Variation {
  Schedule schedule;
  /// Where the case leaves the local size to the driver: as large as fits, and not 1.
  bool large_groups = false;
  /// If set, the run follows this log's plan and fills it in.
  AtomicLog* atomic_log = nullptr;
};

/// The sub-group size when no target has reported one.
constexpr uint32_t default_sub_group_size = 8;

/// Runs the case's launches, which must fit `kernels`, and returns what they leave. Throws Fault; the
/// machine's grid is then that of the faulting launch.
std::vector<ReferenceOutput> run_launches(Machine& machine, const Case& test_case,
                                          const std::vector<KernelSignature>& kernels,
                                          const EvaluationOptions& options, const Variation& variation);

}  // namespace clobber::machine
