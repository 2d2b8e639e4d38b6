#include "runner/health.hpp"

namespace clobber {

Case health_case() {
  const Argument buffer{
      .type = {Scalar::UChar}, .count = 4, .input = {1, 2, 3, 4}, .expected = {3, 6, 9, 12}};
  return {.name = "health",
          .source = "kernel void health(global uchar *data) { data[get_global_id(0)] *= 3; }\n",
          .launches = {{.name = "health",
                        .kernel = "health",
                        .global = {4, 1, 1},
                        .local = Size3{1, 1, 1},
                        .arguments = {buffer}}}};
}

bool is_healthy(const RunResult& run) {
  return run.ending == Ending::Finished && run.launches.size() == 1 &&
         run.launches[0].arguments.size() == 1 &&
         run.launches[0].arguments[0].bytes == health_case().launches[0].arguments[0].expected;
}

}  // namespace clobber
