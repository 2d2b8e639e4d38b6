#include <fmt/format.h>

#include <algorithm>

#include "corpus/text.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/outline.hpp"

namespace clobber {
namespace {

constexpr std::string_view man_page =
#include "clobber.1.in.inc"
    ;

/// Text that roff prints as it is, and that can be pasted into a shell (groff_man_style(7)).
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    switch (c) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '"': escaped += "\\(dq"; break;
      case '`': escaped += "\\(ga"; break;
      case '~': escaped += "\\(ti"; break;
      case '^': escaped += "\\(ha"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

/// As `roff`, with `code` in bold.
std::string prose(std::string_view text) {
  const size_t open = text.find('`');
  const size_t close = text.find('`', open + 1);
  if (close == std::string_view::npos) return roff(text);
  return fmt::format("{}\\fB{}\\fR{}", roff(text.substr(0, open)),
                     roff(text.substr(open + 1, close - open - 1)), prose(text.substr(close + 1)));
}

/// "-o, --output FILE", or "CASE...".
std::string label(const OptionOutline& option) {
  const std::string value = fmt::format("\\fI{}\\fR", roff(option.value_name));
  if (option.is_positional()) return option.repeats ? value + "..." : value;
  const std::string names = fmt::format("\\fB{}\\fR", roff(fmt::to_string(fmt::join(option.names, ", "))));
  return option.value_name.empty() ? names : names + " " + value;
}

std::string synopsis(const CommandOutline& command, const std::string& path) {
  std::string text = fmt::format("\\fB{}\\fR [\\fIOPTION\\fR]...", roff(path));
  for (const OptionOutline& option : command.options) {
    if (option.required) text += " " + label(option);
    if (!option.required && option.is_positional()) text += " [" + label(option) + "]";
  }
  return command.subcommands.empty() ? text : text + " [\\fICOMMAND\\fR]";
}

/// An indented line is an example, which stands alone.
std::string notes(std::string_view footer) {
  std::string text;
  for (const std::string_view line : split_lines(footer)) {
    if (line.starts_with(' ')) {
      text += fmt::format(".in +6n\n.ti -4n\n{}\n.in\n", roff(trim(line)));
    } else {
      text += line.empty() ? ".PP\n" : prose(line) + "\n";
    }
  }
  return text.empty() ? "" : ".PP\n" + text;
}

std::string sections(const CommandOutline& parent, const std::string& parent_path) {
  std::string text;
  for (const CommandOutline& command : parent.subcommands) {
    const std::string path = parent_path + " " + command.name;
    text +=
        fmt::format(".SS {}\n{}\n.PP\n{}.\n", roff(path), synopsis(command, path), prose(command.summary));
    for (const OptionOutline& option : command.options) {
      if (std::ranges::count(option.names, "--help") != 0) continue;
      const std::string initial =
          option.default_value.empty() ? "" : " (default: " + option.default_value + ")";
      const bool said = option.help.find("(default") != std::string::npos;
      text += fmt::format(".TP\n{}\n{}.\n", label(option), prose(said ? option.help : option.help + initial));
    }
    text += notes(command.footer) + sections(command, path);
  }
  return text;
}

struct ManualOptions {
  const Command* root = nullptr;
};

ExitStatus print_manual(const ManualOptions& options) {
  const CommandOutline program = options.root->outline();
  constexpr std::string_view mark = "@COMMANDS@\n";
  const size_t place = man_page.find(mark);
  fmt::print("{}{}{}", man_page.substr(0, place), sections(program, program.name),
             man_page.substr(place + mark.size()));
  return ExitStatus::Fine;
}

}  // namespace

void add_manual(Command& root) {
  Command command = root.subcommand("manual", "Print the source of the man page");
  command.runs(print_manual).root = &root;
  command.footer("To read it where Clobber is not installed:\n  clobber manual | man -l -");
}

}  // namespace clobber
