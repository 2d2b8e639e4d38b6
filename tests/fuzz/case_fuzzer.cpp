// Any text is a case or gets an InputError, and a case's launches survive being written.

#include "corpus/case_file.hpp"
#include "corpus/error.hpp"
#include "corpus/text.hpp"
#include "tests/fuzz/harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace clobber;
  const std::string_view text = testing::as_text(data, size);
  // The first would open any file, and read_text lets neither of the others through.
  if (to_lower(text).find("program_source_file") != std::string::npos ||
      text.find_first_of(std::string_view("\0\r", 2)) != std::string_view::npos)
    return -1;
  Case read;
  try {
    read = parse_case(text, "fuzz.cl");
  } catch (const InputError&) {
    return 0;
  }
  const std::string written = format_case(read);
  const Case again = parse_case(written, "fuzz.cl");
  testing::require(again.launches.size() == read.launches.size(), "writing a case keeps its launches");
  for (size_t i = 0; i < read.launches.size(); ++i) {
    const Launch& before = read.launches[i];
    const Launch& after = again.launches[i];
    testing::require(after.global == before.global && after.local == before.local &&
                         after.offset == before.offset && after.arguments.size() == before.arguments.size(),
                     "writing a launch keeps its shape");
  }
  return 0;
}
