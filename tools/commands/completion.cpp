// The shells' scripts only relay words, so what is suggested always follows the commands' own declarations.

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <span>

#include "corpus/error.hpp"
#include "corpus/printable.hpp"
#include "generator/generator.hpp"
#include "runner/config.hpp"
#include "runner/discovery.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/outline.hpp"

namespace clobber {
namespace {

struct Script {
  std::string_view shell;
  std::string_view text;
};

constexpr std::array scripts = {
    Script{
        "bash",
#include "clobber.bash.inc"
    },
    Script{
        "zsh",
#include "clobber.zsh.inc"
    },
    Script{
        "fish",
#include "clobber.fish.inc"
    },
};

/// Follows a command line as the parser would, but forgives every mistake.
class Cursor {
 public:
  Cursor(const CommandOutline& program, std::span<const std::string> words) {
    enter(program);
    for (const std::string& word : words) pass(word);
  }

  const CommandOutline& command() const { return *command_; }
  /// The named options that may be given here.
  const std::vector<const OptionOutline*>& named() const { return named_; }
  /// The option whose value comes next, or null.
  const OptionOutline* waiting() const { return waiting_; }
  /// The value of `--config` so far.
  const std::string& config() const { return config_; }
  bool is_option(std::string_view word) const { return !options_ended_ && word.starts_with('-'); }

  const OptionOutline* find(std::string_view name) const {
    const auto found = std::ranges::find_if(
        named_, [&](const OptionOutline* option) { return std::ranges::count(option->names, name) != 0; });
    return found == named_.end() ? nullptr : *found;
  }

  /// The positional that comes next, or null.
  const OptionOutline* positional() const {
    size_t given = positionals_;
    for (const OptionOutline& option : command_->options) {
      if (option.is_positional() && (option.repeats || given-- == 0)) return &option;
    }
    return nullptr;
  }

 private:
  void enter(const CommandOutline& command) {
    command_ = &command;
    positionals_ = 0;
    if (!command.inherits_options) named_.clear();
    for (const OptionOutline& option : command.options) {
      if (!option.is_positional() && find(option.names.back()) == nullptr) named_.push_back(&option);
    }
  }

  void pass(const std::string& word) {
    const auto child = std::ranges::find(command_->subcommands, word, &CommandOutline::name);
    if (waiting_ != nullptr) {
      if (waiting_ == find("--config")) config_ = word;
      waiting_ = nullptr;
    } else if (word == "--") {
      options_ended_ = true;
    } else if (is_option(word)) {
      const size_t equals = word.find('=');
      const OptionOutline* option = find(word.substr(0, equals));
      if (option == nullptr || option->value_name.empty()) return;
      waiting_ = option;
      if (equals != std::string::npos) pass(word.substr(equals + 1));
    } else if (child != command_->subcommands.end()) {
      enter(*child);
    } else {
      ++positionals_;
    }
  }

  const CommandOutline* command_ = nullptr;
  std::vector<const OptionOutline*> named_;
  const OptionOutline* waiting_ = nullptr;
  size_t positionals_ = 0;
  bool options_ended_ = false;
  std::string config_;
};

/// The answer for a word that has been typed in part. Its first line is `words`, `files` or `folders`, and
/// each other is a word, a tab and what the word means.
class Suggestions {
 public:
  explicit Suggestions(std::string typed) : typed_(std::move(typed)) {}

  const std::string& typed() const { return typed_; }
  void ask_shell_for(std::string_view kind) { kind_ = kind; }
  void offer(std::string_view word, std::string_view meaning) {
    // A shell puts the word on the command line as it is.
    const bool plain = std::ranges::all_of(word, [](unsigned char c) {
      return std::isalnum(c) != 0 || std::string_view("-_.+").find(c) != std::string_view::npos;
    });
    if (plain && word.starts_with(typed_)) lines_ += fmt::format("{}\t{}\n", word, printable(meaning));
  }
  bool empty() const { return lines_.empty(); }
  void print() const { fmt::print("{}\n{}", kind_, lines_); }

 private:
  std::string typed_;
  std::string_view kind_ = "words";
  std::string lines_;
};

void offer_targets(Suggestions& suggestions, const std::string& config) {
  if (suggestions.typed().find('/') == std::string::npos) {
    // A configuration can name libraries and commands. Pressing Tab must not run them, so it is only read.
    for (const Target& target : discover_targets("/dev/null")) suggestions.offer(target.name, target.title);
    try {
      for (const ConfiguredTarget& target : read_config(config)) suggestions.offer(target.name, target.place);
    } catch (const InputError& error) {
      fmt::print(stderr, "clobber: {}\n", error.what());
    }
  }
  if (suggestions.empty()) suggestions.ask_shell_for("files");  // An .icd file.
}

void offer_values(Suggestions& suggestions, const Cursor& cursor, const OptionOutline& option) {
  static constexpr std::array plain_positionals = {"ID", "DUPLICATE", "FINDING", "TEXT", "STATUS"};
  const std::string& value = option.value_name;
  if (&option == cursor.find("--target") || value == "VERSION") {
    offer_targets(suggestions, cursor.config());
  } else if (value == "FEATURE") {
    for (const FeatureInfo& feature : generator_features()) suggestions.offer(feature.name, feature.summary);
  } else if (value == "SHELL") {
    for (const Script& script : scripts) suggestions.offer(script.shell, "");
  } else if (value == "DIR" && !option.is_positional()) {
    suggestions.ask_shell_for("folders");
  } else if (option.is_positional() ? std::ranges::count(plain_positionals, value) == 0
                                    : value == "FILE" || value == "LIB" || value == "COMMAND") {
    suggestions.ask_shell_for("files");
  }
}

Suggestions suggest(const Cursor& cursor, const std::string& typed) {
  Suggestions suggestions(typed);
  if (cursor.waiting() != nullptr) {
    offer_values(suggestions, cursor, *cursor.waiting());
  } else if (const size_t equals = typed.find('='); cursor.is_option(typed) && equals != std::string::npos) {
    suggestions = Suggestions(typed.substr(equals + 1));
    if (const OptionOutline* option = cursor.find(typed.substr(0, equals));
        option != nullptr && !option->value_name.empty())
      offer_values(suggestions, cursor, *option);
  } else if (!cursor.is_option(typed) && !cursor.command().subcommands.empty()) {
    for (const CommandOutline& command : cursor.command().subcommands)
      suggestions.offer(command.name, command.summary);
  } else if (!cursor.is_option(typed) && cursor.positional() != nullptr) {
    offer_values(suggestions, cursor, *cursor.positional());
  } else {
    for (const OptionOutline* option : cursor.named()) suggestions.offer(option->names.back(), option->help);
  }
  return suggestions;
}

struct CompletionOptions {
  const Command* root = nullptr;
  std::string shell;
  bool suggest = false;
};

ExitStatus complete(const CompletionOptions& options) {
  const auto script = std::ranges::find(scripts, options.shell, &Script::shell);
  if (script == scripts.end())
    throw InputError(fmt::format("there is no completion for '{}'; name bash, zsh or fish", options.shell));
  if (!options.suggest) {
    fmt::print("{}", script->text);
    return ExitStatus::Fine;
  }
  std::vector<std::string> words;
  for (std::string word; std::getline(std::cin, word);) words.push_back(word);
  if (words.empty()) words.emplace_back();
  const CommandOutline program = options.root->outline();
  suggest(Cursor(program, std::span(words).first(words.size() - 1)), words.back()).print();
  return ExitStatus::Fine;
}

}  // namespace

void add_completion(Command& root) {
  Command command =
      root.subcommand("completion", "Print the script that makes a shell complete Clobber's commands");
  auto& options = command.runs(complete);
  options.root = &root;
  command.required("SHELL", &options.shell, "bash, zsh or fish")
      .option("--suggest", &options.suggest,
              "For the scripts: read arguments, one a line, and print what the last could become")
      .footer(
          "An installed Clobber has these in place already. Otherwise, for bash, zsh and fish:\n"
          "  source <(clobber completion bash)\n"
          "  source <(clobber completion zsh)\n"
          "  clobber completion fish | source");
}

}  // namespace clobber
