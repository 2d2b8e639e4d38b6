#pragma once

#include <filesystem>

#include "corpus/error.hpp"

namespace clobber {

/// Makes the folder and its parents if they are missing. Throws InputError.
inline void make_output_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw InputError(folder.string() + ": cannot make this folder: " + error.message() + "; check -o");
}

}  // namespace clobber
