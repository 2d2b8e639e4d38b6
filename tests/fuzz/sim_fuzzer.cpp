// Whatever follows the program's name in a `.sim` file gives whole arguments, or an InputError.

#include "corpus/error.hpp"
#include "corpus/importers.hpp"
#include "tests/fuzz/harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace clobber;
  const auto lookup = [](const Case& /*program*/) {
    return std::vector<KernelSignature>{
        {"k",
         {{"n", "int", ArgumentKind::Value, {Scalar::Int}, 4},
          {"p", "global float *", ArgumentKind::Buffer, {Scalar::Float}, 4},
          {"t", "local short *", ArgumentKind::Local, {Scalar::Short}, 2},
          {"v", "uchar3", ArgumentKind::Value, {Scalar::UChar, 3}, 4},
          {"s", "struct S", ArgumentKind::Struct, {Scalar::UChar}, 6, true}}}};
  };
  try {
    const Case read =
        parse_oclgrind_sim("/dev/null\n" + std::string(testing::as_text(data, size)), "fuzz.sim", lookup);
    for (const Argument& argument : read.launches.at(0).arguments) {
      const bool by_value = argument.kind == ArgumentKind::Value || argument.kind == ArgumentKind::Struct;
      testing::require(argument.input.size() == argument.size() || (argument.input.empty() && !by_value),
                       "an argument has all its bytes, unless it is memory with no contents");
    }
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
