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
  /// The private variables that no pointer reaches, a bit for each. Several variables may share a bit.
  uint64_t variables_read = 0;
  uint64_t variables_written = 0;

  Effects operator|(const Effects& other) const {
    return {reads || other.reads, writes || other.writes, gathers || other.gathers,
            variables_read | other.variables_read, variables_written | other.variables_written};
  }
  bool clashes_in_memory(const Effects& other) const {
    return (writes && (other.reads || other.writes)) || (reads && other.writes);
  }
  bool clashes_in_variables(const Effects& other) const {
    return ((variables_written & (other.variables_read | other.variables_written)) |
            (variables_read & other.variables_written)) != 0;
  }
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
  /// It, or a part of it, is the target of an assignment, `++` or `--`.
  bool is_assigned(const clang::VarDecl* variable) const { return assigned_.contains(variable); }
  bool initialises_itself(const clang::VarDecl* variable) const {
    return self_initialising_.contains(variable);
  }
  bool has_goto(const clang::FunctionDecl* function) const { return with_goto_.contains(function); }
  bool has_floats() const { return has_floats_; }
  /// Only if there is no `problem`.
  Effects effects(const clang::Stmt* statement);
  /// Of reading an lvalue that has already been evaluated.
  Effects reading(const clang::Expr* lvalue);

  /// The array that a subscript applies to directly, with no pointer between; else null.
  static const clang::Expr* subscripted_array(const clang::Expr* base);
  /// A compound or vector literal, or some of its lanes.
  static bool is_literal(const clang::Expr* expression);
  static bool is_builtin(const clang::FunctionDecl* function);

 private:
  enum class Visit : uint8_t { Open, Done };

  void scan(const clang::Stmt* statement, const clang::FunctionDecl* function,
            const clang::VarDecl* declared);
  void follow_calls(const clang::FunctionDecl* function, bool from_kernel);
  void note_extension(const clang::Expr* expression, std::string_view what);
  Effects writing(const clang::Expr* lvalue);

  const ParsedProgram& program_;
  Problem problem_;
  std::string nonstandard_;
  bool has_floats_ = false;
  std::vector<const clang::FunctionDecl*> kernels_;
  llvm::DenseSet<const clang::VarDecl*> escaping_;
  llvm::DenseSet<const clang::VarDecl*> indexed_;
  llvm::DenseSet<const clang::VarDecl*> assigned_;
  llvm::DenseMap<const clang::VarDecl*, unsigned> variable_numbers_;
  llvm::DenseSet<const clang::VarDecl*> self_initialising_;
  llvm::DenseSet<const clang::FunctionDecl*> with_goto_;
  llvm::DenseMap<const clang::FunctionDecl*, std::vector<const clang::CallExpr*>> calls_;
  llvm::DenseMap<const clang::FunctionDecl*, Visit> visits_;
  llvm::DenseMap<const clang::Stmt*, Effects> effects_;
};

}  // namespace clobber::lower
