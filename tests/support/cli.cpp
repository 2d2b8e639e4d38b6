#include "tests/support/cli.hpp"

#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "corpus/files.hpp"
#include "corpus/shell_word.hpp"
#include "corpus/text.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {

CommandResult run_program(const std::vector<std::string>& command, const std::filesystem::path& folder,
                          const std::vector<std::string>& environment) {
  const TemporaryFolder streams;
  std::string line = "exec env -C " + shell_word(folder.string());
  for (const auto& word : environment) line += " " + shell_word(word);
  for (const auto& word : command) line += " " + shell_word(word);
  line += " </dev/null >" + shell_word((streams.path() / "out").string()) + " 2>" +
          shell_word((streams.path() / "err").string());
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): each word is quoted
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text(streams.path() / "out"),
          read_text(streams.path() / "err")};
}

CommandResult run_clobber(std::vector<std::string> arguments, const std::filesystem::path& folder,
                          const std::vector<std::string>& environment) {
  arguments.insert(arguments.begin(), sibling_program("clobber"));
  return run_program(arguments, folder, environment);
}

std::vector<std::string> json_values(const std::string& output, const std::string& key) {
  std::vector<std::string> values;
  for (const auto line : split_lines(output)) {
    const auto object = nlohmann::json::parse(line).get<nlohmann::json::object_t>();
    const auto found = object.find(key);
    if (found == object.end()) continue;
    values.push_back(found->second.is_string() ? found->second.get<std::string>() : found->second.dump());
  }
  return values;
}

}  // namespace clobber::testing
