#pragma once

#include <dlfcn.h>

namespace clobber::worker {

/// The C library's function, which this program hides from the driver by exporting one of the same name.
/// runner/CMakeLists.txt lists them. As their callers pass no context of ours, their state has to be static.
template <class Function>
Function* hidden(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

}  // namespace clobber::worker
