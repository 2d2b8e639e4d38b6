#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <string>
#include <vector>

#include "oracle/frontend/parse.hpp"

namespace clang {
class CallExpr;
class Expr;
class FunctionDecl;
class Stmt;
class VarDecl;
}  // namespace clang

namespace clobber::lower {

/// What evaluating some code may do that other code could notice.
struct Effects {
  bool reads = false;
  bool writes = false;
  /// It may reach a barrier or another collective function.
  bool gathers = false;
};

/// Facts about a whole valid program, which the lowering needs before it starts.
class Survey {
 public:
  explicit Survey(const ParsedProgram& program);

  /// Recursion, or a call of a function that is not defined, in code that a kernel may reach.
  const Problem& problem() const { return problem_; }
  /// See Evaluation::nonstandard.
  const std::string& nonstandard() const { return nonstandard_; }
  const clang::FunctionDecl* kernel(const std::string& name) const;

  /// A pointer to the variable may be kept.
  bool escapes(const clang::VarDecl* variable) const { return escaping_.contains(variable); }
  /// It is a vector with a computed subscript, so it cannot live in registers.
  bool is_indexed(const clang::VarDecl* variable) const { return indexed_.contains(variable); }
  bool initialises_itself(const clang::VarDecl* variable) const {
    return self_initialising_.contains(variable);
  }
  bool has_goto(const clang::FunctionDecl* function) const { return with_goto_.contains(function); }
  /// Only if there is no `problem`.
  Effects effects(const clang::Stmt* statement);

  /// The array that a subscript applies to directly, with no pointer between; else null.
  static const clang::Expr* subscripted_array(const clang::Expr* base);
  static bool is_builtin(const clang::FunctionDecl* function);

 private:
  enum class Visit : uint8_t { Open, Done };

  void scan(const clang::Stmt* statement, const clang::FunctionDecl* function,
            const clang::VarDecl* declared);
  void follow_calls(const clang::FunctionDecl* function, bool from_kernel);
  bool is_shared(const clang::Expr* lvalue) const;

  const ParsedProgram& program_;
  Problem problem_;
  std::string nonstandard_;
  std::vector<const clang::FunctionDecl*> kernels_;
  llvm::DenseSet<const clang::VarDecl*> escaping_;
  llvm::DenseSet<const clang::VarDecl*> indexed_;
  llvm::DenseSet<const clang::VarDecl*> self_initialising_;
  llvm::DenseSet<const clang::FunctionDecl*> with_goto_;
  llvm::DenseMap<const clang::FunctionDecl*, std::vector<const clang::CallExpr*>> calls_;
  llvm::DenseMap<const clang::FunctionDecl*, Visit> visits_;
  llvm::DenseMap<const clang::Stmt*, Effects> effects_;
};

}  // namespace clobber::lower
