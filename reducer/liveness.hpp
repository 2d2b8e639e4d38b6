#pragma once

#include <span>
#include <vector>

#include "reducer/specimen.hpp"

namespace clobber {

/// Which statements and declarations the launched kernels' effects depend on. It ignores the order of
/// statements: a variable that is needed needs every assignment to it.
class Liveness {
 public:
  explicit Liveness(const Specimen& specimen);

  /// The outermost statements and declarations that nothing needs.
  std::vector<NodeId> dead() const;
  /// Those that would join them without these tokens, which are sorted. Costs time in proportion to `size()`.
  std::vector<NodeId> orphans(std::span<const TokenRange> removed) const;
  size_t size() const { return size_; }

 private:
  /// A reason to keep `unit`, which holds while the token that gives it is there.
  struct Need {
    uint32_t unit = 0;
    std::optional<uint32_t> token;
  };
  /// A statement or declaration that stays or goes as a whole, apart from the units inside it.
  struct Unit {
    NodeId node = 0;
    std::optional<uint32_t> parent;
    std::vector<Need> needs;
  };

  void find_units();
  void link_types();
  void link(const Node& node);
  void link_effect(const Node& node);
  void add_need(const Node& from, const Node& to, std::optional<uint32_t> token);
  bool has_effect(const Node& node);
  std::vector<uint8_t> mark(std::span<const TokenRange> removed) const;

  const Specimen& specimen_;
  std::vector<Unit> units_;
  std::vector<uint32_t> unit_of_;
  std::vector<Need> roots_;
  /// For each function, by node, once known.
  std::vector<std::optional<bool>> impure_;
  std::vector<uint8_t> live_;
  size_t size_ = 0;
};

/// What an assignment, `++` or `--` writes to; null for any other node.
const Node* written_operand(const Specimen& specimen, const Node& node);

/// The private or local variable, or the parameter, that holds an lvalue; null if it lies behind a pointer
/// or at program scope.
const Node* holding_variable(const Specimen& specimen, const Node& lvalue);

}  // namespace clobber
