#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace CLI {
class App;
}

namespace clobber {

struct CommandOutline;

enum class ExitStatus : uint8_t { Fine = 0, BadNews = 1, BadInput = 2, Undecided = 3 };

/// Declares a command and its options. It keeps CLI11, which is slow to compile, in one file.
class Command {
 public:
  /// A `bool` makes a flag, a vector an option that repeats, a duration one that reads "90s", "10m" or "2h".
  using Destination = std::variant<bool*, std::string*, unsigned*, uint64_t*, std::optional<uint64_t>*,
                                   std::vector<std::string>*, std::optional<std::chrono::milliseconds>*>;

  Command(CLI::App& app, ExitStatus& status) : app_(&app), status_(&status) {}

  Command subcommand(const std::string& name, const std::string& summary);
  /// `names` is "-o,--output", or "CASE" for a positional. `value_name` stands for the value in the help.
  Command& option(const std::string& names, Destination destination, const std::string& help,
                  const std::string& value_name = {});
  Command& required(const std::string& names, Destination destination, const std::string& help,
                    const std::string& value_name = {});
  /// Examples and notes, shown after the options.
  Command& footer(const std::string& text);
  /// All that has been declared so far, here and below.
  CommandOutline outline() const;

  /// A function that, once the command runs, gives the words with which the user set the options that have
  /// been declared so far, for handing them on to another command.
  std::function<std::vector<std::string>()> recorder() const;

  /// Sets what the command does, unless one of its subcommands is chosen, and returns the options that it
  /// will be called with, for `option` to fill.
  template <class Options>
  Options& runs(ExitStatus (*action)(const Options&)) {
    auto options = std::make_shared<Options>();
    set_action([options, action] { return action(*options); });
    return *options;
  }

 private:
  void set_action(std::function<ExitStatus()> action);

  CLI::App* app_;
  ExitStatus* status_;
};

/// Parses the command line against the commands that `declare` adds, and runs the chosen one.
ExitStatus run_command_line(int argc, char** argv, const std::function<void(Command&)>& declare);

}  // namespace clobber
