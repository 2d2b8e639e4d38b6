#pragma once

#include <optional>
#include <vector>

#include "corpus/kernel_signature.hpp"
#include "oracle/frontend/parse.hpp"

namespace clang {
class FunctionDecl;
class QualType;
}  // namespace clang

namespace clobber {

bool is_kernel(const clang::FunctionDecl& function);

/// The kernels of a valid program, in source order.
std::vector<KernelSignature> kernel_signatures(const ParsedProgram& program);

/// The type of a number or a vector; a `bool` is a uchar and an enum its integer type. Unset for all others.
std::optional<ElementType> element_type(const clang::ASTContext& context, clang::QualType type);

}  // namespace clobber
