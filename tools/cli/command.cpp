#include "tools/cli/command.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "corpus/error.hpp"
#include "corpus/text.hpp"
#include "tools/cli/outline.hpp"

namespace clobber {
namespace {

std::chrono::milliseconds parse_duration(const std::string& option, const std::string& text) {
  static const std::map<std::string, double> milliseconds_in = {{"ms", 1},  {"", 1e3},   {"s", 1e3},
                                                                {"m", 6e4}, {"h", 36e5}, {"d", 864e5}};
  double amount = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), amount);
  const auto unit = milliseconds_in.find(to_lower(rest));
  if (error != std::errc() || unit == milliseconds_in.end() || !(amount > 0 && amount < 1e7)) {
    throw InputError(
        fmt::format("{}: '{}' is not a length of time; write it like 90s, 10m, 2h or 7d", option, text));
  }
  return std::chrono::milliseconds(static_cast<int64_t>(amount * unit->second));
}

uint64_t parse_number(const std::string& option, const std::string& text, uint64_t largest) {
  const auto number = parse_unsigned(text);
  if (!number || *number > largest) {
    throw InputError(fmt::format("{}: '{}' is not a whole number from 0 to {}", option, text, largest));
  }
  return *number;
}

struct OptionAdder {
  CLI::App& app;
  const std::string& names;
  const std::string& help;

  CLI::Option* parsed_by(const std::function<void(const std::string&)>& parse) const {
    return app.add_option_function<std::string>(names, parse, help);
  }
  CLI::Option* operator()(bool* flag) const { return app.add_flag(names, *flag, help); }
  CLI::Option* operator()(std::string* text) const {
    return app.add_option(names, *text, help)->default_str(*text);
  }
  CLI::Option* operator()(std::vector<std::string>* list) const {
    // A named option takes one value each time, so that it does not swallow the positionals after it.
    return app.add_option(names, *list, help)->allow_extra_args(!names.starts_with('-'));
  }
  CLI::Option* operator()(std::optional<std::chrono::milliseconds>* time) const {
    return parsed_by([time, option = names](const auto& text) { *time = parse_duration(option, text); });
  }
  CLI::Option* operator()(std::optional<uint64_t>* number) const {
    return parsed_by(
        [number, option = names](const auto& text) { *number = parse_number(option, text, UINT64_MAX); });
  }
  template <std::unsigned_integral Number>
  CLI::Option* operator()(Number* number) const {
    return parsed_by([number, option = names](const auto& text) {
             *number = parse_number(option, text, std::numeric_limits<Number>::max());
           })
        ->default_str(*number == 0 ? "" : std::to_string(*number));
  }
};

CLI::Option* add(CLI::App& app, const std::string& names, Command::Destination destination,
                 const std::string& help, const std::string& value_name) {
  const bool is_time = std::holds_alternative<std::optional<std::chrono::milliseconds>*>(destination);
  const bool is_named_value = names.starts_with('-') && !std::holds_alternative<bool*>(destination);
  const char* usual_name = is_time ? "TIME" : "VALUE";
  return std::visit(OptionAdder{app, names, help}, destination)
      ->type_name(value_name.empty() && is_named_value ? usual_name : value_name);
}

OptionOutline outline_of(const CLI::Option& option) {
  OptionOutline outline{.help = option.get_description(),
                        .default_value = option.get_default_str(),
                        .required = option.get_required(),
                        .repeats = option.get_expected_max() > 1};
  for (const auto& name : option.get_snames()) outline.names.push_back("-" + name);
  for (const auto& name : option.get_lnames()) outline.names.push_back("--" + name);
  if (option.get_positional()) {
    outline.value_name = option.get_name();
  } else if (option.get_items_expected_max() > 0) {
    outline.value_name = option.get_type_name();
  }
  return outline;
}

CommandOutline outline_of(const CLI::App& app) {
  CommandOutline outline{.name = app.get_name(),
                         .summary = app.get_description(),
                         .footer = app.get_footer(),
                         .inherits_options = app.get_fallthrough()};
  for (const CLI::Option* option : app.get_options()) outline.options.push_back(outline_of(*option));
  for (const CLI::App* child : app.get_subcommands({})) outline.subcommands.push_back(outline_of(*child));
  return outline;
}

}  // namespace

Command Command::subcommand(const std::string& name, const std::string& summary) {
  CLI::App* child = app_->add_subcommand(name, summary);
  child->footer("")->require_subcommand(0, 1);
  // `bugs show 3 --db x` and `bugs --db x show 3` both work.
  child->fallthrough(app_->get_parent() != nullptr);
  return {*child, *status_};
}

Command& Command::option(const std::string& names, Destination destination, const std::string& help,
                         const std::string& value_name) {
  add(*app_, names, destination, help, value_name);
  return *this;
}

Command& Command::required(const std::string& names, Destination destination, const std::string& help,
                           const std::string& value_name) {
  add(*app_, names, destination, help, value_name)->required();
  return *this;
}

Command& Command::footer(const std::string& text) {
  app_->footer(text);
  return *this;
}

CommandOutline Command::outline() const { return outline_of(*app_); }

std::function<std::vector<std::string>()> Command::recorder() const {
  return [options = app_->get_options()] {
    std::vector<std::string> words;
    for (const CLI::Option* option : options) {
      for (const std::string& value : option->results()) {
        words.push_back(option->get_name());
        if (option->get_items_expected_max() != 0) words.push_back(value);
      }
    }
    return words;
  };
}

void Command::set_action(std::function<ExitStatus()> action) {
  app_->callback([app = app_, status = status_, action = std::move(action)] {
    if (app->get_subcommands().empty()) *status = action();
  });
}

ExitStatus run_command_line(int argc, char** argv, const std::function<void(Command&)>& declare) {
  CLI::App app("Finds bugs in OpenCL C compilers and turns each into a small, trustworthy report.",
               "clobber");
  app.set_version_flag("--version", "clobber " CLOBBER_VERSION);
  app.require_subcommand(0, 1);
  ExitStatus status = ExitStatus::Fine;
  Command root(app, status);
  declare(root);
  try {
    app.parse(argc, argv);
    if (!app.get_subcommands().empty()) return status;
    fmt::print(stderr, "{}", app.help());
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::Fine;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    fmt::print(stderr, "clobber: {}; see 'clobber {}--help'\n", error.what(),
               chosen.empty() ? "" : chosen.front()->get_name() + " ");
  } catch (const InputError& error) {
    fmt::print(stderr, "clobber: {}\n", error.what());
  } catch (const std::exception& error) {
    fmt::print(stderr, "clobber: stopped by an error: {}\n", error.what());
    return ExitStatus::Undecided;
  }
  return ExitStatus::BadInput;
}

}  // namespace clobber
