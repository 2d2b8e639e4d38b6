#include "oracle/frontend/parse.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <fmt/format.h>

#include "corpus/limits.hpp"
#include "corpus/text.hpp"
#include "oracle/frontend/arguments.hpp"
#include "oracle/frontend/builtin_headers.hpp"
#include "oracle/frontend/clang_versions.hpp"
#include "oracle/process/protocol.hpp"

namespace clobber {
namespace {

Site site_of(const clang::SourceManager& sources, const Case& test_case, clang::SourceLocation location) {
  Site site{.file = test_case.origin.path.empty() ? test_case.name : test_case.origin.path};
  if (location.isInvalid()) return site;
  const auto [file, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
  site.line = sources.getLineNumber(file, offset);
  site.column = sources.getColumnNumber(file, offset);
  const std::string_view text = sources.getBufferData(file);
  const std::string_view line = text.substr(offset - (site.column - 1));
  constexpr size_t longest_excerpt = 4000;
  site.excerpt = line.substr(0, std::min(line.find('\n'), longest_excerpt));
  if (file == sources.getMainFileID()) {
    site.line = test_case.file_line(site.line);
  } else {
    site.file = sources.getBufferName(sources.getFileLoc(location));
  }
  return site;
}

class Listener : public clang::DiagnosticConsumer {
 public:
  Listener(const Case& test_case, Remarks& remarks) : case_(test_case), remarks_(remarks) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    if (level < clang::DiagnosticsEngine::Warning) return;
    const unsigned id = diagnostic.getID();
    if (id == clang::diag::warn_unsequenced_mod_mod || id == clang::diag::warn_unsequenced_mod_use) {
      remarks_.unsequenced.emplace(diagnostic.getLocation().getRawEncoding(),
                                   diagnostic.getRange(0).getBegin().getRawEncoding());
    }
    const bool error = level > clang::DiagnosticsEngine::Warning;
    const bool extension = clang_versions::is_about_extension(diagnostic) && remarks_.nonstandard.empty();
    constexpr size_t most_warnings = 200;
    if (remarks_.error.kind != ProblemKind::None ||
        (!error && !extension && remarks_.warnings.size() >= most_warnings))
      return;

    llvm::SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    const std::string message(text);
    const Site site = diagnostic.hasSourceManager()
                          ? site_of(diagnostic.getSourceManager(), case_, diagnostic.getLocation())
                          : Site{};
    if (error) {
      remarks_.error = {.kind = ProblemKind::CompileError, .message = message, .sites = {site}};
      return;
    }
    remarks_.warnings.push_back(fmt::format("line {}: {}", site.line, message));
    if (extension) remarks_.nonstandard = remarks_.warnings.back();
  }

 private:
  const Case& case_;
  Remarks& remarks_;
};

/// Notices `#if` lines that ask which compiler this is: a driver may take the other branch.
class VendorConditions : public clang::PPCallbacks {
 public:
  VendorConditions(clang::Preprocessor& preprocessor, std::string& caveat)
      : preprocessor_(preprocessor), caveat_(caveat) {}

  void If(clang::SourceLocation place, clang::SourceRange /*condition*/,
          ConditionValueKind /*value*/) override {
    scan(place);
  }
  void Elif(clang::SourceLocation place, clang::SourceRange /*condition*/, ConditionValueKind value,
            clang::SourceLocation /*if_place*/) override {
    if (value != CVK_NotEvaluated) scan(place);
  }
  void Ifdef(clang::SourceLocation place, const clang::Token& /*name*/,
             const clang::MacroDefinition& /*macro*/) override {
    scan(place);
  }
  void Ifndef(clang::SourceLocation place, const clang::Token& /*name*/,
              const clang::MacroDefinition& /*macro*/) override {
    scan(place);
  }

 private:
  /// `__CUDACC__` is not among them: source that is shared with CUDA tests it, and no OpenCL compiler has it.
  static bool names_a_vendor(std::string_view word) {
    constexpr std::array prefixes = {
        "__clang", "__llvm",     "__gnuc",     "__has_",      "__spir", "__x86",   "__i386",
        "__amd",   "__r600",     "__nv",       "__cuda_arch", "__ptx",  "__intel", "__arm",
        "__aarch", "__apple",    "__linux",    "__sse",       "__avx",  "__cpu",   "__gpu",
        "__gfx",   "__optimize", "__embedded", "fp_fast_fma", "pocl_"};
    const std::string lower = to_lower(word);
    return std::ranges::any_of(prefixes, [&](const char* prefix) { return lower.starts_with(prefix); });
  }

  void scan(clang::SourceLocation place) {
    const auto& sources = preprocessor_.getSourceManager();
    if (!caveat_.empty() || sources.isInSystemHeader(place)) return;
    const char* begin = sources.getCharacterData(place);
    const char* end = begin;
    while (*end != '\0' && (*end != '\n' || end[-1] == '\\')) ++end;
    for (const auto word : split_words({begin, end}, " \t\n()!&|<>=+-*/\\")) {
      if (names_a_vendor(word))
        caveat_ = fmt::format("the source tests {}, which differs between compilers", word);
    }
  }

  clang::Preprocessor& preprocessor_;
  std::string& caveat_;
};

/// Ends the process once the source is past a limit, since Clang cannot be stopped from within.
class SizeGuard : public clang::PPCallbacks {
 public:
  SizeGuard(clang::Preprocessor& preprocessor, const Case& test_case)
      : sources_(preprocessor.getSourceManager()), case_(test_case) {
    preprocessor.setPreprocessToken(true);
    preprocessor.setTokenWatcher([this](const clang::Token& token) { count(token); });
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*macro*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    count(name);
  }

 private:
  static uintptr_t stack_top() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

  void count(const clang::Token& token) {
    if (++tokens_ > limits::tokens) {
      give_up(token,
              fmt::format("with its macros expanded, the source is over the limit of {} tokens; shorten it",
                          limits::tokens));
    }
    if (token.isOneOf(clang::tok::comma, clang::tok::semi, clang::tok::l_brace, clang::tok::r_brace))
      expression_start_ = tokens_;
    if (tokens_ - expression_start_ > limits::expression_tokens) {
      give_up(token, fmt::format(
                         "with its macros expanded, this expression is over the limit of {} tokens; split it",
                         limits::expression_tokens));
    }
    if (stack_top() + limits::parser_stack < stack_base_) {
      give_up(token,
              fmt::format("the code nests so deeply that reading it is over the limit of {} MiB of stack; "
                          "split the expression or the chain of statements",
                          limits::parser_stack >> 20));
    }
  }

  [[noreturn]] void give_up(const clang::Token& token, const std::string& message) const {
    clang::SourceLocation place = sources_.getExpansionLoc(token.getLocation());
    while (place.isValid() && !sources_.isWrittenInMainFile(place))
      place = sources_.getIncludeLoc(sources_.getFileID(place));
    fmt::print(stderr, "{} {}", site_of(sources_, case_, place).line, message);
    std::_Exit(analysis::over_limit_status);
  }

  const clang::SourceManager& sources_;
  const Case& case_;
  uintptr_t stack_base_ = stack_top();
  uint64_t tokens_ = 0;
  uint64_t expression_start_ = 0;
};

}  // namespace

std::unique_ptr<clang::CompilerInstance> make_compiler(const Case& test_case, const DeviceProfile& device,
                                                       clang::DiagnosticConsumer& diagnostics) {
  const auto arguments = compiler_arguments(test_case, device);
  std::vector<const char*> pointers;
  pointers.reserve(arguments.size());
  for (const auto& argument : arguments) pointers.push_back(argument.c_str());

  auto compiler = std::make_unique<clang::CompilerInstance>();
  // Once for errors in the options, and again to obey those about warnings.
  clang_versions::report_to(diagnostics, *compiler);
  if (!clang::CompilerInvocation::CreateFromArgs(compiler->getInvocation(), pointers,
                                                 compiler->getDiagnostics()))
    return nullptr;
  clang_versions::report_to(diagnostics, *compiler);
  for (const auto& [name, text] : builtin_headers()) {
    const std::string path = fmt::format("{}/{}", builtin_header_folder, name);
    compiler->getPreprocessorOpts().addRemappedFile(path,
                                                    llvm::MemoryBuffer::getMemBuffer(text, path).release());
  }
  const clang::InputKind kind(clang::Language::OpenCL);
  compiler->getFrontendOpts().Inputs = {
      clang::FrontendInputFile(llvm::MemoryBufferRef(test_case.source, "case.cl"), kind)};
  return compiler;
}

class ParsedProgram::Session {
 public:
  Session(const Case& test_case, const DeviceProfile& device, Remarks& remarks)
      : listener_(test_case, remarks), compiler_(make_compiler(test_case, device, listener_)) {
    begun_ = compiler_ && compiler_->createTarget() &&
             action_.BeginSourceFile(*compiler_, compiler_->getFrontendOpts().Inputs[0]);
    if (!begun_) return;
    auto& preprocessor = compiler_->getPreprocessor();
    preprocessor.addPPCallbacks(std::make_unique<VendorConditions>(preprocessor, remarks.caveat));
    preprocessor.addPPCallbacks(std::make_unique<SizeGuard>(preprocessor, test_case));
    llvm::consumeError(action_.Execute());
  }
  ~Session() {
    if (begun_) action_.EndSourceFile();
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  clang::ASTContext* context() const { return begun_ ? &compiler_->getASTContext() : nullptr; }
  const clang::SourceManager& sources() const { return compiler_->getSourceManager(); }

 private:
  Listener listener_;
  std::unique_ptr<clang::CompilerInstance> compiler_;
  clang::SyntaxOnlyAction action_;
  bool begun_ = false;
};

ParsedProgram::ParsedProgram(const Case& test_case, const DeviceProfile& device)
    : case_(test_case), session_(std::make_unique<Session>(test_case, device, remarks_)) {
  if (context() == nullptr && valid())
    remarks_.error = {ProblemKind::CompileError, "Clang refuses the build options"};
}

ParsedProgram::~ParsedProgram() = default;

clang::ASTContext* ParsedProgram::context() const { return session_->context(); }

Site ParsedProgram::site(clang::SourceLocation location) const {
  return site_of(session_->sources(), case_, location);
}

}  // namespace clobber
