#include "oracle/frontend/source_text.hpp"

#include <clang/Format/Format.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

#include "oracle/frontend/parse.hpp"

namespace clobber {
namespace {

/// Writes expanded tokens, but the name of an OpenCL macro in place of its value, which is the driver's to
/// say.
class TokenWriter {
 public:
  explicit TokenWriter(clang::Preprocessor& preprocessor)
      : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()) {}

  bool is_built_in(clang::SourceLocation place) const {
    const clang::SourceLocation spelling = sources_.getSpellingLoc(place);
    // Pasted tokens are spelled in a scratch buffer that belongs to no one.
    if (sources_.isWrittenInScratchSpace(spelling)) return false;
    return sources_.isInSystemHeader(spelling) && !sources_.isWrittenInCommandLineFile(spelling);
  }

  void write(const clang::Token& token) {
    clang::SourceLocation place = token.getLocation();
    if (token.isAnnotation() || is_built_in(sources_.getExpansionLoc(place))) return;
    if (!is_built_in(place)) return append(preprocessor_.getSpelling(token));
    while (place.isMacroID() && is_built_in(place)) {
      place = sources_.isMacroArgExpansion(place) ? sources_.getImmediateSpellingLoc(place)
                                                  : sources_.getImmediateExpansionRange(place).getBegin();
    }
    // The later tokens of one expansion add nothing.
    if (place == last_macro_) return;
    llvm::SmallString<64> buffer;
    append(clang::Lexer::getSpelling(sources_.getSpellingLoc(place), buffer, sources_,
                                     preprocessor_.getLangOpts()));
    last_macro_ = place;
  }

  void append(std::string_view word) {
    const bool ends_line = word == ";" || word == "{" || word == "}";
    text.append(word).push_back(ends_line ? '\n' : ' ');
    last_macro_ = {};
  }

  std::string text;

 private:
  clang::Preprocessor& preprocessor_;
  const clang::SourceManager& sources_;
  clang::SourceLocation last_macro_;
};

/// Copies the pragmas that are meant for the compiler proper.
class PragmaCopier : public clang::PragmaHandler {
 public:
  PragmaCopier(TokenWriter& writer, std::string prefix) : writer_(writer), prefix_(std::move(prefix)) {}

  void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer introducer,
                    clang::Token& token) override {
    if (writer_.is_built_in(introducer.Loc)) return;
    // The name of an extension is a macro too.
    const bool expands = preprocessor.getSpelling(token) != "OPENCL";
    writer_.text += "\n#pragma " + prefix_;
    while (token.isNot(clang::tok::eod)) {
      writer_.text += preprocessor.getSpelling(token) + " ";
      expands ? preprocessor.Lex(token) : preprocessor.LexUnexpandedToken(token);
    }
    writer_.text += '\n';
  }

 private:
  TokenWriter& writer_;
  std::string prefix_;
};

/// Keeps OpenCL's function-like macros, such as `as_uint`, from expanding, so that they read as calls.
class FunctionMacroHider : public clang::PPCallbacks {
 public:
  explicit FunctionMacroHider(const TokenWriter& writer) : writer_(writer) {}

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    auto* macro = const_cast<clang::MacroInfo*>(directive->getMacroInfo());
    if (macro->isFunctionLike() && writer_.is_built_in(name.getLocation())) macro->DisableMacro();
  }

 private:
  const TokenWriter& writer_;
};

class ExpandAction : public clang::PreprocessorFrontendAction {
 public:
  std::string text;

 private:
  void ExecuteAction() override {
    clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    TokenWriter writer(preprocessor);
    PragmaCopier pragmas(writer, "");
    PragmaCopier clang_pragmas(writer, "clang ");
    preprocessor.AddPragmaHandler(&pragmas);
    preprocessor.AddPragmaHandler("clang", &clang_pragmas);
    preprocessor.addPPCallbacks(std::make_unique<FunctionMacroHider>(writer));
    preprocessor.EnterMainSourceFile();
    clang::Token token;
    for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) writer.write(token);
    preprocessor.RemovePragmaHandler(&pragmas);
    preprocessor.RemovePragmaHandler("clang", &clang_pragmas);
    text = std::move(writer.text);
  }
};

}  // namespace

std::optional<std::string> preprocess(const Case& test_case, const DeviceProfile& device) {
  clang::IgnoringDiagConsumer silence;
  const auto compiler = make_compiler(test_case, device, silence);
  if (!compiler) return std::nullopt;
  ExpandAction action;
  compiler->ExecuteAction(action);
  if (compiler->getDiagnostics().hasErrorOccurred()) return std::nullopt;
  return std::move(action.text);
}

std::string format_source(const std::string& source) {
  clang::format::FormatStyle style = clang::format::getLLVMStyle();
  style.ColumnLimit = 100;
  style.MaxEmptyLinesToKeep = 0;
  style.AllowShortFunctionsOnASingleLine = clang::format::FormatStyle::SFS_Empty;
  style.AllowShortIfStatementsOnASingleLine = clang::format::FormatStyle::SIS_WithoutElse;
  style.AllowShortLoopsOnASingleLine = true;
  style.AllowShortBlocksOnASingleLine = clang::format::FormatStyle::SBS_Empty;
  style.BreakStringLiterals = false;
  style.SortIncludes = {};  // Never.
  const auto edits = clang::format::reformat(style, source, {clang::tooling::Range(0, source.size())});
  auto formatted = clang::tooling::applyAllReplacements(source, edits);
  if (formatted) return std::move(*formatted);
  llvm::consumeError(formatted.takeError());
  return source;
}

}  // namespace clobber
