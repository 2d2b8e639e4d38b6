#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clobber {

/// A campaign as a job array.
struct ArrayJob {
  unsigned shards = 1;
  /// Where snapshots and logs go; absolute.
  std::filesystem::path folder;
  /// For sbatch, each as `--name` or `--name=value`. They overrule ours, and a later one an earlier.
  std::vector<std::string> options;
  /// For `clobber fuzz`, all but `--shard` and `--db`.
  std::vector<std::string> arguments;
  /// Whether to add `--jobs`, with the number of CPUs that the task is given.
  bool fills_cpus = false;
};

/// It runs this program, in this working folder. Throws InputError for text that sbatch could not be told.
std::string batch_script(const ArrayJob& job);

struct Submission {
  std::string job;
  /// What else sbatch said.
  std::vector<std::string> remarks;
};

/// Throws InputError if there is no sbatch, or it refuses.
Submission run_sbatch(const std::filesystem::path& script);

}  // namespace clobber
