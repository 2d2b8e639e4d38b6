#include "runner/worker/become.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "runner/worker/opencl.hpp"
#include "runner/worker/report.hpp"

namespace clobber::worker {

void become(const protocol::Become& request) {
  std::vector<std::string> words = request.words;
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  enter(Stage::Build);
  ::execv(request.program.c_str(), arguments.data());
  const std::string reason = std::strerror(errno);
  enter(Stage::Load);
  throw Failure{{Ending::Refused, 0, "cannot run " + request.program + ": " + reason}};
}

}  // namespace clobber::worker
