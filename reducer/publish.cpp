#include "reducer/publish.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "corpus/earlier_builds.hpp"
#include "corpus/text.hpp"
#include "reducer/specimen.hpp"

namespace clobber {
namespace {

/// Hands out short names that the program does not use for anything that keeps its name.
class Namer {
 public:
  explicit Namer(std::set<std::string, std::less<>> reserved) : taken_(std::move(reserved)) {}

  std::string next(NodeKind kind, bool kernel) {
    const std::string_view stems = kernel                       ? "k"
                                   : kind == NodeKind::Function ? "f"
                                   : kind == NodeKind::Field    ? "m"
                                   : kind == NodeKind::Label    ? "L"
                                   : kind == NodeKind::Variable || kind == NodeKind::Parameter
                                       ? "abcdeghijnpqrstuv"
                                       : "STUV";
    for (unsigned& count = counts_[stems];;) {
      const unsigned round = count / stems.size();
      std::string name = stems[count++ % stems.size()] + (round == 0 ? "" : std::to_string(round));
      if (taken_.insert(name).second) return name;
    }
  }

 private:
  std::set<std::string, std::less<>> taken_;
  std::map<std::string_view, unsigned> counts_;
};

/// A token to rename, and what it names.
struct Mention {
  uint32_t token = 0;
  NodeKind kind = NodeKind::Variable;
  bool kernel = false;
};

std::vector<Mention> declared_mentions(const Specimen& specimen) {
  std::map<std::string_view, Mention> declared;
  std::set<uint32_t> foreign;
  for (const Node& node : specimen.nodes()) {
    // A function that is declared and never defined is the driver's.
    const bool undefined = node.kind == NodeKind::Function && specimen.child(node, Role::Body) == nullptr;
    if ((node.kind <= NodeKind::Enumerator || node.kind == NodeKind::Label) && !undefined) {
      declared.emplace(node.text, Mention{0, node.kind, node.is_kernel});
    } else if (node.kind == NodeKind::Swizzle || (node.kind == NodeKind::Call && !node.referent)) {
      foreign.insert(node.name_span.begin);
    } else if (node.kind == NodeKind::Attribute) {
      foreign.insert(node.span.begin);
    }
  }
  std::vector<Mention> mentions;
  for (uint32_t i = 0; i < specimen.tokens().size(); ++i) {
    const Token& token = specimen.tokens()[i];
    if (token.kind != TokenKind::Word || foreign.contains(token.span.begin)) continue;
    // A tag may be named and never defined.
    if (specimen.spelling(i - 1) == "struct" || specimen.spelling(i - 1) == "union") {
      if (!specimen.spelling(i).starts_with("__"))
        declared.emplace(specimen.spelling(i), Mention{0, NodeKind::Record});
    }
    if (const auto found = declared.find(specimen.spelling(i)); found != declared.end()) {
      mentions.push_back({i, found->second.kind, found->second.kernel});
    }
  }
  return mentions;
}

bool is_language_word(std::string_view word) {
  static const std::vector<std::string_view> keywords = split_words(
      "bool break case const constant continue default do else enum extern false for generic global goto if "
      "inline kernel local pipe private read_only read_write register restrict return signed sizeof static "
      "struct switch true typedef union unsigned vec_step void volatile while write_only NULL size_t "
      "ptrdiff_t "
      "intptr_t uintptr_t event_t sampler_t");
  constexpr auto prefixes = names("__", "CLK_", "cl_", "memory_", "atomic_", "image1d", "image2d", "image3d");
  return std::ranges::count(keywords, word) != 0 || parse_element_type(word) ||
         std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

/// Without a tree, every word is taken to be the user's, but for keywords, for what is called and never
/// defined, and for what only ever follows a dot.
std::vector<Mention> guessed_mentions(const Specimen& specimen) {
  std::set<std::string_view> own;
  for (uint32_t i = 0; i < specimen.tokens().size(); ++i) {
    if (specimen.tokens()[i].kind != TokenKind::Word || is_language_word(specimen.spelling(i))) continue;
    const bool called = specimen.spelling(i + 1) == "(";
    const bool defined = called && specimen.spelling(specimen.closing(i + 1).value_or(i) + 1) == "{";
    if (defined || (!called && specimen.spelling(i - 1) != ".")) own.insert(specimen.spelling(i));
  }
  std::vector<Mention> mentions;
  for (uint32_t i = 0; i < specimen.tokens().size(); ++i) {
    if (own.contains(specimen.spelling(i))) mentions.push_back({i});
  }
  return mentions;
}

std::set<std::string, std::less<>> other_words(const Specimen& specimen,
                                               const std::vector<Mention>& mentions) {
  std::set<std::string, std::less<>> words;
  auto mention = mentions.begin();
  for (uint32_t i = 0; i < specimen.tokens().size(); ++i) {
    if (mention != mentions.end() && mention->token == i) {
      ++mention;
    } else if (specimen.tokens()[i].kind == TokenKind::Word) {
      words.emplace(specimen.spelling(i));
    }
  }
  return words;
}

}  // namespace

Case self_contained(Analyser& analyser, Case test_case, const DeviceProfile& device) {
  std::optional<std::string> source = analyser.preprocess(test_case, device);
  if (!source) return test_case;
  test_case.source = std::move(*source);
  const std::vector<std::string> words = split_build_options(test_case).words;
  test_case.build_options.clear();
  for (size_t i = 0; i < words.size(); ++i) {
    if (words[i] == "-D" || words[i] == "-U") {
      ++i;
    } else if (!words[i].starts_with("-D") && !words[i].starts_with("-U")) {
      test_case.build_options += (test_case.build_options.empty() ? "" : " ") + words[i];
    }
  }
  test_case.origin = {};
  return test_case;
}

Case anonymous(Analyser& analyser, Case test_case, const DeviceProfile& device) {
  SyntaxTree tree = analyser.syntax(test_case, device).value_or(SyntaxTree());
  const Specimen specimen({std::move(test_case), {}}, std::move(tree));
  const std::vector<Mention> mentions =
      specimen.nodes().empty() ? guessed_mentions(specimen) : declared_mentions(specimen);
  Namer namer(other_words(specimen, mentions));
  std::map<std::string_view, std::string> names;
  Edit edit;
  for (const Mention& mention : mentions) {
    std::string& name = names[specimen.spelling(mention.token)];
    if (name.empty()) name = namer.next(mention.kind, mention.kernel);
    edit.splices.push_back({specimen.tokens()[mention.token].span, name});
  }
  const Edit* only = &edit;
  Case result = specimen.apply({&only, 1}).test_case;
  for (Launch& launch : result.launches) {
    if (const auto found = names.find(launch.kernel); found != names.end()) launch.kernel = found->second;
    launch.name =
        "run" + (result.launches.size() == 1 ? "" : std::to_string(&launch - result.launches.data()));
  }
  result.name = anonymous_name;
  std::erase_if(result.notes,
                [](const auto& note) { return note.first != "env" && note.first != earlier_build_key; });
  return result;
}

Case formatted(Analyser& analyser, Case test_case) {
  std::string words;
  for (const Token& token : lex(test_case.source)) {
    const std::string_view word = slice(test_case.source, token.span);
    const bool directive = token.kind == TokenKind::Directive;
    words.append(directive ? "\n" : "").append(word).push_back(directive || word == ";" ? '\n' : ' ');
  }
  std::string tidy = std::string(trim(analyser.format(words))) + "\n";
  test_case.source = count_tokens(tidy) == count_tokens(words) ? std::move(tidy) : std::move(words);
  return test_case;
}

}  // namespace clobber
