#include "tools/core/target_options.hpp"

#include "corpus/error.hpp"
#include "runner/discovery.hpp"

namespace clobber {

void TargetOptions::declare_choice(Command& command) {
  command
      .option("-t,--target", &names,
              "A name from `clobber devices`, or an .icd file; repeat for more (default: all)", "NAME")
      .option("--config", &config, "The file that names further targets (default: clobber.toml)", "FILE");
}

void TargetOptions::declare(Command& command) {
  declare_choice(command);
  command.option("--timeout", &timeout,
                 "CPU time after which a build or a launch counts as a hang (default: 20s)", "TIME");
}

std::vector<Target> TargetOptions::targets() const {
  auto chosen = names.empty() ? discover_targets(config) : find_targets(names, config);
  if (chosen.empty()) {
    throw InputError(
        "no working OpenCL driver was found; install one (on Debian: apt install pocl-opencl-icd), or "
        "run `clobber doctor` to see what is wrong");
  }
  return chosen;
}

RunOptions TargetOptions::run_options() const {
  RunOptions options;
  if (!timeout) return options;
  if (timeout->count() <= 0) throw InputError("--timeout: must be more than zero, such as 20s");
  options.limits.build = options.limits.launch = *timeout;
  return options;
}

}  // namespace clobber
