#include "runner/worker/job.hpp"

#include <unistd.h>

#include <map>

#include "runner/capped_text.hpp"
#include "runner/worker/arguments.hpp"
#include "runner/worker/execution.hpp"
#include "runner/worker/lean_header.hpp"
#include "runner/worker/printed_text.hpp"
#include "runner/worker/report.hpp"

namespace clobber::worker {
namespace {

static_assert(std::is_same_v<size_t, Size3::value_type>, "launch sizes are passed to OpenCL as they are");

/// Drivers disagree on quoting, so each folder is given as a plainly named link in the working folder.
std::string include_options(const std::vector<std::string>& folders) {
  std::string options;
  for (size_t i = 0; i < folders.size(); ++i) {
    const std::string link = "include" + std::to_string(i);
    ::unlink(link.c_str());
    if (::symlink(folders[i].c_str(), link.c_str()) != 0)
      out_of_resources("the scratch folder is not writable");
    options += "-I " + link + " ";
  }
  return options;
}

Compilation compile_job(const Device& device, const protocol::Job& job) {
  const std::string options = include_options(job.include_folders) + job.options;
  if (job.lean_header) {
    const LeanHeader header(job.source, options);
    Compilation compilation = compile(device, job.source, options);
    // Only the real header may be the reason for a refusal.
    if (compilation.status == CL_SUCCESS || !header.is_in_use()) return compilation;
  }
  return compile(device, job.source, options);
}

Program build(const Device& device, const protocol::Job& job) {
  enter(Stage::Build);
  Compilation compilation = compile_job(device, job);
  CappedText log;
  log.append(query_text(clGetProgramBuildInfo, compilation.program.get(), device.id, CL_PROGRAM_BUILD_LOG));
  report(protocol::Built{log.take()});
  check(compilation.status, "clBuildProgram");
  return std::move(compilation.program);
}

void check_limit(uint64_t wanted, uint64_t limit, const std::string& what) {
  if (limit == 0 || wanted <= limit) return;
  out_of_resources("the launch needs " + std::to_string(wanted) + " " + what + ", and the device allows " +
                   std::to_string(limit) + " for this kernel");
}

/// Asked only once a launch is refused: rusticl says 32 of every kernel and runs far larger groups.
void check_group_size(const Device& device, cl_kernel kernel, const Launch& launch) {
  check_limit(volume(launch.local.value_or(Size3{})),
              query<size_t>(clGetKernelWorkGroupInfo, kernel, device.id, CL_KERNEL_WORK_GROUP_SIZE),
              "work-items in a group");
}

/// The arguments must be set, as `local` ones count.
void check_local_memory(const Device& device, cl_kernel kernel, const Launch& launch) {
  // rusticl leaves the arguments out of the kernel's figure.
  cl_ulong in_arguments = 0;
  for (const auto& argument : launch.arguments)
    in_arguments += argument.kind == ArgumentKind::Local ? argument.size() : 0;
  check_limit(std::max(in_arguments, query<cl_ulong>(clGetKernelWorkGroupInfo, kernel, device.id,
                                                     CL_KERNEL_LOCAL_MEM_SIZE)),
              query<cl_ulong>(clGetDeviceInfo, device.id, CL_DEVICE_LOCAL_MEM_SIZE), "bytes of local memory");
}

uint32_t sub_group_size(const Device& device, cl_kernel kernel, const Launch& launch) {
  // A driver without sub-groups may have a null entry point for the query.
  if (!launch.local || !device.has_sub_groups) return 0;
  return query<size_t>(clGetKernelSubGroupInfo, kernel, device.id, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                       launch.dimensions * sizeof(size_t), launch.local->data());
}

/// Returns what the kernel printed.
std::string execute(const Device& device, cl_kernel kernel, const Launch& launch) {
  const PrintedText printed;
  cl_event started = nullptr;
  const cl_int accepted =
      clEnqueueNDRangeKernel(device.queue.get(), kernel, launch.dimensions,
                             launch.offset == Size3{} ? nullptr : launch.offset.data(), launch.global.data(),
                             launch.local ? launch.local->data() : nullptr, 0, nullptr, &started);
  if (accepted != CL_SUCCESS) check_group_size(device, kernel, launch);
  check(accepted, "clEnqueueNDRangeKernel");
  const EventHandle event(started);
  check_execution(device, clFinish(device.queue.get()), "clFinish");
  // clFinish succeeds after a command that failed, whose buffers would then look like wrong results.
  const auto status = query<cl_int>(clGetEventInfo, started, CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (status < 0) check_execution(device, status, "the launch");
  return printed.read();
}

void run_launch(const Device& device, cl_kernel kernel, const Launch& launch) {
  enter(Stage::Launch);
  std::vector<BoundArgument> arguments;
  arguments.reserve(launch.arguments.size());
  for (const auto& argument : launch.arguments)
    arguments.emplace_back(device, kernel, arguments.size(), argument);
  check_local_memory(device, kernel, launch);
  check_limit(volume(launch.local.value_or(Size3{})),
              query<size_t>(clGetDeviceInfo, device.id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
              "work-items in a group");
  report(protocol::Launching{sub_group_size(device, kernel, launch)});
  LaunchOutput output{.printed = execute(device, kernel, launch)};

  enter(Stage::ReadBack);
  for (const auto& argument : arguments) output.arguments.push_back(argument.read_back());
  report(std::move(output));
}

}  // namespace

Compilation compile(const Device& device, const std::string& source, const std::string& options) {
  // An empty string is not a program to every driver.
  const char* text = source.empty() ? "\n" : source.c_str();
  auto program = create<Program>("clCreateProgramWithSource", clCreateProgramWithSource, device.context.get(),
                                 1, &text, nullptr);
  const cl_int status = clBuildProgram(program.get(), 1, &device.id, options.c_str(), nullptr, nullptr);
  return {std::move(program), status};
}

void run_job(const Device& device, const protocol::Job& job) {
  const Program program = build(device, job);
  // A kernel keeps its arguments, so a launch that sets fewer must not inherit freed ones.
  std::map<std::pair<std::string, size_t>, Kernel> kernels;
  for (const auto& launch : job.launches) {
    Kernel& kernel = kernels[{launch.kernel, launch.arguments.size()}];
    if (!kernel) {
      enter(Stage::CreateKernel);
      kernel = create<Kernel>("clCreateKernel", clCreateKernel, program.get(), launch.kernel.c_str());
    }
    if (job.takes_turns) await_turn();
    run_launch(device, kernel.get(), launch);
  }
  enter(Stage::Release);
}

}  // namespace clobber::worker
