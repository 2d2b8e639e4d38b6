// Linked into every instrumented program, so that these hold however it is started.
// A report ends the program with status 99, which no test expects.

extern "C" const char* __asan_default_options() {
  return "exitcode=99"
         // Tests crash Clang on purpose, and the analyser must then die of that signal.
         ":handle_segv=0:handle_sigbus=0:handle_sigfpe=0"
         // Clang's allocators poison memory in its headers, but its libraries were not built to unpoison it.
         ":allow_user_poisoning=0"
         // The evaluator handles a refused allocation itself.
         ":allocator_may_return_null=1"
         // Tests may preload a library to inject faults.
         ":verify_asan_link_order=0";
}

extern "C" const char* __ubsan_default_options() { return "exitcode=99:print_stacktrace=1"; }
