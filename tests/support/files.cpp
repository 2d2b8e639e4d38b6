#include "tests/support/files.hpp"

#include <cstdlib>
#include <system_error>

#include "corpus/files.hpp"

namespace clobber::testing {

std::filesystem::path source_path(std::string_view relative) {
  return std::filesystem::path(CLOBBER_SOURCE_DIR) / relative;
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "test-clobber-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryFolder::write(std::string_view name, std::string_view text) const {
  auto file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  write_file(file, text);
  return file;
}

}  // namespace clobber::testing
