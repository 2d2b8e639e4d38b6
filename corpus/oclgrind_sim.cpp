#include <fmt/format.h>

#include <algorithm>

#include "corpus/argument_text.hpp"
#include "corpus/error.hpp"
#include "corpus/files.hpp"
#include "corpus/header.hpp"
#include "corpus/importers.hpp"
#include "corpus/launch_shape.hpp"
#include "corpus/limits.hpp"
#include "corpus/text.hpp"

namespace clobber {
namespace {

/// The words of a `.sim` file, with `<` and `>` as words of their own.
class Words {
 public:
  explicit Words(std::string_view text) {
    unsigned number = 0;
    for (const auto line : split_lines(text)) {
      ++number;
      for (auto word : split_words(line.substr(0, line.find('#')))) {
        while (!word.empty()) {
          const size_t size = std::max<size_t>(1, std::min(word.find_first_of("<>"), word.size()));
          words_.emplace_back(word.substr(0, size), number);
          word.remove_prefix(size);
        }
      }
    }
  }

  bool done() const { return next_ == words_.size(); }
  /// Of the last word taken.
  unsigned line() const { return next_ == 0 ? 1 : words_[next_ - 1].second; }
  std::string_view take(std::string_view what) {
    if (done()) throw InputError(fmt::format("the file ends where {} should follow", what));
    return words_[next_++].first;
  }
  Size3 take_size(std::string_view what) {
    Size3 size{};
    for (auto& side : size) side = parse_sizes(take(what))[0];
    return size;
  }

 private:
  std::vector<std::pair<std::string_view, unsigned>> words_;
  size_t next_ = 0;
};

/// What stands between `<` and `>`.
struct Descriptor {
  Scalar scalar = Scalar::UChar;
  uint64_t size = 0;
  std::string_view fill;
  std::string_view range;
  bool hex = false;
  bool noinit = false;
  bool null = false;

  uint64_t value(std::string_view word) const {
    const bool bare_hex = hex && !is_floating(scalar) && !to_lower(word).starts_with("0x");
    const auto bits = parse_scalar(scalar, (bare_hex ? "0x" : "") + std::string(word));
    if (!bits) throw InputError(fmt::format("'{}' is not a value of type {}", word, name_of(scalar)));
    return *bits;
  }
};

Descriptor read_descriptor(Words& words, const Parameter& parameter) {
  if (words.take("argument " + parameter.name) != "<") {
    throw InputError(
        fmt::format("argument {} must start with a header like <size=16 fill=0>", parameter.name));
  }
  Descriptor descriptor{.scalar = parameter.type.scalar};
  for (auto word = words.take("'>'"); word != ">"; word = words.take("'>'")) {
    const auto value = word.substr(word.find('=') + 1);
    if (const auto scalar = from_name<Scalar>(word))
      descriptor.scalar = *scalar;
    else if (word.starts_with("size="))
      descriptor.size = parse_sizes(value)[0];
    else if (word.starts_with("fill="))
      descriptor.fill = value;
    else if (word.starts_with("range="))
      descriptor.range = value;
    else if (word == "hex")
      descriptor.hex = true;
    else if (word == "noinit")
      descriptor.noinit = true;
    else if (word == "null")
      descriptor.null = true;
    else if (word != "dump" && word != "ro" && word != "wo")
      throw InputError(fmt::format("'{}' is not known in an argument's header", word));
  }
  if (!descriptor.null && (descriptor.size == 0 || descriptor.size % size_of(descriptor.scalar) != 0 ||
                           descriptor.size > limits::argument_bytes)) {
    throw InputError(fmt::format("argument {} needs a size= that is a multiple of {}, up to {} MiB",
                                 parameter.name, size_of(descriptor.scalar), limits::argument_bytes >> 20));
  }
  return descriptor;
}

Bytes read_data(Words& words, const Descriptor& descriptor) {
  const Scalar scalar = descriptor.scalar;
  const auto range = split_words(descriptor.range, ":");
  if (!descriptor.range.empty() && range.size() != 3)
    throw InputError("a range is written range=START:STEP:END");
  const bool listed = range.empty() && descriptor.fill.empty();
  uint64_t next = listed ? 0 : descriptor.value(range.empty() ? descriptor.fill : range[0]);
  const uint64_t step = range.empty() ? 0 : descriptor.value(range[1]);
  Bytes data(descriptor.size);
  for (uint64_t i = 0; i < descriptor.size / size_of(scalar); ++i) {
    store_scalar(data, scalar, i, listed ? descriptor.value(words.take("a value")) : next);
    if (step == 0) continue;
    next = is_floating(scalar)
               ? floating_bits(scalar, floating_value(scalar, next) + floating_value(scalar, step))
               : next + step;
  }
  return data;
}

Argument read_argument(Words& words, const Parameter& parameter, uint64_t& total) {
  const Descriptor descriptor = read_descriptor(words, parameter);
  if (descriptor.null) return {.kind = ArgumentKind::Null};
  count_bytes(total, descriptor.size);
  if (parameter.kind == ArgumentKind::Image || parameter.kind == ArgumentKind::Sampler) {
    throw InputError(
        fmt::format("argument {}: a .sim file cannot describe an image or a sampler; write a case header",
                    parameter.name));
  }
  Argument argument{.kind = parameter.kind, .type = {descriptor.scalar}};
  if (parameter.kind == ArgumentKind::Value || parameter.kind == ArgumentKind::Struct) {
    if (descriptor.size != parameter.size)
      throw InputError(fmt::format("argument {} needs size={}", parameter.name, parameter.size));
    if (descriptor.noinit)
      throw InputError(
          fmt::format("argument {} is no buffer, so it needs a value; remove noinit", parameter.name));
    argument.type = parameter.type;
  }
  argument.count = descriptor.size / argument.type.size();
  if (parameter.kind != ArgumentKind::Local && !descriptor.noinit)
    argument.input = read_data(words, descriptor);
  return argument;
}

void read_launch(Words& words, Case& test_case, const KernelLookup& lookup) {
  Launch launch{.name = "run", .kernel = std::string(words.take("the kernel's name")), .dimensions = 3};
  const auto kernels = lookup(test_case);
  if (!kernels) return;  // With no signature the arguments cannot be read; the build is still a test.
  const auto kernel = std::ranges::find(*kernels, launch.kernel, &KernelSignature::name);
  if (kernel == kernels->end())
    throw InputError(fmt::format("{} has no kernel '{}'", test_case.origin.path, launch.kernel));
  launch.global = words.take_size("the global size");
  launch.local = words.take_size("the local size");
  settle_shape(launch);
  uint64_t total = 0;
  for (const auto& parameter : kernel->parameters)
    launch.arguments.push_back(read_argument(words, parameter, total));
  if (!words.done())
    throw InputError(fmt::format("'{}' follows the last argument; remove it", words.take("")));
  test_case.launches.push_back(std::move(launch));
}

}  // namespace

Case parse_oclgrind_sim(std::string_view text, const std::filesystem::path& file,
                        const KernelLookup& lookup) {
  Words words(text);
  try {
    // Oclgrind looks in the working folder; the file's own folder serves from anywhere.
    std::filesystem::path program = words.take("the program's file name");
    if (std::error_code unusable; exists(file.parent_path() / program, unusable))
      program = file.parent_path() / program;
    Case test_case{.name = file.stem(), .source = read_text(program), .origin = {.path = program}};
    read_launch(words, test_case, lookup);
    return test_case;
  } catch (const InputError& error) {
    fail_at(file, words.line(), error.what());
  }
}

}  // namespace clobber
