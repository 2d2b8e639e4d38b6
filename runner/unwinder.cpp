#include "runner/unwinder.hpp"

#include <cxxabi.h>
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <fmt/format.h>

#include <memory>

#include "runner/descriptor.hpp"

namespace clobber {
namespace {

constexpr size_t deepest_walk = 4096;
/// Frames kept at each end of a stack.
constexpr size_t kept_frames = 48;
constexpr size_t longest_symbol = 400;
/// Every sample of a slow compiler brings new addresses.
constexpr size_t most_symbols = 4096;

int no_debug_file(Dwfl_Module*, void**, const char*, Dwarf_Addr, const char*, const char*, GElf_Word,
                  char**) {
  return -1;
}

constexpr Dwfl_Callbacks callbacks{.find_elf = dwfl_linux_proc_find_elf, .find_debuginfo = no_debug_file};

struct Site {
  /// Inside the instruction: for a caller, that is just before the return address.
  Dwarf_Addr address = 0;
  Dwfl_Module* module = nullptr;
  /// Empty for code made at run time.
  std::string path;
  Dwarf_Addr offset = 0;
};

struct Walk {
  Dwfl* session;
  std::string scratch;
  std::vector<Site> sites;
};

Site locate(const Walk& walk, Dwarf_Addr address) {
  Dwfl_Module* module = dwfl_addrmodule(walk.session, address);
  if (module == nullptr) return {};
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  const std::string path =
      dwfl_module_info(module, nullptr, &start, &end, nullptr, nullptr, nullptr, nullptr);
  if (address >= end || path.starts_with(walk.scratch) || path.starts_with("/memfd:")) return {};
  return {address, module, path, address - start};
}

int visit_frame(Dwfl_Frame* frame, void* context) {
  auto& walk = *static_cast<Walk*>(context);
  Dwarf_Addr address = 0;
  bool interrupted = false;
  if (!dwfl_frame_pc(frame, &address, &interrupted)) return DWARF_CB_ABORT;
  walk.sites.push_back(locate(walk, interrupted ? address : address - 1));
  // Code made at run time seldom says how to unwind it, so whatever follows would be a guess.
  const bool lost = walk.sites.back().path.empty();
  return lost || walk.sites.size() >= deepest_walk ? DWARF_CB_ABORT : DWARF_CB_OK;
}

std::string symbol_at(const Site& site) {
  GElf_Off offset = 0;
  GElf_Sym symbol{};
  const char* name =
      dwfl_module_addrinfo(site.module, site.address, &offset, &symbol, nullptr, nullptr, nullptr);
  // In a stripped library the nearest exported symbol is usually another function's.
  if (name == nullptr || offset >= symbol.st_size) return {};
  const std::string mangled(name, std::strcspn(name, "@"));
  const std::unique_ptr<char, void (*)(void*)> plain(
      mangled.starts_with("_Z") ? abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr) : nullptr,
      std::free);
  return (plain ? std::string(plain.get()) : mangled).substr(0, longest_symbol);
}

}  // namespace

Stack Unwinder::unwind(pid_t thread, const std::filesystem::path& scratch) {
  const std::unique_ptr<Dwfl, void (*)(Dwfl*)> session(dwfl_begin(&callbacks), dwfl_end);
  if (!session || dwfl_linux_proc_report(session.get(), thread) != 0 ||
      dwfl_report_end(session.get(), nullptr, nullptr) != 0 ||
      dwfl_linux_proc_attach(session.get(), thread, true) != 0) {
    return {};
  }
  Walk walk{session.get(), scratch};
  dwfl_getthread_frames(session.get(), thread, visit_frame, &walk);
  if (walk.sites.size() > 2 * kept_frames) {
    walk.sites.erase(walk.sites.begin() + kept_frames, walk.sites.end() - kept_frames);
  }
  if (symbols_.size() > most_symbols) symbols_.clear();
  Stack stack;
  for (const Site& site : walk.sites) {
    const auto [known, is_new] = symbols_.try_emplace({site.path, site.offset});
    if (is_new && !site.path.empty()) known->second = symbol_at(site);
    stack.push_back({std::filesystem::path(site.path).filename(), site.offset, known->second});
  }
  return stack;
}

std::string build_id_of(const std::filesystem::path& file) {
  const Descriptor opened(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(opened.get(), ELF_C_READ_MMAP, nullptr), elf_end);
  const void* id = nullptr;
  const ssize_t size = elf ? dwelf_elf_gnu_build_id(elf.get(), &id) : 0;
  if (size <= 0) return {};
  const auto* first = static_cast<const uint8_t*>(id);
  return fmt::format("{:02x}", fmt::join(first, first + size, ""));
}

}  // namespace clobber
