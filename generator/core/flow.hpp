#pragma once

#include "generator/core/builder.hpp"

/// Branches, loops, jumps and barriers, with their effect on uniformity and on the phase.
namespace clobber::gen {

using Writer = std::function<void()>;

/// True if there is room for another branch or loop.
bool can_nest(Builder& b);
/// From 1 to `most` random statements.
void statements(Builder& b, unsigned most);
/// Group if a branch here is to be taken by whole groups, which it can be only where control is uniform.
Uniformity branch_uniformity(Builder& b);
/// A scalar that is true about as often as not.
Value condition(Builder& b, Uniformity most);
/// A scalar that is never true, though the compiler cannot know.
Value never(Builder& b);

/// Writes the inside of a pair of braces, as a scope. With Item, work-items may enter it one by one.
void nested(Builder& b, Uniformity entry, Feature barrier_feature, const Writer& body);
/// Writes `if`, and `else` if `otherwise` is set.
void branch(Builder& b, const Value& test, const Writer& then, const Writer& otherwise = {});

struct Loop {
  /// With Item, work-items may leave it one by one.
  Uniformity uniformity = Uniformity::Item;
  uint64_t rounds = 1;
  /// False for a loop of gotos.
  bool structured = true;
};
/// How many rounds a loop here can afford; at least 1.
unsigned affordable_rounds(Builder& b, unsigned wanted);
/// Writes the inside of a loop's braces. Whatever the loop's header reads must have been made already.
void loop_body(Builder& b, const Loop& loop, const Writer& body);

/// The indices of the targets that a jump from here can name.
std::vector<size_t> visible_targets(Builder& b);
void jump(Builder& b, size_t target);
/// Passes on the function's result, and returns.
void leave(Builder& b);

/// True if the whole group is here, and the test allows `count` more barriers in a place like this.
bool can_synchronise(Builder& b, unsigned count = 1);
/// Records that the next statement has `count` points that the whole group must reach.
void note_synchronisation(Builder& b, unsigned count = 1);
/// Writes a barrier, which covers at least `space` if that is given.
void barrier(Builder& b, std::optional<Space> space = {});
/// Writes a barrier, and mostly passes a value through a shared array, so that the barrier is needed.
void meet(Builder& b);
/// Puts a shared array into a mode, after a barrier if it needs one. The caller knows that one is possible.
void acquire(Builder& b, const Claim& claim);
/// Commits every unused shared array to some mode, for code that is entered more than once.
void pin_phase(Builder& b);

}  // namespace clobber::gen
