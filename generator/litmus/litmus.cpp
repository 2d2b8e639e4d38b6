#include "generator/litmus/litmus.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "corpus/text.hpp"
#include "generator/litmus/shapes.hpp"

namespace clobber::gen {
namespace {

/// A weak outcome is rare, and a launch costs little.
constexpr unsigned launches = 96;
constexpr unsigned instances_per_launch = 256;
constexpr unsigned stress_words = 4;
/// The object through which two work-items tell each other what they saw.
constexpr char tally = 't';

struct LitmusAccess {
  char object;
  std::optional<unsigned> seen;
  std::optional<unsigned> stored;
};
using Accesses = std::vector<LitmusAccess>;

Accesses parse_accesses(std::string_view text) {
  Accesses accesses;
  for (const std::string_view word : split_words(text)) {
    LitmusAccess& access = accesses.emplace_back(LitmusAccess{word[0]});
    for (size_t i = 1; i < word.size(); i += 2)
      (word[i] == '?' ? access.seen : access.stored) = word[i + 1] - '0';
  }
  return accesses;
}

bool reads(const Accesses& role) {
  return std::ranges::any_of(role, [](const LitmusAccess& access) { return access.seen.has_value(); });
}

class LitmusWriter {
 public:
  LitmusWriter(Builder& b, const LitmusShape& shape)
      : b_(b), shape_(shape), finals_(parse_accesses(shape.finals)) {
    for (const std::string_view role : split_words(shape.roles, "|")) roles_.push_back(parse_accesses(role));
    // The final values are known only once every work-item has reported.
    reporters_ = finals_.empty() ? std::ranges::count_if(roles_, reads) : roles_.size();
    choose_layout();
  }

  void write(const std::string& name, Case& test_case) {
    write_indices();
    write_objects();
    write_stress();
    line(1, "uint forbidden = 0;");
    for (size_t role = 0; role < roles_.size(); ++role) {
      line(1, "$if (role == $) {", {role == 0 ? "" : "} else ", role});
      write_role(roles_[role]);
    }
    line(1, "}");
    line(1, "$[get_global_id(0)] = forbidden;", {add_buffer("out", "uint", items(), false)});
    b_.define("// The litmus test $: no work-items may see $$$.",
              {shape_.name, shape_.roles, finals_.empty() ? "" : ", and then ", shape_.finals});
    b_.define("kernel void $($) {\n$}", {name, join(parameters_), body_});
    for (unsigned n = 1; n <= launches; ++n) {
      test_case.launches.push_back(
          {fill("$ run $", {name, n}), name, 1, {items(), 1, 1}, Size3{group_size_, 1, 1}, {}, arguments_});
    }
  }

 private:
  uint64_t items() const { return instances_per_launch * roles_.size(); }
  const char* scope() const { return device_scope_ ? "memory_scope_device" : "memory_scope_work_group"; }
  void line(unsigned depth, std::string_view pattern, Pieces pieces = {}) {
    body_ += std::string(2 * depth, ' ') + fill(pattern, pieces) + "\n";
  }

  void choose_layout() {
    Random& random = b_.random;
    const uint64_t most = std::min(b_.device.max_group_size, b_.device.max_item_sizes[0]);
    across_ = b_.take("litmus-across-groups", most < roles_.size() ? 100 : 70) || most < roles_.size();
    const uint64_t sharers = across_ ? 1 : roles_.size();
    lanes_ = std::bit_floor(std::clamp<uint64_t>(most / sharers, 1, random.pick({4U, 16U, 32U, 64U, 64U})));
    group_size_ = lanes_ * sharers;
    const bool local =
        !across_ && b_.allows("barriers") && b_.allows("local-memory") && b_.take("litmus-local");
    fences_ = (shape_.ordering == Ordering::ReleaseAcquire || shape_.ordering == Ordering::Sequential) &&
              b_.take("litmus-fences", 70);
    // Only a pair of fences with both flags orders one address space through the other.
    mixed_ = local && fences_ && shape_.ordering == Ordering::ReleaseAcquire && finals_.empty() &&
             random.chance(50);
    device_scope_ = across_ || (!local && random.chance(50));
    for (const Accesses& role : roles_) {
      for (const LitmusAccess& access : role)
        is_local_[access.object] = local && !(mixed_ && access.object == 'x');
    }
    if (reporters_ > 1) is_local_[tally] = local;
    if (local) {
      b_.features.use("barriers");
      b_.features.use("local-memory");
    }
    local_ = local;
  }

  /// Partners are neighbours or far apart, and may meet their instances in different orders.
  void write_indices() {
    Random& random = b_.random;
    const size_t roles = roles_.size();
    line(1, "uint lid = get_local_id(0), group = get_group_id(0);");
    const bool adjacent = random.chance(50);
    const uint64_t block = adjacent ? roles : across_ ? instances_per_launch / lanes_ : lanes_;
    const char* id = across_ ? "group" : "lid";
    const std::string role = fill("$ $ $", {id, adjacent ? "%" : "/", block});
    const std::string rest = fill("$ $ $", {id, adjacent ? "/" : "%", block});
    line(1, "uint role = $;", {role});
    const std::string lane = across_ ? "lid" : rest;
    if (random.chance(50)) {
      line(1, "uint lane = $;", {lane});
    } else {
      line(1, "uint lane = ($ ^ role * $) % $;", {lane, random.between(1, 63), lanes_});
    }
    line(1, "uint instance = $ * $ + lane;", {across_ ? rest : "group", lanes_});
  }

  std::string add_buffer(const std::string& name, const std::string& type, uint64_t count,
                         bool zeroed = true) {
    parameters_.push_back(fill("global $ *$", {type, name}));
    // An output that starts with no zeros shows a work-item that never ran.
    arguments_.push_back({.type = uint_type, .count = count, .input = Bytes(4 * count, zeroed ? 0 : 0xff)});
    return name;
  }

  void write_objects() {
    const unsigned stride = b_.random.pick({1U, 1U, 2U, 16U});
    for (const auto& [object, local] : is_local_) {
      const std::string name(1, object);
      if (local) {
        line(1, "local atomic_uint $s[$];", {name, lanes_});
        line(1, "local atomic_uint *$ = $s + lane;", {name, name});
        line(1, "if (role == 0) atomic_init($, 0);", {name});
      } else {
        line(1, "global atomic_uint *$ = $ + instance$;",
             {name, add_buffer(name + "s", "atomic_uint", instances_per_launch * stride),
              stride == 1 ? "" : fill(" * $", {stride})});
      }
    }
    if (local_) line(1, "barrier(CLK_LOCAL_MEM_FENCE);");
  }

  /// Traffic on a few words delays each work-item by a different amount.
  void write_stress() {
    if (!b_.take("litmus-stress")) return;
    line(1, "for (uint n = (instance + role * $) % $; n != 0; --n)",
         {b_.random.below(3), b_.random.between(2, 5)});
    line(2, "atomic_fetch_add_explicit($ + (lid + n) % $, n, memory_order_relaxed, memory_scope_device);",
         {add_buffer("stress", "atomic_uint", stress_words), stress_words});
  }

  std::string call(std::string_view function, const LitmusAccess& access, std::string_view order) const {
    return fill("atomic_$_explicit($, $memory_order_$, $)",
                {function, std::string(1, access.object), access.stored ? fill("$, ", {*access.stored}) : "",
                 order, scope()});
  }

  void write_fence(std::string_view order) {
    const bool both = mixed_ || b_.random.chance(20);
    line(2, "atomic_work_item_fence($, memory_order_$, $);",
         {both     ? "CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE"
          : local_ ? "CLK_LOCAL_MEM_FENCE"
                   : "CLK_GLOBAL_MEM_FENCE",
          order, scope()});
  }

  /// An access is relaxed unless the shape needs more, since a stronger order would hide faults.
  void write_role(const Accesses& role) {
    const bool pair = role.size() == 2;
    const bool synchronises = pair && shape_.ordering == Ordering::ReleaseAcquire;
    const bool acquires = synchronises && role[0].seen;
    const bool releases = synchronises && role[1].stored;
    // A release fence pairs with an acquire load as well, but seq_cst fences and accesses do not mix.
    const bool fenced = fences_ && pair && (!synchronises || mixed_ || !any_fence_ || b_.random.chance(60));
    any_fence_ |= fenced;
    std::vector<std::string> conditions;
    for (size_t i = 0; i < role.size(); ++i) {
      if (i == 1 && fenced)
        write_fence(!synchronises ? "seq_cst" : !releases ? "acquire" : acquires ? "acq_rel" : "release");
      const char* order = "relaxed";
      if (shape_.ordering >= Ordering::Sequential && !fences_) order = "seq_cst";
      if (!fenced && (i == 0 ? acquires : releases)) order = i == 0 ? "acquire" : "release";
      const LitmusAccess& access = role[i];
      if (access.seen) {
        line(2, "uint r$ = $;", {i, call(access.stored ? "exchange" : "load", access, order)});
        conditions.push_back(fill("r$ == $", {i, *access.seen}));
      } else {
        line(2, "$;", {call(b_.random.chance(15) ? "exchange" : "store", access, order)});
      }
    }
    if (!conditions.empty() || !finals_.empty()) write_verdict(conditions);
  }

  /// Of two reporters, the later one gives the verdict, and clears the objects whose values depend on the
  /// order.
  void write_verdict(const std::vector<std::string>& conditions) {
    if (reporters_ == 1) return line(2, "forbidden = $;", {join(conditions, " && ")});
    line(2, "uint own = $;", {conditions.empty() ? "2" : fill("$ ? 2 : 1", {join(conditions, " && ")})});
    line(2, "uint other = atomic_exchange_explicit(t, own, memory_order_$, $);",
         {finals_.empty() ? "relaxed" : "acq_rel", scope()});
    line(2, "if (other != 0) {");
    line(3, "forbidden = own == 2 && other == 2;");
    for (const LitmusAccess& last : finals_) {
      line(3, "forbidden &= $ == $;", {call("exchange", {last.object, {}, 0}, "relaxed"), *last.seen});
    }
    line(3, "$;", {call("store", {tally, {}, 0}, "relaxed")});
    line(2, "}");
  }

  Builder& b_;
  const LitmusShape& shape_;
  std::vector<Accesses> roles_;
  Accesses finals_;
  /// How many work-items of an instance know a part of the outcome: one or two.
  size_t reporters_ = 0;

  bool across_ = false;
  bool local_ = false;
  bool mixed_ = false;
  bool device_scope_ = false;
  bool fences_ = false;
  bool any_fence_ = false;
  /// The instances that a group takes part in.
  uint64_t lanes_ = 1;
  uint64_t group_size_ = 1;
  std::map<char, bool> is_local_;

  std::string body_;
  std::vector<std::string> parameters_;
  std::vector<Argument> arguments_;
};

/// One of each family that was asked for, or else any one.
std::vector<const LitmusShape*> choose_shapes(Builder& b) {
  std::vector<const LitmusShape*> allowed;
  for (const LitmusShape& shape : litmus_shapes) {
    if (b.allows(shape.family)) allowed.push_back(&shape);
  }
  b.random.shuffle(allowed);
  std::vector<const LitmusShape*> chosen;
  for (const LitmusShape* shape : allowed) {
    if (b.features.requested(shape->family) && !b.features.used(shape->family) && b.take(shape->family))
      chosen.push_back(shape);
  }
  if (chosen.empty() && !allowed.empty() && b.take(allowed[0]->family)) chosen.push_back(allowed[0]);
  return chosen;
}

}  // namespace

bool write_litmus_kernels(Builder& b, Case& test_case) {
  const std::vector<const LitmusShape*> shapes = choose_shapes(b);
  for (const LitmusShape* shape : shapes)
    LitmusWriter(b, *shape).write(shape == shapes.back() ? "k" : b.name("k"), test_case);
  if (!b.features.used("litmus-across-groups")) return !shapes.empty();
  // CPU drivers otherwise get one thread, and run one group at a time.
  for (const char* variable :
       {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", "CL_CONFIG_CPU_TBB_NUM_WORKERS", "LP_NUM_THREADS"})
    test_case.notes.emplace_back("env", fill("$=4", {variable}));
  return true;
}

}  // namespace clobber::gen
