#pragma once

// A driver for tests: Oclgrind under the name "fake-1.0", which misbehaves on request. Its `.icd` file is
// `sibling_program("fake.icd")`, and a test program that uses it lists `fake_driver` under RUNS.
//
// A request is the word `fake_ACTION_STAGE`, anywhere in the source (a comment or a name), in the build
// options, in the variable FAKE_DRIVER or in the file that FAKE_DRIVER_REQUESTS names. As
// `fake_later_ACTION_STAGE` it spares a process's first build, and as `fake_poisoned_ACTION_STAGE` it holds
// only once the process has built another program with the word `fake_poison_pill`. As
// `fake_forked_ACTION_STAGE` it holds only in a forked copy of a worker, and as `fake_odd_ACTION_STAGE` only
// in a process's first build, its third and so on.
//
// Stages: load, context, build, kernel, launch, finish, read, release.
// Actions:
//   crash     a segmentation fault          hang      a busy loop
//   abort     a failed assertion            sleep     a deadlock
//   overflow  endless recursion             spawn     waits for a child that never ends
//   exit      exit(7)                       slow      uses 0.3 s of CPU time, then goes on
//   killed    SIGKILL, as from outside      flood     prints 8 MiB, then goes on
//   refuse    returns an error              eat       takes up to 1 GiB of memory, then sleeps
//   exhaust   returns CL_OUT_OF_RESOURCES   garble    writes to descriptor 3
//   starve    returns CL_MEM_OBJECT_ALLOCATION_FAILURE
//   lose      returns CL_OUT_OF_RESOURCES, as does every later call of the process
//   fault     the same with NVIDIA's -9999  watchdog  loses the device after 0.7 s
//   reset     aborts as Mesa does after a reset of the GPU
//   stick     starts a thread, writes its id to the file `stuck-thread`, and goes on once that is traced
//   write     makes the file FAKE_DRIVER_FILE          } both print whether they
//   connect   connects to 127.0.0.1:FAKE_DRIVER_PORT   } succeeded, and go on
// Two more change results: `fake_wrong_read` flips a bit in the middle of each buffer, and
// `fake_scribble_read` damages its last guard byte. FAKE_DRIVER_VERSION replaces the version, and
// FAKE_DRIVER_GPU makes the device a GPU of that name.

#include <string>
#include <string_view>

namespace fake {

/// Notes the text of a new program, in which requests are looked for from now on.
void begin_program(std::string source);
void add_options(std::string_view options);

bool is_requested(std::string_view action, std::string_view stage);
/// Does whatever is requested at this stage, and returns the OpenCL status that the call should have.
int misbehave(std::string_view stage);

}  // namespace fake
