#pragma once

#include <string>
#include <vector>

namespace clobber {

/// Prints rows with their columns aligned, and with `?` for what could steer a terminal.
void print_table(const std::vector<std::vector<std::string>>& rows, const std::string& indent = {});

}  // namespace clobber
