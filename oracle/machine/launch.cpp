#include "oracle/machine/launch.hpp"

#include <algorithm>
#include <cmath>

#include "oracle/machine/builtins.hpp"

namespace clobber::machine {
namespace {

/// OpenCL API, CL_DEVICE_MEM_BASE_ADDR_ALIGN: at least the size of the largest built-in type.
constexpr uint32_t buffer_alignment = 128;

Size3 chosen_group(const Launch& launch, bool large) {
  Size3 local{1, 1, 1};
  for (uint64_t d = 0, room = large ? 256 : 1; d < 3; room /= local[d++]) {
    for (local[d] = room; launch.global[d] % local[d] != 0;) --local[d];
  }
  return local;
}

Latitude latitude_of(uint64_t offset, unsigned size, Word word) {
  const Scalar scalar = size == 2 ? Scalar::Half : size == 4 ? Scalar::Float : Scalar::Double;
  if (word.tag == tag::anything) return {offset, scalar, -HUGE_VAL, HUGE_VAL, true};
  if (word.tag == tag::any_nan) return {offset, scalar, 1, 0, true};
  const double value = floating_value(scalar, word.bits);
  return {offset, scalar, value - tag::distance(word.tag), value + tag::distance(word.tag), false};
}

ReferenceBuffer read_back(const Region& region) {
  const Cells cells = region.at(region.base);
  ReferenceBuffer buffer{.bytes = Bytes(cells.data, cells.data + region.size)};
  for (uint64_t offset = 0; offset < region.size; ++offset) {
    const Tag found = cells.tags[offset];
    if (tag::is_exact(found)) continue;
    if (tag::is_blank(found)) {
      buffer.unspecified.resize(region.size);
      buffer.unspecified[offset] = 1;
      buffer.bytes[offset] = 0;
      continue;
    }
    const Tag next = cells.tags[offset + 1];
    const unsigned size = tag::kind(next) == tag::Kind::Tail ? tag::payload(next) : 0;
    const bool whole = size != 0 && offset + size <= region.size;
    const Word word = whole ? (cells + offset).load(size) : Word{0, as_number(found)};
    if (!tag::is_inexact(word.tag)) fail_use(word.tag, "is left in an output buffer");
    buffer.latitudes.push_back(latitude_of(offset, size, word));
    offset += size - 1;
  }
  return buffer;
}

class Launcher {
 public:
  Launcher(Machine& machine, const Launch& launch, const KernelSignature& signature)
      : machine_(machine),
        launch_(launch),
        kernel_(machine.program.kernels.find(launch.kernel)->second),
        pointers_(launch.arguments.size()) {
    machine.memory.start_launch();
    machine.images.assign(launch.arguments.size(), {});
    machine.printed = "";
    machine.atomic_families.clear();
    for (unsigned index = 0; index < launch.arguments.size(); ++index)
      bind(index, signature.parameters[index].name);
  }

  ReferenceOutput run(const Schedule& schedule, uint64_t step_budget) {
    Scheduler(machine_, schedule, machine_.steps + step_budget, kernel_.entry, [this](WorkItem& item) {
      prepare(item);
    }).run();
    // C99 6.7.3.1. Each work-item has its own copy of the pointer, and compilers move loads over barriers.
    for (const Region* region : regions_) {
      if (const auto site = region->history.hand_over())
        machine_.sensitivities.caveat = {*site,
                                         "shares memory between work-items through a `restrict` pointer"};
    }
    ReferenceOutput output{.printed = machine_.printed};
    for (size_t index = 0; index < pointers_.size(); ++index) {
      output.arguments.push_back(launch_.arguments[index].is_memory()
                                     ? read_back(*machine_.memory.extent(pointers_[index]).region)
                                     : ReferenceBuffer{});
    }
    return output;
  }

 private:
  void bind(unsigned index, const std::string& name) {
    const Argument& argument = launch_.arguments[index];
    const Kernel::Parameter& parameter = kernel_.parameters[index];
    const auto set = [&](size_t lane, Word word) { values_.emplace_back(parameter.registers[lane], word); };
    const auto add_memory = [&](Space space, uint32_t alignment) {
      const Word pointer = machine_.memory.add_argument(index, name, space, argument.size(), alignment);
      Region* region = regions_.emplace_back(machine_.memory.extent(pointer).region);
      if (parameter.restricted) region->history.watch_for_hand_over();
      return pointer;
    };
    switch (argument.kind) {
      case ArgumentKind::Value:
      case ArgumentKind::Struct:
        for (size_t lane = 0; !parameter.aggregate && lane < parameter.registers.size(); ++lane) {
          set(lane, {normalised(parameter.scalar, load_scalar(argument.input, parameter.scalar, lane))});
        }
        return;
      case ArgumentKind::Null: return set(0, {});
      case ArgumentKind::Sampler: return set(0, {sampler_bits(argument.sampler)});
      case ArgumentKind::Local: return set(0, add_memory(Space::Local, parameter.alignment));
      case ArgumentKind::Buffer:
      case ArgumentKind::Image: break;
    }
    const Space space = parameter.constant_memory ? Space::Constant : Space::Global;
    const Word pointer = pointers_[index] = add_memory(space, buffer_alignment);
    const Cells cells = machine_.memory.extent(pointer).region->at(pointer.bits);
    std::copy_n(argument.input.data(), argument.input.size(), cells.data);
    if (argument.input.empty()) cells.fill(argument.size(), doubtful(Doubt::Unwritten));
    // The case format does not list the fourth lane of a 3-vector, and piglit leaves it unset.
    const unsigned lane_size = size_of(argument.type.scalar);
    for (uint64_t element = 0; argument.type.lanes == 3 && element < argument.count; ++element) {
      (cells + (4 * element + 3) * lane_size).fill(lane_size, doubtful(Doubt::Padding));
    }
    machine_.images[index] = {argument.image, pointer};
    set(0, argument.kind == ArgumentKind::Image ? Word{index} : pointer);
  }

  void prepare(WorkItem& item) const {
    for (const auto& [target, word] : values_) item.registers[target] = word;
    for (size_t index = 0; index < launch_.arguments.size(); ++index) {
      const Argument& argument = launch_.arguments[index];
      if (!kernel_.parameters[index].aggregate) continue;
      const Word pointer = item.registers[kernel_.parameters[index].registers[0]];
      const Cells cells = machine_.memory.reach(item, pointer, 0, argument.size(), 0, AccessKind::Write, 0);
      cells.fill(argument.size(), {});
      std::copy_n(argument.input.data(), argument.input.size(), cells.data);
    }
  }

  Machine& machine_;
  const Launch& launch_;
  const Kernel& kernel_;
  std::vector<Word> pointers_;
  std::vector<Region*> regions_;
  std::vector<std::pair<Reg, Word>> values_;
};

/// True if a launch is the one before it again, with nothing carried over. That is how litmus tests are run.
bool repeats_last(const Program& program, const Case& test_case, const EvaluationOptions& options,
                  size_t index) {
  const auto& sizes = options.sub_group_sizes;
  if (index == 0 || program.space_used[static_cast<size_t>(Space::Global)] != 0 ||
      std::ranges::adjacent_find(sizes, std::not_equal_to()) != sizes.end())
    return false;
  const auto essence = [](const Launch& launch) {
    return std::tie(launch.kernel, launch.dimensions, launch.global, launch.local, launch.offset,
                    launch.arguments);
  };
  return essence(test_case.launches[index]) == essence(test_case.launches[index - 1]);
}

}  // namespace

std::vector<ReferenceOutput> run_launches(Machine& machine, const Case& test_case,
                                          const std::vector<KernelSignature>& kernels,
                                          const EvaluationOptions& options, const Variation& variation) {
  // Low enough for sums of steps not to wrap.
  const uint64_t step_budget = std::min(options.step_budget, uint64_t{1} << 62);
  Scheduler(machine, {}, step_budget, machine.program.initialiser, [](WorkItem& /*item*/) {}).run();
  machine.memory.seal_constants();
  machine.atomic_log = variation.atomic_log;
  std::vector<ReferenceOutput> outputs;
  uint64_t launch_steps = 0;
  for (const Launch& launch : test_case.launches) {
    const size_t index = outputs.size();
    const uint32_t reported = index < options.sub_group_sizes.size() ? options.sub_group_sizes[index] : 0;
    machine.grid = {launch.dimensions, launch.global,
                    launch.local.value_or(chosen_group(launch, variation.large_groups)), launch.offset,
                    reported == 0 ? default_sub_group_size : reported};
    if (variation.atomic_log != nullptr) variation.atomic_log->launch = index;
    if (repeats_last(machine.program, test_case, options, index)) {
      outputs.push_back(outputs.back());
      // A device does the work again, but the cost of exploring is what the machine does.
      if (variation.atomic_log == nullptr) machine.steps += launch_steps;
      continue;
    }
    const uint64_t started = machine.steps;
    try {
      Launcher launcher(machine, launch, *std::ranges::find(kernels, launch.kernel, &KernelSignature::name));
      outputs.push_back(launcher.run(variation.schedule, step_budget));
      launch_steps = machine.steps - started;
    } catch (Fault& fault) {
      fault.launch = index;
      throw;
    }
  }
  if (variation.atomic_log != nullptr) variation.atomic_log->writers = machine.memory.writers;
  return outputs;
}

}  // namespace clobber::machine
