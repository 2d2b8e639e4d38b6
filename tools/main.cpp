#include "tools/cli/command.hpp"

namespace clobber {

// Each is defined in tools/commands/, in the file of its name.
using Declare = void(Command& root);
Declare add_devices, add_doctor, add_gen, add_check, add_run, add_reduce, add_fuzz, add_bugs, add_bisect,
    add_regress, add_report, add_submit, add_merge, add_completion, add_manual;

}  // namespace clobber

int main(int argc, char** argv) {
  using namespace clobber;
  return static_cast<int>(run_command_line(argc, argv, [](Command& root) {
    for (Declare* add :
         {add_fuzz, add_reduce, add_check, add_run, add_gen, add_bugs, add_regress, add_bisect, add_report,
          add_submit, add_merge, add_devices, add_doctor, add_completion, add_manual}) {
      add(root);
    }
  }));
}
