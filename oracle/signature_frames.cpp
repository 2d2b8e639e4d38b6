#include "oracle/signature_frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "corpus/text.hpp"
#include "oracle/signature_log.hpp"

namespace clobber {
namespace {

/// Libraries that only report or suffer another's fault.
constexpr auto bystanders =
    names("libc.so", "libc-", "libm.so", "libpthread", "libstdc++", "libc++", "libgcc_s", "libunwind",
          "libtbb", "ld-linux", "[vdso", "clobber-worker", "libOpenCL.so");

/// Functions through which every abort goes. Whatever they call is machinery too, named or not.
constexpr auto abort_machinery =
    names("llvm::report_fatal_error", "llvm::llvm_unreachable_internal", "llvm::sys::Process::Exit",
          "rust_begin_unwind", "core::panicking::", "core::result::unwrap_failed",
          "core::option::expect_failed", "core::option::unwrap_failed", "__cxa_throw", "std::terminate");

/// Containers and IR accessors: they crash on what a caller gave them, and which one does varies.
constexpr auto helpers =
    names("std::", "operator", "__gnu_cxx::", "llvm::DenseMap", "llvm::SmallVector", "llvm::SmallPtrSet",
          "llvm::StringMap", "llvm::Twine", "llvm::APInt", "llvm::ilist", "llvm::Value", "llvm::Use",
          "llvm::Type::", "llvm::Instruction::", "llvm::BasicBlock::", "llvm::IRBuilder",
          "llvm::SymbolTableListTraits");

/// Functions that call a pass.
constexpr auto pass_managers = names(
    "llvm::FPPassManager::", "llvm::legacy::", "llvm::MachineFunctionPass::runOnFunction",
    "llvm::LPPassManager::", "llvm::RGPassManager::", "llvm::PassManager::", "llvm::detail::PassModel::");

/// Other functions that run only while compiling. Oclgrind calls much of LLVM while it runs a kernel.
constexpr auto compiler_entries =
    names("clang::", "pocl_llvm_", "llvm_codegen", "pocl_check_kernel_disk_cache",
          "llvm::MCJIT::", "llvm::orc::", "LLVMRunPass", "SPIRV::");

template <size_t Size>
bool starts_with_any(std::string_view text, const std::array<std::string_view, Size>& starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

/// Without return type, template arguments, parameters, anonymous namespaces and Rust's hash.
std::string qualified_name(std::string_view symbol) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  std::string name;
  int depth = 0;
  for (; !symbol.empty(); symbol.remove_prefix(1)) {
    if (symbol.starts_with(anonymous) && symbol.size() > anonymous.size())
      symbol.remove_prefix(anonymous.size());
    if (depth == 0 && symbol.starts_with("decltype(")) symbol.remove_prefix(symbol.find(") ") + 1);
    const char c = symbol.front();
    if (depth == 0 && (c == '(' || c == '.' || name.ends_with("operator"))) break;
    if (c == '<') ++depth;
    if (depth == 0 && c == ' ') name.clear();
    if (depth == 0 && c != ' ' && c != '*' && c != '&') name += c;
    if (c == '>' && depth > 0) --depth;
  }
  constexpr size_t hash_size = std::string_view("::h0123456789abcdef").size();
  const size_t hash = name.size() - std::min(name.size(), hash_size);
  if (name.rfind("::h") == hash && name.find_first_not_of("0123456789abcdef", hash + 3) == std::string::npos)
    name.resize(hash);
  return name;
}

std::string frame_name(const Frame& frame) {
  if (!frame.symbol.empty()) return short_function_name(frame.symbol);
  return fmt::format("{}+{:#x}", frame.module.substr(0, frame.module.find(".so")), frame.offset);
}

bool is_meaningful(const Frame& frame) {
  return !frame.module.empty() && !starts_with_any(frame.module, bystanders) &&
         !starts_with_any(qualified_name(frame.symbol), helpers);
}

/// The pass in `PassModel<Unit, Pass, ...>::run`, which is often all that is left of its own `run`.
std::string modelled_pass(std::string_view symbol) {
  const size_t comma = symbol.find(", ", symbol.find("PassModel<"));
  if (comma == std::string_view::npos) return {};
  std::string_view rest = symbol.substr(comma + 2);
  const std::string name = qualified_name(rest.substr(0, rest.find_first_of("<,")));
  return name.substr(name.rfind(':') + 1);
}

/// The class of a pass's `run` or `runOnFunction`.
std::string pass_name(const Frame& frame) {
  const std::string name = frame_name(frame);
  return name.substr(0, name.find("::"));
}

}  // namespace

std::string short_function_name(std::string_view symbol) {
  const std::string name = qualified_name(symbol);
  auto parts = split_words(name, ":");
  if (parts.size() > 2) parts.erase(parts.begin(), parts.end() - 2);
  if (parts.size() == 2 && parts.front() == "llvm") parts.erase(parts.begin());
  return fmt::to_string(fmt::join(parts, "::"));
}

std::vector<std::string> meaningful_frames(const Stack& stack) {
  std::vector<std::string> found;
  for (const Frame& frame : stack) {
    if (starts_with_any(qualified_name(frame.symbol), abort_machinery)) {
      found.clear();
    } else if (std::string name = frame_name(frame);
               is_meaningful(frame) && std::ranges::count(found, name) == 0) {
      found.push_back(std::move(name));
    }
  }
  return found;
}

std::string running_pass(const Stack& stack) {
  const auto manager = std::ranges::find_if(
      stack, [](const Frame& frame) { return starts_with_any(qualified_name(frame.symbol), pass_managers); });
  if (manager == stack.end()) return {};
  if (std::string name = modelled_pass(manager->symbol); !name.empty()) return name;
  return manager == stack.begin() ? std::string() : pass_name(*(manager - 1));
}

std::string failing_pass(const RunResult& run) {
  std::string pass = run.stacks.empty() ? "" : running_pass(run.stacks.front());
  std::string dumped = dumped_pass(run.log);
  const bool named = !pass.empty() && pass.find("+0x") == std::string::npos;
  return named || dumped.empty() ? pass : dumped;
}

std::string recursing_frame(const Stack& stack) {
  std::map<std::string, unsigned> counts;
  for (const Frame& frame : stack) {
    if (is_meaningful(frame)) ++counts[frame_name(frame)];
  }
  const auto repeated = std::ranges::find_if(counts, [](const auto& entry) { return entry.second >= 4; });
  return repeated == counts.end() ? std::string() : repeated->first;
}

Culprit owner_of(const Stack& stack) {
  for (const Frame& frame : stack) {
    const std::string name = qualified_name(frame.symbol);
    if (frame.module.empty() || name.starts_with("oclgrind::KernelInvocation::")) return Culprit::Kernel;
    if (starts_with_any(name, pass_managers) || starts_with_any(name, compiler_entries))
      return Culprit::Compiler;
  }
  return Culprit::Unknown;
}

}  // namespace clobber
