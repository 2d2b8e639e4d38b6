#include "generator/core/builder.hpp"

#include <algorithm>

#include "generator/core/operations.hpp"

namespace clobber::gen {
namespace {

std::array<Feature, 2> features_of(ElementType type) {
  constexpr std::array<Feature, 11> scalars{"narrow-integers", "narrow-integers", "narrow-integers",
                                            "narrow-integers", Feature(),         Feature(),
                                            "long-integers",   "long-integers",   "half",
                                            "floating-point",  "double"};
  constexpr std::array<Feature, 5> widths{Feature(), "vectors", "vector3", "vectors", "wide-vectors"};
  return {scalars.at(static_cast<size_t>(type.scalar)), widths.at(std::min(type.lanes - 1, 4))};
}

/// Signed and floating variables mostly leave headroom, so that arithmetic on them needs no guard.
Range draw_stored_range(Scalar scalar, Random& random) {
  const auto signed_bits = [](unsigned bits) { return Range{-power_of_two(bits), power_of_two(bits) - 1}; };
  switch (scalar) {
    case Scalar::Int: return signed_bits(random.pick({10U, 14U, 20U, 29U, 31U, 31U}));
    case Scalar::Long: return signed_bits(random.pick({20U, 30U, 40U, 61U, 63U, 63U}));
    case Scalar::Half: return around_zero(31);
    case Scalar::Float: return around_zero(random.pick({127, 255, 2047}));
    case Scalar::Double: return around_zero(random.pick({255, 1023, 16383}));
    default: return full_range(scalar);
  }
}

template <class Rule>
void draw_weights(std::vector<Rule>& rules, Random& random) {
  for (Rule& rule : rules)
    rule.weight *= rule.feature.index == Feature().index ? 2 : random.pick({1U, 2U, 2U, 5U});
}

}  // namespace

Builder::Builder(const GenerationRequest& request, uint64_t seed, Rules rules)
    : random(seed), features(request, random), device(request.device), rules_(std::move(rules)) {
  draw_weights(rules_.leaves, random);
  draw_weights(rules_.operators, random);
  draw_weights(rules_.statements, random);
  for (size_t i = 0; i < names_of(Scalar{}).size(); ++i) {
    stored_.push_back(draw_stored_range(static_cast<Scalar>(i), random));
  }
  palette_.push_back(random.pick({uint_type, uint_type, int_type}));
  for (unsigned n = random.between(2, 4); n > 0; --n) palette_.push_back(any_type());
  depth_ = random.pick({1U, 2U, 2U, 3U});
  spell_private_ = random.chance(30);
}

bool Builder::allows(ElementType type) const {
  return std::ranges::all_of(features_of(type), [&](Feature feature) { return allows(feature); });
}

void Builder::use(ElementType type) {
  for (const Feature feature : features_of(type)) features.use(feature);
}

bool Builder::take(Feature feature, unsigned percent) {
  if (!allows(feature)) return false;
  const bool owed = features.requested(feature) && !features.used(feature);
  if (!random.chance(owed ? std::max(percent, 80U) : percent)) return false;
  features.use(feature);
  return true;
}

Scalar Builder::integer_scalar() {
  for (;;) {
    const auto scalar = static_cast<Scalar>(random.below(static_cast<unsigned>(Scalar::Half)));
    if (allows(ElementType{scalar})) return scalar;
  }
}

unsigned Builder::lane_count() {
  if (!allows("vectors")) return 1;
  for (;;) {
    const unsigned lanes = random.pick({2U, 2U, 3U, 3U, 3U, 4U, 4U, 8U, 8U, 16U});
    if (allows(with_lanes(uint_type, lanes))) return lanes;
  }
}

ElementType Builder::any_type() {
  ElementType type{integer_scalar()};
  if (allows("floating-point") && random.chance(45)) {
    type.scalar = random.pick({Scalar::Float, Scalar::Double, Scalar::Half});
    if (!allows(type)) type.scalar = Scalar::Float;
  }
  return random.chance(55) ? with_lanes(type, lane_count()) : type;
}

ElementType Builder::number_type() { return random.chance(85) ? random.pick_from(palette_) : any_type(); }

std::string Builder::pointer_type(const Type& to, Space space, Access access) const {
  const bool spelt = space != Space::Private || spell_private_;
  const bool constant = access == Access::Read && space != Space::Constant;
  return fill("$$$$ *", {spelt ? name_of(space) : "", spelt ? " " : "", constant ? "const " : "", to.name()});
}

std::string Builder::name(std::string_view stem) { return fill("$$", {stem, names_++}); }

void Builder::line(std::string_view pattern, Pieces pieces) {
  function().body += std::string(2 * (control().nesting + 1), ' ') + fill(pattern, pieces) + "\n";
}

/// A small kernel has room for few of the features that it may use, so those it lacks come first.
template <class Rule>
std::vector<unsigned> Builder::weights(const std::vector<Rule>& rules) const {
  std::vector<unsigned> result;
  for (const Rule& rule : rules) {
    const unsigned novelty = features.used(rule.feature) ? 1 : features.requested(rule.feature) ? 40 : 2;
    result.push_back(allows(rule.feature) ? rule.weight * novelty : 0);
  }
  return result;
}

std::optional<Value> Builder::apply(const std::vector<ExpressionRule>& rules, const Want& want) {
  std::vector<unsigned> untried = weights(rules);
  while (const auto index = random.weighted(untried)) {
    if (auto value = rules[*index].make(*this, want)) {
      features.use(rules[*index].feature);
      return value;
    }
    untried[*index] = 0;
  }
  return std::nullopt;
}

Value Builder::expression(const Want& want) {
  const unsigned claims = kernel.claims;
  const bool leaf = want.depth == 0 || random.chance(15);
  Value value = apply(leaf ? rules_.leaves : rules_.operators, want).value();
  use(value.type);
  if (!leaf && kernel.claims == claims) function().expressions.push_back(value);
  return convert(*this, value, want.type);
}

Value Builder::expression(ElementType type, Uniformity most) {
  return expression({type, most, random.between(1, depth_)});
}

void Builder::focus_on(std::vector<Value> values, const std::function<void()>& write) {
  const size_t expressions = function().expressions.size();
  std::swap(function().focus, values);
  write();
  function().focus = std::move(values);
  function().expressions.resize(expressions);
}

void Builder::statement() {
  --budget;
  std::vector<unsigned> untried = weights(rules_.statements);
  while (const auto index = random.weighted(untried)) {
    if (rules_.statements[*index].write(*this)) return features.use(rules_.statements[*index].feature);
    untried[*index] = 0;
  }
}

}  // namespace clobber::gen
