#include "generator/features/rules.hpp"

namespace clobber::gen {
namespace {

/// The types that every collective takes.
ElementType collective_type(Builder& b) {
  const Scalar scalar = b.number_type().scalar;
  return {scalar < Scalar::Int || scalar == Scalar::Half ? Scalar::UInt : scalar};
}

/// Reductions, scans, votes and broadcasts over `scope`, "work_group" or "sub_group". `leader` names one of
/// its work-items; `shared` is the uniformity of a result that all of them get.
Value collective(Builder& b, std::string_view scope, const std::string& leader, Uniformity shared) {
  const ElementType type = collective_type(b);
  const unsigned form = b.random.below(8);
  if (form == 0) {
    return {fill("$_$(@) != 0", {scope, b.random.pick({"any", "all"}), condition(b, Uniformity::Item)}),
            int_type, up_to(1), shared, Binding::Infix};
  }
  Value value = b.expression(type);
  if (form < 3) return {fill("$_broadcast(@, $)", {scope, value, leader}), type, value.range, shared};

  const bool sums = b.random.chance(55);
  const unsigned size = b.kernel.shape.group_size();
  if (sums && !is_unsigned(type.scalar))
    value = fit(b, value, around_zero(power_of_two(bit_width(full_range(type.scalar).high / size) - 1) - 1));
  // An exclusive scan starts from the operation's identity, which for floating point is an infinity.
  const bool exclusive = form == 7 && (sums || !is_floating(type.scalar));
  const Range range = sums        ? wrapped(value.range * up_to(size), type.scalar)
                      : exclusive ? full_range(type.scalar)
                                  : value.range;
  const char* kind = form < 5 ? "reduce" : exclusive ? "scan_exclusive" : "scan_inclusive";
  return {fill("$_$_$(@)", {scope, kind, sums ? "add" : b.random.pick({"min", "max"}), value}), type, range,
          form < 5 ? shared : Uniformity::Item};
}

bool work_group_function(Builder& b) {
  if (!can_synchronise(b)) return false;
  std::vector<std::string> leader(b.kernel.shape.dimensions);
  for (size_t d = 0; d < leader.size(); ++d)
    leader[d] = fill("$", {b.random.below(b.kernel.shape.local.at(d))});
  note_synchronisation(b);
  declare_value(b, collective(b, "work_group", join(leader), Uniformity::Group));
  return true;
}

/// Under OpenCL C 2.0 they would be an extension's, which is not what the feature needs.
bool has_sub_groups(Builder& b) { return b.language >= 300 && b.kernel.shape.dimensions == 1; }

bool sub_group_function(Builder& b) {
  if (!has_sub_groups(b) || !can_synchronise(b)) return false;
  note_synchronisation(b);
  if (b.random.chance(15)) {
    b.line("sub_group_barrier(CLK_LOCAL_MEM_FENCE);");
  } else {
    declare_value(
        b, collective(b, "sub_group", b.random.pick({"0u", "get_sub_group_size() - 1"}), Uniformity::Item));
  }
  return true;
}

std::optional<Value> sub_group_query(Builder& b, const Want& want) {
  if (!has_sub_groups(b) || want.most != Uniformity::Item) return std::nullopt;
  const char* query = b.random.pick(
      {"get_sub_group_local_id()", "get_sub_group_id()", "get_sub_group_size()", "get_num_sub_groups()"});
  return Value{query, uint_type, up_to(b.kernel.shape.group_size())};
}

}  // namespace

void add_collectives(Rules& rules) {
  rules.statements.insert(rules.statements.end(), {{"work-group-functions", 12, work_group_function},
                                                   {"sub-groups", 12, sub_group_function}});
  rules.leaves.push_back({"sub-groups", 2, sub_group_query});
}

}  // namespace clobber::gen
