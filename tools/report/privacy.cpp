#include "tools/report/privacy.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "corpus/earlier_builds.hpp"
#include "reducer/tokens.hpp"

namespace clobber {
namespace {

constexpr std::string_view hidden_name = "(hidden)";
/// Stands for a home folder until paths are cut, as the real one may hold spaces.
constexpr std::string_view any_home = "/home/user";

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; }

/// Replaces `word` where no letter or digit continues it.
std::string replace_word(std::string text, std::string_view word, std::string_view replacement) {
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at)) {
    const bool continued = at > 0 && is_word_character(word.front()) && is_word_character(text[at - 1]);
    if (continued || is_word_character(text[at + word.size()])) {
      ++at;
      continue;
    }
    text.replace(at, word.size(), replacement);
    at += replacement.size();
  }
  return text;
}

bool starts_path(std::string_view before) {
  constexpr std::string_view openers = " \t\n\"'`(<[=,:";
  return before.empty() || openers.find(before.back()) != std::string_view::npos || before.ends_with("-I") ||
         before.ends_with("file://");
}

std::string cut_path(std::string_view path) {
  constexpr std::array system{"/usr/", "/lib/", "/lib64/", "/bin/", "/etc/", "/dev/null"};
  const size_t last = path.rfind('/');
  if (last == 0 || std::ranges::any_of(system, [&](auto folder) { return path.starts_with(folder); })) {
    return std::string(path);
  }
  const std::string_view name = path.substr(last);
  const bool names_a_place = path.substr(0, last) == "/home" || name.starts_with("/clobber-scratch-");
  return names_a_place ? "..." : "..." + std::string(name);
}

std::vector<std::string> own_homes() {
  std::vector<std::string> homes;
  if (const char* home = std::getenv("HOME")) homes.emplace_back(home);
  if (const passwd* account = ::getpwuid(::getuid())) homes.emplace_back(account->pw_dir);
  return homes;
}

std::vector<std::string> own_names() {
  std::array<char, HOST_NAME_MAX + 2> buffer{};
  ::gethostname(buffer.data(), buffer.size() - 1);
  const std::string host = buffer.data();
  std::vector<std::string> names{host, host.substr(0, host.find('.'))};
  for (const char* variable : {"USER", "LOGNAME"}) {
    if (const char* name = std::getenv(variable)) names.emplace_back(name);
  }
  if (const passwd* account = ::getpwuid(::getuid())) names.emplace_back(account->pw_name);
  return names;
}

}  // namespace

Scrubber::Scrubber() : Scrubber(own_homes(), own_names()) {}

Scrubber::Scrubber(std::vector<std::string> homes, std::vector<std::string> names)
    : homes_(std::move(homes)), names_(std::move(names)) {
  for (std::string& home : homes_) home.erase(home.find_last_not_of('/') + 1);
  std::erase(homes_, "");
  // Every machine has these.
  std::erase_if(names_,
                [](const auto& name) { return name.empty() || name == "root" || name == "localhost"; });
}

std::string Scrubber::paths(std::string_view text) const {
  std::string whole(text);
  for (const std::string& home : homes_) whole = replace_word(std::move(whole), home, any_home);
  std::string cut;
  for (std::string_view rest = whole; !rest.empty();) {
    const bool path = rest.front() == '/' && starts_path(cut) && !rest.starts_with("//");
    const std::string_view piece = rest.substr(0, path ? rest.find_first_of(" \t\n\"'`)>],:;*") : 1);
    cut += path ? cut_path(piece) : std::string(piece);
    rest.remove_prefix(piece.size());
  }
  return cut;
}

std::string Scrubber::text(std::string_view text) const {
  std::string scrubbed = paths(text);
  for (const std::string& name : names_) scrubbed = replace_word(std::move(scrubbed), name, hidden_name);
  return scrubbed;
}

std::string Scrubber::source(std::string_view source) const {
  std::string scrubbed;
  size_t done = 0;
  for (const Token& token : lex(source)) {
    // Between tokens there are only comments and spaces.
    const std::string_view gap = source.substr(done, token.span.begin - done);
    scrubbed += gap.find('/') == std::string_view::npos ? std::string(gap) : text(gap);
    const std::string_view code = slice(source, token.span);
    const bool names_file = token.kind == TokenKind::Directive && code.find("\"/") != std::string_view::npos;
    const bool names_home =
        token.kind == TokenKind::Text && std::ranges::any_of(homes_, [&](const auto& home) {
          return code.find(home) != std::string_view::npos;
        });
    scrubbed += names_file || names_home ? paths(code) : std::string(code);
    done = token.span.end;
  }
  return scrubbed + text(source.substr(done));
}

Case Scrubber::test_case(Case test_case) const {
  test_case.name = text(test_case.name);
  test_case.source = source(test_case.source);
  test_case.build_options = paths(test_case.build_options);
  std::vector<Case> earlier = earlier_builds(test_case);
  for (Case& build : earlier) build = this->test_case(std::move(build));
  for (auto& [key, value] : test_case.notes) value = key == "env" ? paths(value) : text(value);
  set_earlier_builds(test_case, earlier);
  for (Launch& launch : test_case.launches) launch.name = text(launch.name);
  return test_case;
}

}  // namespace clobber
