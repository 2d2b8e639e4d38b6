#pragma once

// Everything that a rule is written with.
#include "generator/core/builder.hpp"
#include "generator/core/flow.hpp"
#include "generator/core/inputs.hpp"
#include "generator/core/operations.hpp"
#include "generator/core/places.hpp"
#include "generator/core/shared.hpp"

namespace clobber::gen {

/// One for each file of this folder.
void add_array_loops(Rules& rules);
void add_async_copies(Rules& rules);
void add_atomics(Rules& rules);
void add_barriers(Rules& rules);
void add_blocks(Rules& rules);
void add_branches(Rules& rules);
void add_collectives(Rules& rules);
void add_dead_code(Rules& rules);
void add_floats(Rules& rules);
void add_gotos(Rules& rules);
void add_helpers(Rules& rules);
void add_ids(Rules& rules);
void add_idioms(Rules& rules);
void add_images(Rules& rules);
void add_integer_functions(Rules& rules);
void add_leaves(Rules& rules);
void add_loops(Rules& rules);
void add_operators(Rules& rules);
void add_patterns(Rules& rules);
void add_pointers(Rules& rules);
void add_printf(Rules& rules);
void add_tables(Rules& rules);
void add_unrolled_runs(Rules& rules);
void add_variables(Rules& rules);
void add_vectors(Rules& rules);

inline Rules all_rules() {
  Rules rules;
  for (const auto add :
       {add_array_loops, add_async_copies, add_atomics,       add_barriers,  add_blocks,
        add_branches,    add_collectives,  add_dead_code,     add_floats,    add_gotos,
        add_helpers,     add_ids,          add_idioms,        add_images,    add_integer_functions,
        add_leaves,      add_loops,        add_operators,     add_patterns,  add_pointers,
        add_printf,      add_tables,       add_unrolled_runs, add_variables, add_vectors}) {
    add(rules);
  }
  return rules;
}

}  // namespace clobber::gen
