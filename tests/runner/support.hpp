#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <thread>

#include "corpus/files.hpp"
#include "runner/discovery.hpp"
#include "runner/health.hpp"
#include "runner/usage.hpp"
#include "runner/worker.hpp"

namespace clobber::testing {

inline Target fake_target(const Environment& environment = {}) {
  static const Target found = find_targets({sibling_program("fake.icd")}).front();
  Target target = found;
  target.environment = environment;
  return target;
}

/// The health case, with a request for the fake driver.
inline Case asking_for(const std::string& request) {
  Case test_case = health_case();
  test_case.source += "// " + request + "\n";
  return test_case;
}

/// Waits for the condition; false if it has not held within a minute.
bool eventually(const auto& holds) {
  for (int attempt = 0; attempt < 6000; ++attempt) {
    if (holds()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

/// Waits for the process to die; false if it lives on for a minute.
inline bool dies(pid_t pid) {
  return eventually([&] {
    const auto threads = threads_of(pid);
    return threads.empty() || threads.front().state == 'Z';
  });
}

/// Sets a variable that the tests otherwise run without.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    ::setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { ::unsetenv(name_); }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  const char* name_;
};

}  // namespace clobber::testing
