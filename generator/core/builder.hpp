#pragma once

#include <deque>

#include "generator/core/state.hpp"

namespace clobber::gen {

class Builder;

/// What an expression must be.
struct Want {
  ElementType type;
  Uniformity most = Uniformity::Item;
  /// Levels of operators; 0 is a leaf.
  unsigned depth = 2;

  Want operand() const { return operand(type); }
  Want operand(ElementType of) const { return {of, most, depth == 0 ? 0 : depth - 1}; }
  bool integer() const { return !is_floating(type.scalar); }
  bool vector() const { return type.lanes > 1; }
};

/// A rule that does not apply says so before it writes anything. Weights are relative, with 10 as usual.
struct ExpressionRule {
  Feature feature;
  unsigned weight = 0;
  /// The result may have any type; the builder converts it.
  std::optional<Value> (*make)(Builder&, const Want&) = nullptr;
};
struct StatementRule {
  Feature feature;
  unsigned weight = 0;
  bool (*write)(Builder&) = nullptr;
};
struct Rules {
  std::vector<ExpressionRule> leaves;
  std::vector<ExpressionRule> operators;
  std::vector<StatementRule> statements;
};

/// The state of one program as it is written, and the choice of what to write next. The functions of
/// operations.hpp, places.hpp, inputs.hpp and flow.hpp keep the program well-defined; rules go through them.
class Builder {
 public:
  Builder(const GenerationRequest& request, uint64_t seed, Rules rules);

  Random random;
  FeatureSet features;
  const DeviceProfile& device;
  /// The OpenCL C version: 120, 200 or 300.
  unsigned language = 120;
  /// The program so far, without the functions that are being written.
  std::string program;
  std::deque<Record> records;
  Kernel kernel;
  /// The kernel, then the helpers that are being written for it.
  std::deque<Function> functions;
  /// Statements still to write.
  int budget = 0;
  /// How many subscripts enclose the expression that is being made.
  unsigned subscripts = 0;
  /// The literal operands so far.
  std::vector<Wide> numbers;

  Function& function() { return functions.back(); }
  Control& control() { return function().control; }
  bool divergent() { return control().divergent || function().thinned; }
  bool pure() { return function().role == Function::Role::Pure; }
  /// True where every work-item passes exactly once.
  bool at_top() { return functions.size() == 1 && control().nesting == 0 && !divergent(); }

  bool allows(Feature feature) const { return features.allows(feature); }
  bool allows(ElementType type) const;
  void use(ElementType type);
  /// If the feature is allowed, then with this chance it counts as used, and the caller must use it.
  bool take(Feature feature, unsigned percent = 100);

  /// One of the few types that this test favours, or now and then another.
  ElementType number_type();
  Scalar integer_scalar();
  unsigned lane_count();
  /// What every variable of this type holds, all through the test. It includes 0.
  Range stored_range(Scalar scalar) const { return stored_.at(static_cast<size_t>(scalar)); }
  /// "global const uint *".
  std::string pointer_type(const Type& to, Space space, Access access) const;

  /// A name that the program does not have yet.
  std::string name(std::string_view stem);
  void line(std::string_view pattern, Pieces pieces = {});
  /// Adds a line at program scope, before the functions that are being written.
  void define(std::string_view pattern, Pieces pieces = {}) { program += fill(pattern, pieces) + "\n"; }

  /// Never a constant.
  Value expression(const Want& want);
  /// At this test's usual depth.
  Value expression(ElementType type, Uniformity most = Uniformity::Item);
  void statement();
  /// Runs `write` with these values as most leaves. Nothing that it writes is computed again afterwards.
  void focus_on(std::vector<Value> values, const std::function<void()>& write);

 private:
  template <class Rule>
  std::vector<unsigned> weights(const std::vector<Rule>& rules) const;
  std::optional<Value> apply(const std::vector<ExpressionRule>& rules, const Want& want);
  ElementType any_type();

  Rules rules_;
  std::vector<ElementType> palette_;
  std::vector<Range> stored_;
  unsigned depth_ = 2;
  bool spell_private_ = false;
  unsigned names_ = 0;
};

}  // namespace clobber::gen
