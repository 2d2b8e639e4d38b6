#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "oracle/evaluation.hpp"

namespace clang {
class ASTContext;
class CompilerInstance;
class DiagnosticConsumer;
class SourceLocation;
}  // namespace clang

namespace clobber {

/// A compiler that is set up to read the case as the device would, ready for `ExecuteAction` or
/// `BeginSourceFile`. Null if Clang refuses the build options. `test_case` and `diagnostics` must outlive it.
std::unique_ptr<clang::CompilerInstance> make_compiler(const Case& test_case, const DeviceProfile& device,
                                                       clang::DiagnosticConsumer& diagnostics);

/// What Clang said about a program.
struct Remarks {
  /// The first error; of kind None if there was none.
  Problem error;
  std::vector<std::string> warnings;
  /// Raw locations: from each change of a variable to another use of it that nothing puts before or after.
  std::multimap<unsigned, unsigned> unsequenced;
  /// See the members of Evaluation with these names.
  std::string nonstandard;
  std::string caveat;
};

/// A case's source after Clang's parser and semantic analysis. `test_case` must outlive it.
class ParsedProgram {
 public:
  ParsedProgram(const Case& test_case, const DeviceProfile& device);
  ~ParsedProgram();
  ParsedProgram(const ParsedProgram&) = delete;
  ParsedProgram& operator=(const ParsedProgram&) = delete;

  bool valid() const { return remarks_.error.kind == ProblemKind::None; }
  const Remarks& remarks() const { return remarks_; }
  /// Null only if the build options are bad. If the source is not valid, the tree is partial.
  clang::ASTContext* context() const;
  /// The file, line and text of a place; for code from a macro, those of the macro's use.
  Site site(clang::SourceLocation location) const;

 private:
  class Session;

  const Case& case_;
  Remarks remarks_;
  std::unique_ptr<Session> session_;
};

}  // namespace clobber
