#pragma once

// The state of one lowering. Its member functions are spread over this folder's files, by subject.

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

#include <deque>

#include "oracle/lower/emitter.hpp"
#include "oracle/lower/lower.hpp"
#include "oracle/lower/survey.hpp"
#include "oracle/machine/builtins.hpp"

namespace clang {
class ParentMap;
}

namespace clobber::lower {

using clang::Expr;
using clang::QualType;
using clang::Stmt;
using llvm::dyn_cast;
using llvm::isa;

/// Where an lvalue lives: in `registers`, or at `offset` bytes from `pointer`.
struct Place {
  QualType type;
  Value registers;
  Reg pointer = zero_register;
  uint32_t offset = 0;
  /// What the pointer itself must be aligned to.
  uint32_t alignment = 1;
  /// For a swizzle in memory: the lanes that it names.
  llvm::SmallVector<uint32_t, 4> lanes;
  /// For lanes in memory: the Op::Touch of the whole vector, which compilers read and write to change one.
  std::optional<Instruction> touch;
  static constexpr uint32_t no_lane = UINT32_MAX;

  bool in_registers() const { return !registers.empty(); }
  Place part(QualType part_type, uint64_t part_offset) const {
    return {part_type, {}, pointer, static_cast<uint32_t>(offset + part_offset), alignment};
  }
};

class Lowering {
 public:
  Lowering(const ParsedProgram& parsed, Survey& survey, const Options& options, Lowered& lowered);
  void lower_case(const Case& test_case);

 private:
  /// Thrown for a construct that the machine cannot model; its statement becomes a trap.
  struct Unmodelled {
    std::string what;
  };

  struct Function {
    const clang::FunctionDecl* declaration = nullptr;
    Label entry;
    Place result;
    /// Non-zero after a call that ran off the end; only for a function that can.
    std::optional<Reg> fell_off;
  };

  /// A statement that declares variables: a block or a `for`.
  struct Scope {
    const Stmt* statement = nullptr;
    std::vector<const clang::VarDecl*> variables;
    /// The pointers to its compound literals.
    std::vector<Reg> literals;
  };

  /// Where `break` or `continue` goes, and how many scopes are open there.
  struct Exit {
    Label label;
    size_t scopes = 0;
  };

  /// Gives instructions a site while it lives.
  class At {
   public:
    At(Lowering& lowering, clang::SourceLocation location)
        : code_(lowering.code_), outer_(std::exchange(code_.site, lowering.site(location))) {}
    ~At() { code_.site = outer_; }
    At(const At&) = delete;
    At& operator=(const At&) = delete;

   private:
    Emitter& code_;
    SiteId outer_;
  };

  // functions.cpp
  SiteId site(clang::SourceLocation location);
  Function& function(const clang::FunctionDecl* declaration);
  void lower_kernel(const clang::FunctionDecl* declaration);
  void lower_function(const Function& lowered);
  void lower_statics();
  void leave_function();
  Value call(const clang::CallExpr* expression, bool used);
  uint32_t open_loops();

  // caveats.cpp
  void note_caveat(std::string_view what);
  void check_pointer_cast(const clang::CastExpr* expression, const Value& pointer);
  void check_orders(const clang::CallExpr* expression);
  /// Clang's pragmas that permit more than the language does.
  void check_pragmas(const clang::Stmt* statement);
  void check_promises(const clang::FunctionDecl* callee, const std::vector<Value>& arguments);

  // statements.cpp
  void statement(const Stmt* lowered);
  void guarded(llvm::function_ref<void()> lower_part);
  void dispatch(const Stmt* lowered);
  void open_scope(const Stmt* owner);
  void close_scope();
  void end_lifetimes(size_t scopes_kept);
  Scope scope_of(const Stmt* owner);
  void if_statement(const clang::IfStmt* lowered);
  void loop(const Stmt* whole, const Expr* test, const Stmt* body, const Expr* step);
  void switch_statement(const clang::SwitchStmt* lowered);
  void goto_statement(const clang::GotoStmt* lowered);
  void return_statement(const clang::ReturnStmt* lowered);
  void jump_into(const Stmt* target);
  Label label_of(const Stmt* target);
  Value statement_expression(const clang::StmtExpr* expression);

  // variables.cpp
  ElementType element(QualType type) const;
  uint32_t bytes_in(QualType type) const;
  Place variable(const clang::VarDecl* declaration);
  Place in_memory(QualType type, std::string name, Space space, uint32_t alignment = 1);
  Place in_registers(QualType type);
  Place string_literal(const clang::StringLiteral* literal);
  void declare(const clang::VarDecl* declaration);
  void give_first_value(const clang::VarDecl* declaration, const Expr* initialiser);
  bool needs_address(const clang::VarDecl* declaration) const;
  Word blank(const clang::VarDecl* declaration);
  void undefine(const clang::VarDecl* declaration);
  void initialise(const Place& target, const Expr* initialiser);
  void initialise_array(const Place& target, const clang::ConstantArrayType* array,
                        const clang::InitListExpr* list);
  void initialise_record(const Place& target, const clang::RecordDecl* record,
                         const clang::InitListExpr* list);
  void zero(const Place& target);
  void fill(const Place& target, uint32_t size, Word byte);
  void forget_padding(const Place& target);

  // places.cpp
  Place place(const Expr* expression);
  Place pointed_to(Reg pointer, QualType type) const;
  Place field(const Place& record, const clang::FieldDecl* member) const;
  Place subscript(const clang::ArraySubscriptExpr* expression);
  Place swizzle(const Place& whole, const clang::ExtVectorElementExpr* expression);
  Place compound_literal(const clang::CompoundLiteralExpr* literal);
  Place spilled(QualType type, const Value& held);
  Reg address(const Place& of);
  Reg address_of(const Expr* lvalue);
  Reg decayed(const Expr* array);
  Reg displaced(Reg pointer, Reg count, int64_t element_size, bool accessed_at_once = false);
  Reg load(const Place& from, Scalar type, uint32_t offset);
  void store(const Place& to, Scalar type, uint32_t offset, Reg stored);
  Value read(const Place& from);
  Value write(const Place& to, const Value& written);

  // expressions.cpp
  Value value(const Expr* expression);
  Value evaluate(const Expr* expression, bool used);
  void discard(const Expr* expression);
  Value constant(const Expr* expression);
  std::vector<Value> operands(llvm::ArrayRef<const Expr*> expressions);
  /// Notes whether the expressions, and other code with the `rest` of the effects, may affect each other.
  void note_order(llvm::ArrayRef<const Expr*> expressions, Effects rest = {});
  void branch(const Expr* condition, bool when, Label target);
  Value conditional(const clang::AbstractConditionalOperator* expression);
  Value logical(const clang::BinaryOperator* expression);
  Value assignment(const clang::BinaryOperator* expression);
  Value increment(const clang::UnaryOperator* expression, bool used);
  Value unary(const clang::UnaryOperator* expression, bool used);
  Value binary(const clang::BinaryOperator* expression, bool used);
  Value list(const clang::InitListExpr* expression);
  void check_sequenced(const Expr* change);

  // arithmetic.cpp
  Value arithmetic(clang::BinaryOperatorKind kind, ElementType type, const Value& a, const Value& b);
  Value pointer_arithmetic(clang::BinaryOperatorKind kind, QualType pointer_type, Reg pointer,
                           QualType other_type, Reg other);
  Value negated(ElementType type, const Value& operand);
  Value converted(const Value& operand, const Conversion& wanted);
  Value converted(const Value& operand, QualType from, QualType to);
  Value reinterpreted(const Value& operand, QualType from, QualType to);
  Value cast(const clang::CastExpr* expression);
  void require_strict_floats();

  // builtin_calls.cpp
  Value builtin(const clang::CallExpr* expression, bool used);
  Overload overload_of(const clang::CallExpr* expression, bool used) const;
  Value clang_builtin(const clang::CallExpr* expression);
  Value print(const clang::CallExpr* expression, const Overload& overload);
  Value vector_access(const Overload& overload, const std::vector<Value>& arguments);
  std::optional<Value> lane_builtin(const clang::CallExpr* expression, Overload overload,
                                    std::vector<Value> arguments);

  // tracing.cpp
  void count(const Stmt* counted);
  void observe(const Expr* expression, const Value& observed);

  const ParsedProgram& parsed_;
  clang::ASTContext& context_;
  Survey& survey_;
  Options options_;
  Lowered& lowered_;
  Program& program_;
  Emitter code_;

  llvm::DenseMap<unsigned, SiteId> sites_;
  llvm::DenseMap<const clang::VarDecl*, Place> variables_;
  /// Both grow as code refers to more.
  std::deque<Function> functions_;
  std::deque<std::pair<Place, const Expr*>> statics_;
  llvm::DenseMap<const clang::FunctionDecl*, Function*> function_index_;
  bool in_statics_ = false;
  /// The operands of the present statement may change each other's variables, so a read takes a copy.
  bool copies_reads_ = false;
  /// The first operand of each `x ?: y`.
  llvm::DenseMap<const Expr*, Value> shared_operands_;
  std::map<SourceSpan, uint32_t> observed_;

  // Of the function being lowered.
  const Function* function_ = nullptr;
  const clang::ParentMap* parents_ = nullptr;
  std::vector<Scope> scopes_;
  std::vector<Exit> breaks_;
  std::vector<Exit> continues_;
  /// Counts of rounds, for the loops that may reach a barrier.
  std::vector<Reg> round_counters_;
  llvm::DenseMap<const Stmt*, Label> labels_;
  /// The labels that have been passed, each with the size that `Program::loop_counters` had there.
  llvm::DenseMap<const Stmt*, size_t> passed_labels_;
  std::vector<Reg> goto_counters_;
};

inline bool is_aggregate(QualType type) { return type->isRecordType() || type->isArrayType(); }

/// A private variable that lives as long as its block.
inline bool is_automatic(const clang::VarDecl* variable) {
  return variable->hasLocalStorage() && variable->getType().getAddressSpace() != clang::LangAS::opencl_local;
}

}  // namespace clobber::lower
