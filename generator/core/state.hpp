#pragma once

#include <optional>

#include "corpus/case.hpp"
#include "generator/core/features.hpp"
#include "generator/core/phase.hpp"
#include "generator/core/types.hpp"
#include "generator/core/value.hpp"

namespace clobber::gen {

enum class Access : uint8_t { Read, Write };

/// An initialised object, or part of one, that the text can name.
struct Place {
  std::string text;
  Type type;
  Space space = Space::Private;
  Access access = Access::Write;
  /// For a writable place, also a promise that every store keeps.
  Uniformity uniformity = Uniformity::Item;
  /// Only for read-only places. Otherwise each number lies in `Builder::stored_range`.
  std::optional<Range> range;
  std::vector<Claim> claims;
  Binding binding = Binding::Postfix;
  /// False if a plain pointer to it would be wrong: it is packed, volatile or no object at all.
  bool addressable = true;
  /// True if it holds a value that nothing has read yet.
  bool unread = false;
  /// True if this scope declared the object, and so must carry its value to the output.
  bool owned = false;
};

/// Something of the kernel's that a helper gets as a parameter of the same name, if its text mentions it.
struct Resource {
  std::string name;
  /// As a parameter.
  std::string declaration;
  /// How the kernel's body defines it; empty for a parameter of the kernel.
  std::string definition;
  /// Makes a parameter's argument, anew for each launch.
  std::function<Argument()> argument;
};

/// An array with a slot for each work-item of a group.
struct SharedArray {
  std::string name;
  /// A pointer to the group's first slot.
  std::string base;
  Type slot;
  Space space = Space::Local;
};

struct Helper {
  std::string name;
  /// A parameter by value has `pointer` false, and its place says what the helper assumes of it.
  struct Parameter {
    Place place;
    bool pointer = false;
  };
  std::vector<Parameter> parameters;
  /// The names of the resources that follow the parameters.
  std::vector<std::string> resources;
  std::optional<Type> result;
  /// True if it has no side effects, so that a call may stand inside an expression.
  bool pure = false;
  /// True if all of a group's work-items must call it together.
  bool collective = false;
  unsigned barriers = 0;
  unsigned nested_barriers = 0;
  /// The most times that one call runs a statement.
  uint64_t repeats = 1;
  /// The modes that it assumes of the shared arrays it uses, and those it leaves.
  std::vector<Claim> entry;
  std::vector<Claim> exit;
};

/// The largest launch of a kernel. Its launches share `local`, since some drivers compile for each.
struct Shape {
  unsigned dimensions = 1;
  Size3 local{1, 1, 1};
  Size3 groups{1, 1, 1};
  Size3 offset{0, 0, 0};

  unsigned group_size() const { return static_cast<unsigned>(volume(local)); }
  unsigned items() const { return static_cast<unsigned>(volume(local) * volume(groups)); }
};

struct Kernel {
  Shape shape;
  /// Operands that number the work-item in its group and in the launch, and the group, from 0. Their type
  /// may be any that holds them, size_t included.
  std::string local_index;
  std::string global_index;
  std::string group_index;
  std::vector<Resource> resources;
  /// What its helpers can see too.
  std::vector<Place> places;
  std::vector<SharedArray> shared;
  Phase phase;
  std::vector<Helper> helpers;
  /// Inputs whose small range the compiler cannot know.
  std::vector<Place> secrets;
  uint64_t local_bytes = 0;
  unsigned constant_arguments = 0;
  unsigned images = 0;
  /// Counts accesses to shared arrays.
  unsigned claims = 0;
};

/// Where a jump may go.
struct Target {
  enum class Kind : uint8_t { Break, Continue, Label };
  Kind kind = Kind::Break;
  std::string statement;
  /// True if work-items may take the jump one by one.
  bool divergent = false;
  /// For a jump forward, what holds on the paths that took it. For Continue, what must hold.
  Phase phase;
};

/// What is known about how control reaches the current point.
struct Control {
  /// True if only some of a group's work-items may be here.
  bool divergent = false;
  bool dead = false;
  /// True inside a loop that the group goes round together.
  bool in_group_loop = false;
  unsigned nesting = 0;
  /// Grows with each branch on the way here: by 2 where it halves the launches that get through.
  unsigned rarity = 0;
  /// The most times that one work-item gets here in one call.
  uint64_t repeats = 1;
  /// The features that a barrier here would use.
  std::vector<Feature> barrier_features;
};

struct Function {
  enum class Role : uint8_t { Kernel, Procedure, Pure };
  Role role = Role::Kernel;
  std::string body;
  /// In scope, oldest first.
  std::vector<Place> places;
  /// Expressions that are still valid here.
  std::vector<Value> expressions;
  /// If there are any, most leaves are one of these.
  std::vector<Value> focus;
  /// A uint of the work-item's own, which gathers whatever must reach the output.
  Place sink;
  /// Writes the statements that pass the sink on, and gives the `return` that follows them.
  std::function<std::string()> hand_over;
  Control control;
  std::vector<Target> targets;
  /// True once some of a group's work-items may have returned.
  bool thinned = false;
  /// What holds on the paths that have returned.
  Phase returned;
  unsigned barriers = 0;
  /// Those in branches and loops.
  unsigned nested_barriers = 0;
  /// The most that `control.repeats` may be, and has been.
  uint64_t repeat_limit = 1;
  uint64_t most_repeats = 1;
};

}  // namespace clobber::gen
