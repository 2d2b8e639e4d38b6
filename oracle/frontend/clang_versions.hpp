#pragma once

// All that differs between the releases of Clang that Clobber builds with. The functions are templates so
// that this file needs none of Clang's large headers.

#include <clang/Basic/Version.h>

#include <cstdint>

namespace clang {
class DeviceKernelAttr;
class OpenCLKernelAttr;
}  // namespace clang

namespace clobber::clang_versions {

#if CLANG_VERSION_MAJOR >= 21
using KernelAttribute = clang::DeviceKernelAttr;
#else
using KernelAttribute = clang::OpenCLKernelAttr;
#endif

/// The value of one argument of `reqd_work_group_size`.
uint64_t dimension(auto argument, [[maybe_unused]] const auto& context) {
#if CLANG_VERSION_MAJOR >= 21
  return argument->EvaluateKnownConstInt(context).getZExtValue();
#else
  return argument;
#endif
}

/// The type that a struct, union or enum declares.
auto tag_type(const auto& context, const auto& tag) {
#if CLANG_VERSION_MAJOR >= 22
  return context.getCanonicalTagType(&tag);
#else
  return context.getTagDeclType(&tag);
#endif
}

/// True if the diagnostic says that the source uses one of Clang's extensions to the language.
bool is_about_extension(const auto& diagnostic) {
  const auto& table = *diagnostic.getDiags()->getDiagnosticIDs();
#if CLANG_VERSION_MAJOR >= 20
  return table.isExtensionDiag(diagnostic.getID());
#else
  return table.isBuiltinExtensionDiag(diagnostic.getID());
#endif
}

/// Gives the compiler a new diagnostics engine, which follows its present options.
void report_to(auto& consumer, auto& compiler) {
#if CLANG_VERSION_MAJOR >= 22
  if (!compiler.hasVirtualFileSystem()) compiler.createVirtualFileSystem();
  compiler.createDiagnostics(&consumer, false);
#elif CLANG_VERSION_MAJOR >= 20
  compiler.createDiagnostics(*llvm::vfs::getRealFileSystem(), &consumer, false);
#else
  compiler.createDiagnostics(&consumer, false);
#endif
}

}  // namespace clobber::clang_versions
