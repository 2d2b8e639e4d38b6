#include "tools/core/load_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "corpus/argument_text.hpp"
#include "corpus/bare_kernel.hpp"
#include "corpus/case_file.hpp"
#include "corpus/error.hpp"
#include "corpus/header.hpp"
#include "corpus/launch_shape.hpp"
#include "corpus/text.hpp"

namespace clobber {
namespace {

namespace fs = std::filesystem;

/// The options with each `-I` folder made absolute: a case's own are relative to its folder, a user's are
/// not.
std::string from_working_folder(const std::string& build_options) {
  const BuildOptions options = split_build_options({.build_options = build_options});
  std::string text = fmt::format("{}", fmt::join(options.words, " "));
  for (const auto& folder : options.include_folders) text += fmt::format(" -I\"{}\"", folder);
  return text;
}

void reshape(Launch& launch, const CaseOptions& options, bool invented) {
  if (!options.local.empty()) {
    const auto sizes =
        to_lower(options.local) == "null" ? std::vector<uint64_t>() : parse_sizes(options.local);
    launch.local = sizes.empty() ? std::nullopt : std::optional(to_size3(sizes));
    launch.dimensions = std::max<unsigned>(launch.dimensions, sizes.size());
    if (invented && launch.local)
      launch.global = {2 * (*launch.local)[0], (*launch.local)[1], (*launch.local)[2]};
  }
  if (!options.global.empty()) {
    const auto sizes = parse_sizes(options.global);
    launch.global = to_size3(sizes);
    launch.dimensions = sizes.size();
  }
  settle_shape(launch);
}

Launch invent_launch(const KernelSignature& kernel, const CaseOptions& options) {
  Launch launch{.name = kernel.name,
                .kernel = kernel.name,
                .local = kernel.required_group_size.value_or(Size3{8, 1, 1})};
  const Size3 local = *launch.local;
  launch.dimensions = local[2] > 1 ? 3 : local[1] > 1 ? 2 : 1;
  launch.global = {2 * local[0], local[1], local[2]};
  reshape(launch, options, true);
  for (size_t d = 0; options.local.empty() && !kernel.required_group_size && d < 3; ++d) {
    (*launch.local)[d] = std::gcd(launch.global[d], uint64_t{launch.dimensions == 1 ? 8U : 4U});
  }
  invent_arguments(launch, kernel);
  return launch;
}

const KernelSignature* signature_of(const std::vector<KernelSignature>& kernels, const Launch& launch) {
  const auto found = std::ranges::find(kernels, launch.kernel, &KernelSignature::name);
  return found == kernels.end() ? nullptr : &*found;
}

void set_arguments(Case& test_case, const std::vector<KernelSignature>& kernels, const CaseOptions& options) {
  for (const std::string& assignment : options.arguments) {
    bool used = false;
    try {
      for (Launch& launch : test_case.launches)
        used = set_argument(launch, signature_of(kernels, launch), assignment) || used;
    } catch (const InputError& error) {
      throw InputError(fmt::format("--arg '{}': {}", assignment, error.what()));
    }
    if (!used && !test_case.launches.empty())
      throw InputError(fmt::format(
          "--arg '{}': the kernel has no such parameter; give its name or its index from 0", assignment));
  }
}

/// piglit has no way to write a `local` argument but as a null buffer.
void recognise_local_arguments(Launch& launch, const KernelSignature* kernel) {
  for (size_t i = 0; kernel != nullptr && i < std::min(launch.arguments.size(), kernel->parameters.size());
       ++i) {
    if (launch.arguments[i].kind == ArgumentKind::Null && kernel->parameters[i].kind == ArgumentKind::Local)
      launch.arguments[i].kind = ArgumentKind::Local;
  }
}

void apply(Analyser& analyser, Case& test_case, const CaseOptions& options) {
  const bool bare = test_case.launches.empty() && test_case.origin.header_height == 0;
  const bool has_null = std::ranges::any_of(test_case.launches, [](const Launch& launch) {
    return std::ranges::count(launch.arguments, ArgumentKind::Null, &Argument::kind) != 0;
  });
  const auto found =
      bare || has_null || !options.arguments.empty() ? analyser.kernels(test_case) : std::nullopt;
  const auto kernels = found.value_or(std::vector<KernelSignature>());
  const bool reshaped = !options.global.empty() || !options.local.empty();

  std::vector<std::string> names;
  for (Launch& launch : test_case.launches) {
    names.push_back(launch.kernel);
    if (reshaped) reshape(launch, options, false);
    // They were the results of another launch.
    for (Argument& argument : launch.arguments) {
      if (reshaped || !options.arguments.empty()) argument.expected.clear();
    }
  }
  uint64_t invented_bytes = 0;
  for (const KernelSignature& kernel : bare ? kernels : std::vector<KernelSignature>()) {
    names.push_back(kernel.name);
    if (!options.kernel.empty() && options.kernel != kernel.name) continue;
    for (const Argument& argument : test_case.launches.emplace_back(invent_launch(kernel, options)).arguments)
      count_bytes(invented_bytes, argument.size());
  }
  if (!options.kernel.empty() && !names.empty()) {
    std::erase_if(test_case.launches, [&](const Launch& launch) { return launch.kernel != options.kernel; });
    names.erase(std::unique(names.begin(), names.end()), names.end());
    if (test_case.launches.empty())
      throw InputError(fmt::format("there is no kernel '{}' to launch; choose from {}", options.kernel,
                                   fmt::join(names, ", ")));
  }
  if (bare && found && kernels.empty())
    throw InputError("there is no kernel in it; give a file with a 'kernel void' function");
  set_arguments(test_case, kernels, options);
  for (Launch& launch : test_case.launches) recognise_local_arguments(launch, signature_of(kernels, launch));
}

/// A correct compiler may take for ever over such source, or overflow its stack.
void refuse_excess(Analyser& analyser, const Case& test_case) {
  const Problem problem = analyser
                              .evaluate({.source = test_case.source,
                                         .build_options = test_case.build_options,
                                         .origin = test_case.origin})
                              .problem;
  if (problem.kind == ProblemKind::MemoryBudget && !problem.sites.empty())
    fail_at(test_case.origin.path, problem.sites[0].line, problem.message);
}

}  // namespace

void CaseOptions::declare(Command& command) {
  command.option("--kernel", &kernel, "Launch only this kernel", "NAME")
      .option("--global", &global, "The global size, like 64 or 16,16", "SIZES")
      .option("--local", &local, "The local size, or 'null' to let the driver choose", "SIZES")
      .option("--arg", &arguments, "Set an argument: n=7, 'out=[256]', 'in=[4] 1 2 3 4'; repeats",
              "NAME=VALUE")
      .option("--options", &build_options, "Build options to add, like --options='-DN=4 -I include'", "TEXT");
}

Case load_program(Analyser& analyser, const std::string& path, const CaseOptions& options) {
  const auto with_options = [&](Case test_case) {
    if (!options.build_options.empty())
      test_case.build_options =
          trim(test_case.build_options + " " + from_working_folder(options.build_options));
    return test_case;
  };
  return with_options(
      read_case(path, [&](const Case& program) { return analyser.kernels(with_options(program)); }));
}

Case load_case(Analyser& analyser, const std::string& path, const CaseOptions& options) {
  Case test_case = load_program(analyser, path, options);
  refuse_excess(analyser, test_case);
  try {
    apply(analyser, test_case, options);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path, error.what()));
  }
  return test_case;
}

std::vector<std::string> expand_case_paths(const std::vector<std::string>& paths) {
  std::vector<std::string> files;
  for (const std::string& path : paths) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      files.push_back(path);
      continue;
    }
    const size_t first = files.size();
    for (fs::recursive_directory_iterator entry(path, error); !error && entry != fs::end(entry);
         entry.increment(error)) {
      const std::string extension = to_lower(entry->path().extension().string());
      if (!entry->is_directory() &&
          (extension == ".cl" || extension == ".program_test" || extension == ".sim"))
        files.push_back(entry->path());
    }
    if (error)
      throw InputError(fmt::format("{}: cannot list it: {}; check its permissions", path, error.message()));
    if (files.size() == first)
      throw InputError(fmt::format("{}: there is no .cl, .program_test or .sim file in this folder", path));
    std::sort(files.begin() + static_cast<std::ptrdiff_t>(first), files.end());
  }
  return files;
}

}  // namespace clobber
