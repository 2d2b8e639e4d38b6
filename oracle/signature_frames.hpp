#pragma once

// What a stack says about a failure's cause.

#include <string>
#include <vector>

#include "oracle/signature.hpp"

namespace clobber {

/// The frames that may name a cause, innermost first, with no repeats. Each is a short function name, or
/// `module+offset` in a stripped library. The machinery of aborting and the compiler's containers are left
/// out.
std::vector<std::string> meaningful_frames(const Stack& stack);

/// The innermost LLVM pass that is running; empty if there is none.
std::string running_pass(const Stack& stack);

/// The pass in which the run ended. LLVM's own dump names one that a stripped library does not.
std::string failing_pass(const RunResult& run);

/// A frame of the cycle that fills the stack, the same wherever in the cycle it ran out; empty if none
/// repeats.
std::string recursing_frame(const Stack& stack);

/// Whose code this is, going by the stack alone.
Culprit owner_of(const Stack& stack);

/// "Verify" with its class, from "bool pocl::ParallelRegion::Verify() const".
std::string short_function_name(std::string_view symbol);

}  // namespace clobber
