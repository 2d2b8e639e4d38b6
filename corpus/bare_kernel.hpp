#pragma once

// Launches for source that comes with none.

#include <string_view>

#include "corpus/kernel_signature.hpp"

namespace clobber {

/// Replaces the launch's arguments by ones made from the signature and the launch's sizes, marked `invented`.
void invent_arguments(Launch& launch, const KernelSignature& kernel);

/// Sets one argument from `NAME=VALUE`, `INDEX=VALUE` or `INDEX VALUE`. VALUE is what an `arg_in` line takes,
/// and may leave out what the signature says: "7" for a scalar, "[256]" or "[4] 1 2 3 4" for a pointer.
/// `kernel` may be null if the source does not compile. Returns false if the kernel has no such parameter.
/// Throws InputError.
bool set_argument(Launch& launch, const KernelSignature* kernel, std::string_view assignment);

}  // namespace clobber
