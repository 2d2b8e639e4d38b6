#include "tools/triage/constructs.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "corpus/text.hpp"

namespace clobber {
namespace {

/// Built-ins whose names start alike share an implementation, and so its bugs.
constexpr std::array<std::pair<std::string_view, std::string_view>, 16> families{{
    {"atom", "atomic"},
    {"sub_group_", "sub-group"},
    {"get_sub_group_", "sub-group"},
    {"get_num_sub_groups", "sub-group"},
    {"get_max_sub_group_size", "sub-group"},
    {"work_group_", "work-group-function"},
    {"async_work_group_", "async-copy"},
    {"wait_group_events", "async-copy"},
    {"read_image", "image-read"},
    {"write_image", "image-write"},
    {"vload_half", "half-storage"},
    {"vloada_half", "half-storage"},
    {"vstore_half", "half-storage"},
    {"vstorea_half", "half-storage"},
    {"vload", "vload-vstore"},
    {"vstore", "vload-vstore"},
}};

bool is_loop(const Node& node) {
  return node.kind == NodeKind::For || node.kind == NodeKind::While || node.kind == NodeKind::Do;
}

bool is_barrier(const Node& node) {
  return node.kind == NodeKind::Call && (node.text == "barrier" || node.text == "work_group_barrier");
}

bool has_word(std::string_view text, std::string_view word) {
  return std::ranges::any_of(split_words(text, " \t\r\n*()[]{},;=#"), [&](std::string_view found) {
    return found == word || (found.starts_with("__") && found.substr(2) == word);
  });
}

class Finder {
 public:
  Finder(const Case& test_case, const SyntaxTree& tree) : case_(test_case), nodes_(tree.nodes) {
    for (const Node& node : nodes_) {
      if (is_barrier(node)) barriers_.push_back(node.span.begin);
      branches_ |= is_loop(node) || node.kind == NodeKind::If || node.kind == NodeKind::Switch ||
                   node.kind == NodeKind::Conditional;
    }
  }

  Constructs find() {
    for (const Node& node : nodes_) {
      if (node.is_expression()) {
        note_expression(node);
        note_type(node);
      } else if (node.is_statement()) {
        note_statement(node);
      } else {
        note_declaration(node);
      }
    }
    note_setting();
    add("overwritten-load", has_overwritten_load());
    return {found_.begin(), found_.end()};
  }

 private:
  void add(std::string_view name, bool present = true) {
    if (present) found_.emplace(name);
  }
  const Node* parent(const Node& node) const { return node.parent ? &nodes_[*node.parent] : nullptr; }
  const Node& root(const Node& node) const {
    const Node* top = &node;
    while (top->parent) top = parent(*top);
    return *top;
  }
  const Node* child(const Node& node, Role role) const {
    const auto found = std::ranges::find(node.children, role, [&](NodeId id) { return nodes_[id].role; });
    return found == node.children.end() ? nullptr : &nodes_[*found];
  }

  /// Whether a variable is declared with this qualifier, which its `type` leaves out.
  bool is_declared(const Node& variable, std::string_view qualifier) const {
    const uint32_t begin = variable.parent ? parent(variable)->span.begin : variable.span.begin;
    const uint32_t end = std::max(begin, variable.name_span.begin);
    return has_word(std::string_view(case_.source).substr(begin, end - begin), qualifier);
  }

  void note_statement(const Node& node) {
    if (is_loop(node)) {
      const Node* condition = child(node, Role::Condition);
      add("loop");
      add("endless-loop", !condition || (condition->kind == NodeKind::Literal && condition->text != "0" &&
                                         condition->text != "false"));
      for (const Node* outer = parent(node); outer; outer = parent(*outer))
        add("nested-loop", is_loop(*outer));
    }
    add("branch", node.kind == NodeKind::If);
    add("switch", node.kind == NodeKind::Switch);
    add("goto", node.kind == NodeKind::Goto);
    add("loop-exit", node.kind == NodeKind::Break || node.kind == NodeKind::Continue);
    add("early-return", node.kind == NodeKind::Return && parent(*parent(node)) != &root(node));
  }

  void note_declaration(const Node& node) {
    if (node.kind == NodeKind::Attribute) {
      if (node.text.find("kernel") == std::string::npos) add("attribute:" + node.text);
    } else if (node.kind == NodeKind::Function) {
      add("helper", !node.is_kernel);
      add("struct-return", node.type_class == TypeClass::Record);
    } else if (node.kind == NodeKind::Record) {
      add(has_word(std::string_view(case_.source).substr(node.span.begin, 6), "union") ? "union" : "struct");
    } else if (node.kind == NodeKind::Field) {
      add("nested-aggregate", node.type_class == TypeClass::Record || node.type_class == TypeClass::Array);
    } else if (node.kind == NodeKind::Parameter) {
      add(parent(node)->is_kernel ? "struct-argument" : "struct-by-value",
          node.type_class == TypeClass::Record);
      add("3-vector", node.type.ends_with("3 *"));
      add("local-memory", has_word(node.type, "local"));
      add("constant-memory", has_word(node.type, "constant"));
    } else if (node.kind == NodeKind::Variable) {
      note_variable(node);
    }
  }

  void note_variable(const Node& node) {
    add("pointer", node.type_class == TypeClass::Pointer);
    const bool holds_addresses = node.type.find('*') != std::string::npos;
    add("pointer-table", node.type_class == TypeClass::Array && holds_addresses);
    add("address-constant",
        holds_addresses && root(node).kind != NodeKind::Function && !node.children.empty());
    if (is_declared(node, "local")) {
      add("local-memory");
    } else if (is_declared(node, "constant")) {
      add("constant-memory");
    } else if (root(node).kind != NodeKind::Function) {
      add("program-variable");
    } else {
      add("private-array", node.type_class == TypeClass::Array);
    }
  }

  void note_expression(const Node& node) {
    const std::string& text = node.text;
    switch (node.kind) {
      case NodeKind::Call: return note_call(node);
      case NodeKind::Name: return note_use(node);
      case NodeKind::Swizzle: return add(node.is_written ? "swizzle-store" : "swizzle");
      case NodeKind::Conditional: return add("branch");
      case NodeKind::InitList: return add("initialiser");
      case NodeKind::Cast: return add("pointer-cast", node.type_class == TypeClass::Pointer);
      case NodeKind::Unary: return add("pointer", text == "&");
      case NodeKind::Binary:
      case NodeKind::Assignment:
        add("branch", text == "&&" || text == "||");
        add("division", text.starts_with('/') || text.starts_with('%'));
        add("shift", text.starts_with("<<") || text.starts_with(">>"));
        return add("struct-copy", node.type_class == TypeClass::Record);
      default: return;
    }
  }

  void note_type(const Node& node) {
    if (!node.element) return;
    add("vector", node.element->lanes > 1);
    add("3-vector", node.element->lanes == 3);
    add("floating-point", is_floating(node.element->scalar));
    add("half", node.element->scalar == Scalar::Half);
    add("double", node.element->scalar == Scalar::Double);
    add("narrow-integer", node.element->scalar <= Scalar::UShort);
  }

  void note_use(const Node& name) {
    constexpr std::string_view order = "memory_order_";
    if (name.text.starts_with(order)) add("order:" + name.text.substr(order.size()));
    if (!name.referent) return;
    const Node& variable = nodes_[*name.referent];
    add("struct-argument-changed", name.is_written && variable.kind == NodeKind::Parameter &&
                                       variable.type_class == TypeClass::Record && root(variable).is_kernel);
    if (name.is_written || variable.kind != NodeKind::Variable || &root(variable) != &root(name)) return;
    const auto next = std::ranges::upper_bound(barriers_, variable.span.begin);
    if (next == barriers_.end() || *next > name.span.begin || is_declared(variable, "local")) return;
    const bool aggregate =
        variable.type_class == TypeClass::Array || variable.type_class == TypeClass::Record;
    add("value-across-barrier");
    add("aggregate-across-barrier", aggregate);
    add("load-across-barrier",
        !aggregate && !variable.children.empty() && is_local_load(nodes_[variable.children.back()]));
  }

  bool is_local_load(const Node& node) const {
    if (node.kind == NodeKind::Name && node.referent) {
      const Node& base = nodes_[*node.referent];
      return has_word(base.type, "local") || (base.kind == NodeKind::Variable && is_declared(base, "local"));
    }
    return std::ranges::any_of(node.children, [&](NodeId id) { return is_local_load(nodes_[id]); });
  }

  /// The array or pointer whose element this is, unless that is in private memory.
  std::optional<NodeId> memory_of(const Node& node) const {
    if (node.kind != NodeKind::Subscript && (node.kind != NodeKind::Unary || node.text != "*")) return {};
    const Node& base = nodes_[node.children.front()];
    if (base.kind != NodeKind::Name || !base.referent) return memory_of(base);
    const Node& declared = nodes_[*base.referent];
    return declared.kind == NodeKind::Parameter || is_declared(declared, "local") ? base.referent
                                                                                  : std::nullopt;
  }

  /// The variable, or the struct or array, that an expression's value is put in.
  std::optional<NodeId> holder_of(const Node& value) const {
    const Node* above = parent(value);
    if (!above || above->is_statement()) return {};
    if (above->kind == NodeKind::Variable) return value.parent;
    return above->kind == NodeKind::Assignment ? nodes_[above->children.front()].referent : holder_of(*above);
  }

  /// Whether a variable keeps, past a barrier or a loop, what was in memory that is written meanwhile. A
  /// compiler that loads it again instead gets another value.
  bool has_overwritten_load() const {
    std::map<NodeId, uint32_t> last_write;
    std::map<NodeId, uint32_t> last_read;
    std::vector<uint32_t> hurdles;
    for (const Node& node : nodes_) {
      if (const auto memory = memory_of(node); memory && node.is_written)
        last_write[*memory] = node.span.begin;
      if (node.kind == NodeKind::Name && node.referent && !node.is_written)
        last_read[*node.referent] = node.span.begin;
      if (is_barrier(node) || is_loop(node)) hurdles.push_back(node.span.begin);
    }
    return std::ranges::any_of(nodes_, [&](const Node& load) {
      const auto memory = load.is_written ? std::nullopt : memory_of(load);
      const auto holder = memory ? holder_of(load) : std::nullopt;
      const auto hurdle = std::ranges::upper_bound(hurdles, load.span.begin);
      return holder && hurdle != hurdles.end() && last_write[*memory] > load.span.begin &&
             last_read[*holder] > *hurdle;
    });
  }

  bool is_constant(const Node& node) const {
    return node.kind != NodeKind::Name && !(node.kind == NodeKind::Call && node.text.starts_with("get_")) &&
           std::ranges::all_of(node.children, [&](NodeId id) { return is_constant(nodes_[id]); });
  }

  void note_call(const Node& call) {
    const std::string_view name = call.text;
    if (call.referent) return;
    if (is_barrier(call)) return note_barrier(call);
    const auto* family =
        std::ranges::find_if(families, [&](const auto& f) { return name.starts_with(f.first); });
    if (family != families.end()) {
      add(family->second);
    } else if (name.starts_with("convert_")) {
      add("conversion");
      add("saturating-conversion", name.find("_sat") != std::string_view::npos);
      add("rounding-conversion", name.find("_rt") != std::string_view::npos);
    } else if (name.starts_with("as_")) {
      add("reinterpretation");
    } else if (name == "get_global_id" || name == "get_local_id" || name.ends_with("_linear_id")) {
      add("work-item-id");
    } else if (branches_ && call.element && !name.starts_with("get_") && name != "printf" &&
               is_constant(call)) {
      // The reducer could not put its value in its place, so it is the call that is needed, whichever it is.
      add("constant-call");
    } else if (name == "any" || name == "all") {
      add("sign-test");
    } else {
      add((name.starts_with("get_") ? "query:" : "call:") + call.text);
    }
    if (name.starts_with("get_") && call.children.size() == 1) {
      const Node& dimension = nodes_[call.children.front()];
      const auto digits = std::string_view(dimension.text).substr(0, dimension.text.find_first_of("uUlL"));
      add("odd-dimension", dimension.kind != NodeKind::Literal || parse_unsigned(digits).value_or(3) > 2);
    }
  }

  void note_barrier(const Node& call) {
    add("barrier");
    add("barrier-in-helper", !root(call).is_kernel);
    for (const Node* outer = parent(call); outer; outer = parent(*outer)) {
      add("barrier-in-loop", is_loop(*outer));
      add("barrier-in-branch", outer->kind == NodeKind::If || outer->kind == NodeKind::Switch);
    }
  }

  /// What lies outside the tree: qualifiers, pragmas, options and the launches.
  void note_setting() {
    add("volatile", has_word(case_.source, "volatile"));
    add("unroll", has_word(case_.source, "unroll"));
    for (const std::string_view option : split_words(case_.build_options)) {
      add("option:" + std::string(option),
          option == "-g" || (option.starts_with("-cl-") && !option.starts_with("-cl-std")));
    }
    for (const Launch& launch : case_.launches) {
      add("several-dimensions", launch.dimensions > 1);
      add("global-offset", launch.offset != Size3{});
      add("several-work-items", volume(launch.global) > 1);
      add("large-group", launch.local && volume(*launch.local) > 256);
    }
    add("several-launches", case_.launches.size() > 1);
  }

  const Case& case_;

  const std::vector<Node>& nodes_;
  /// Their offsets, rising.
  std::vector<uint32_t> barriers_;
  bool branches_ = false;
  std::set<std::string, std::less<>> found_;
};

}  // namespace

Constructs find_constructs(const Case& test_case, const SyntaxTree& tree) {
  return Finder(test_case, tree).find();
}

Constructs find_constructs(const Case& test_case, Analyser& analyser, const DeviceProfile& device) {
  const auto tree = analyser.syntax(test_case, device);
  return tree ? find_constructs(test_case, *tree) : Constructs{};
}

}  // namespace clobber
