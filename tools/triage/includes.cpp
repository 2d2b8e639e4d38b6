#include "tools/triage/includes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/error.hpp"
#include "corpus/files.hpp"
#include "corpus/limits.hpp"
#include "corpus/text.hpp"
#include "reducer/tokens.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;

class Paster {
 public:
  explicit Paster(const std::vector<std::string>& folders) : folders_(folders.begin(), folders.end()) {}

  std::string paste(std::string_view source) {
    std::string pasted;
    size_t done = 0;
    for (const Token& token : lex(source)) {
      if (token.kind != TokenKind::Directive) continue;
      if (const auto replacement = replace(slice(source, token.span))) {
        pasted += fmt::format("{}{}", source.substr(done, token.span.begin - done), *replacement);
        done = token.span.end;
      }
      if (pasted.size() > limits::source_size) throw InputError("the case is too large with its headers");
    }
    return pasted + std::string(source.substr(done));
  }

 private:
  std::optional<std::string> replace(std::string_view directive) {
    const auto words = split_words(directive, "# \t\n\"<>");
    if (words.size() < 2) return std::nullopt;
    if (words[0] == "pragma" && words[1] == "once" && !open_.empty()) {
      const std::string guard = fmt::format("INCLUDED_{:016X}", stable_hash(open_.back().text));
      open_.back().once = true;
      return fmt::format("#ifndef {0}\n#define {0}", guard);
    }
    if (words[0] != "include") return std::nullopt;
    const size_t start = directive.find_first_of("\"<") + 1;
    const auto file = find(directive.substr(start, directive.find_first_of("\">", start) - start));
    if (!file) return std::nullopt;
    // A header that includes itself is stopped by its guard.
    if (std::ranges::count(open_, *file, &Header::file) != 0) return "";
    const std::string text = read_text(*file);
    open_.push_back({*file, text});
    std::string pasted = paste(text);
    if (open_.back().once) pasted += "\n#endif";
    open_.pop_back();
    return pasted;
  }

  std::optional<fs::path> find(std::string_view name) const {
    std::vector<fs::path> folders = folders_;
    if (!open_.empty()) folders.insert(folders.begin(), open_.back().file.parent_path());
    for (const fs::path& folder : folders) {
      std::error_code ignored;
      if (fs::is_regular_file(folder / name, ignored)) return fs::canonical(folder / name);
    }
    return std::nullopt;
  }

  struct Header {
    fs::path file;
    std::string text;
    bool once = false;
  };

  std::vector<fs::path> folders_;
  std::vector<Header> open_;
};

}  // namespace

Case with_includes_pasted(Case test_case) {
  const BuildOptions options = split_build_options(test_case);
  if (options.include_folders.empty()) return test_case;
  test_case.source = Paster(options.include_folders).paste(test_case.source);
  test_case.build_options = fmt::format("{}", fmt::join(options.words, " "));
  test_case.origin = {};
  return test_case;
}

}  // namespace clobber
