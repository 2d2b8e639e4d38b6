#pragma once

#include "generator/core/builder.hpp"

/// Turns a valid program into a nearly valid one.
namespace clobber::gen {

/// Inserts unusual declarations and statements. Many are legal, so that they get past the parser.
void add_odd_constructs(Builder& b, std::string& source);
/// Drops, doubles, swaps or replaces a few tokens.
void damage_tokens(Random& random, std::string& source);
/// Exchanges a few types, qualifiers and names for others of their kind, which keeps the syntax valid.
void damage_types(Random& random, std::string& source);

}  // namespace clobber::gen
