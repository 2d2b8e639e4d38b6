#include "oracle/machine/scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "oracle/machine/interpreter.hpp"

namespace clobber::machine {
namespace {

/// A work-item that runs this long without a barrier is checked for a loop that makes no progress.
constexpr int64_t turn_fuel = 1 << 20;
constexpr uint64_t state_budget = uint64_t{4} << 30;
constexpr uint64_t turn_cost = 16;

}  // namespace

Scheduler::Scheduler(Machine& machine, Schedule schedule, uint64_t last_step, uint32_t entry,
                     std::function<void(WorkItem&)> prepare)
    : machine_(machine),
      schedule_(schedule),
      random_(schedule.seed),
      last_step_(last_step),
      entry_(entry),
      prepare_(std::move(prepare)),
      members_(volume(machine.grid.local)) {
  machine.interleave = schedule.order == Schedule::Order::Shuffled && schedule.seed % 2 == 0;
}

void Scheduler::run() {
  if (entry_ != machine_.program.initialiser &&
      volume(machine_.grid.global) * turn_cost > last_step_ - machine_.steps)
    throw Fault{ProblemKind::StepBudget,
                "the launch has too many work-items for the evaluator's step budget"};
  std::vector<uint32_t> groups(volume(machine_.grid.groups()));
  std::iota(groups.begin(), groups.end(), 0);
  arrange(groups);
  for (const uint32_t group : groups) run_group(group);
}

void Scheduler::arrange(std::vector<uint32_t>& numbers) {
  if (schedule_.order == Schedule::Order::Falling) std::ranges::sort(numbers, std::greater());
  for (size_t left = numbers.size(); schedule_.order == Schedule::Order::Shuffled && left > 1; --left) {
    std::swap(numbers[left - 1], numbers[random_() % left]);
  }
}

void Scheduler::run_group(uint32_t group) {
  machine_.memory.start_group();
  const auto size = static_cast<uint32_t>(members_.size());
  const uint32_t sub_group_size = machine_.grid.sub_group_size;
  for (Member& member : members_) member.state = State::New;
  std::vector<uint32_t> ready(size);
  std::iota(ready.begin(), ready.end(), 0);
  while (!ready.empty()) {
    arrange(ready);
    take_turns(group, ready);
    std::erase_if(ready, [&](uint32_t local_number) { return members_[local_number].state != State::Ready; });
    if (!ready.empty() || release(Scope::Group, 0, size, ready)) continue;
    for (uint32_t first = 0; first < size; first += sub_group_size)
      release(Scope::SubGroup, first, std::min(sub_group_size, size - first), ready);
  }
  if (std::ranges::any_of(members_, [](const Member& member) { return member.state != State::Finished; }))
    fail_divergence(group);
  if (!machine_.copies.empty()) {
    throw Fault{ProblemKind::Domain,
                "the kernel ends without waiting for an asynchronous copy",
                {{machine_.copies[0].site}}};
  }
}

std::unique_ptr<WorkItem> Scheduler::start(uint32_t group, uint32_t local_number) {
  if (spares_.empty()) {
    const Program& program = machine_.program;
    const uint64_t private_size = program.space_used[static_cast<size_t>(Space::Private)];
    const auto registers =
        std::span(program.registers)
            .first(entry_ == program.initialiser ? program.registers.size() : program.kernel_registers);
    state_bytes_ += registers.size() * sizeof(Word) + private_size * (1 + sizeof(Tag));
    if (state_bytes_ > state_budget)
      throw Fault{ProblemKind::MemoryBudget, "a work-group's private memory is too large to model"};
    spares_.push_back(std::make_unique<WorkItem>(
        WorkItem{{registers.begin(), registers.end()}, Bytes(private_size), std::vector<Tag>(private_size)}));
  }
  auto item = std::move(spares_.back());
  spares_.pop_back();
  item->position = entry_;
  item->atomic_events = 0;
  item->local_number = local_number;
  item->number = group * members_.size() + local_number;
  item->local_id = Grid::coordinates(local_number, machine_.grid.local);
  item->group_id = Grid::coordinates(group, machine_.grid.groups());
  prepare_(*item);
  return item;
}

void Scheduler::take_turns(uint32_t group, const std::vector<uint32_t>& ready) {
  // A bad value may have come from a read that races with a write which has not run yet. The race is the
  // better report, so the other work-items still get their turns.
  std::optional<Fault> first;
  for (const uint32_t local_number : ready) {
    try {
      take_turn(group, local_number);
    } catch (Fault& fault) {
      if (fault.kind == ProblemKind::Race) throw;
      const bool gave_up =
          fault.kind >= ProblemKind::NotModelled || fault.kind == ProblemKind::WaitsOnOtherGroup;
      if (!first) first = std::move(fault);
      if (gave_up) break;
    }
  }
  if (first) throw Fault(*first);
}

void Scheduler::take_turn(uint32_t group, uint32_t local_number) {
  Member& member = members_[local_number];
  if (member.state == State::New) member.item = start(group, local_number);
  WorkItem& item = *member.item;
  machine_.memory.enter(item, machine_.grid.sub_group_size);
  machine_.steps += turn_cost;
  Stop stop = Stop::OutOfFuel;
  for (bool first = true; stop == Stop::OutOfFuel; first = false) {
    if (machine_.steps > last_step_) {
      throw Fault{ProblemKind::StepBudget,
                  "the launch did not finish within the evaluator's step budget",
                  {mark(item, "reached")}};
    }
    if (!first) check_progress(item);
    stop = interpret(machine_, item,
                     static_cast<int64_t>(std::min<uint64_t>(turn_fuel, last_step_ - machine_.steps)));
  }
  member.state = stop == Stop::Finished    ? State::Finished
                 : stop == Stop::Gathering ? State::Waiting
                                           : State::Ready;
  if (stop == Stop::Finished) spares_.push_back(std::move(member.item));
}

void Scheduler::check_progress(WorkItem& item) {
  // A work-item that comes back to the same state, having changed nothing that it shares, will do so for
  // ever.
  constexpr int jumps_to_watch = 256;
  const WorkItem before = item;
  const uint64_t changes = machine_.memory.shared_changes;
  const uint64_t reads = machine_.memory.shared_reads;
  const bool interleave = std::exchange(machine_.interleave, false);
  for (int jump = 0; jump < jumps_to_watch && machine_.memory.shared_changes == changes; ++jump) {
    // Finishing and gathering leave the work-item where it will stop again at once.
    if (interpret(machine_, item, -1) != Stop::OutOfFuel) break;
    if (item.position != before.position || machine_.memory.shared_changes != changes ||
        item.registers != before.registers || item.calls != before.calls ||
        item.private_data != before.private_data) {
      continue;
    }
    if (machine_.memory.shared_reads == reads)
      throw Fault{ProblemKind::StepBudget,
                  "the kernel never ends: this loop repeats with no change",
                  {mark(item, "reached")}};
    throw Fault{ProblemKind::WaitsOnOtherGroup,
                "this loop ends only if another work-item or work-group changes memory, and nothing "
                "guarantees that one runs",
                {mark(item, "waiting")}};
  }
  machine_.interleave = interleave;
}

const Gathering& Scheduler::gathering(const WorkItem& item) const {
  return machine_.program.gatherings[machine_.program.code[item.position].d];
}

bool Scheduler::together(const WorkItem& a, const WorkItem& b) const {
  const Program& program = machine_.program;
  const auto same_round = [&](uint32_t loops) {
    return std::ranges::all_of(program.loop_counters[loops],
                               [&](Reg counter) { return a.registers[counter] == b.registers[counter]; });
  };
  return a.position == b.position && a.calls == b.calls && same_round(gathering(a).loops) &&
         std::ranges::all_of(a.calls, [&](uint32_t call) { return same_round(program.code[call].d); });
}

bool Scheduler::release(Scope scope, uint32_t first, uint32_t count, std::vector<uint32_t>& ready) {
  const auto members = std::span(members_).subspan(first, count);
  if (members[0].state != State::Waiting || gathering(*members[0].item).scope != scope) return false;
  const WorkItem& leader = *members[0].item;
  if (!std::ranges::all_of(members, [&](const Member& member) {
        return member.state == State::Waiting && together(leader, *member.item);
      }))
    return false;

  const Instruction& instruction = machine_.program.code[leader.position];
  const Gathering& gathered = gathering(leader);
  std::vector<Word> operands;
  operands.reserve(count * gathered.operands.size());
  std::vector<Invocation> calls;
  calls.reserve(count);
  for (Member& member : members) {
    WorkItem& item = *member.item;
    for (const Reg operand : gathered.operands) operands.push_back(item.registers[operand]);
    calls.push_back({machine_, item, instruction.site, std::span(operands).last(gathered.operands.size()),
                     &item.registers[instruction.to]});
    member.state = State::Ready;
    ready.push_back(item.local_number);
    ++item.position;
  }
  if (machine_.atomic_log != nullptr) machine_.atomic_log->add_gathering(leader.number / members_.size());
  machine_.sensitivities.group_shape = true;
  machine_.sensitivities.sub_groups |= scope == Scope::SubGroup;
  machine_.memory.enter(leader, machine_.grid.sub_group_size);
  try {
    gathered.body(calls);
  } catch (Fault& fault) {
    fault.marks.insert(fault.marks.begin(), {instruction.site, fault.action, leader.number});
    throw;
  }
  return true;
}

Fault::Mark Scheduler::mark(const WorkItem& item, std::string label) const {
  return {machine_.program.code[item.position].site, std::move(label), item.number};
}

void Scheduler::fail_divergence(uint32_t group) const {
  const auto waits_for_sub_group = [&](const Member& member) {
    return member.state == State::Waiting && gathering(*member.item).scope == Scope::SubGroup;
  };
  auto waiter = std::ranges::find_if(members_, waits_for_sub_group);
  auto peers = members_.begin();
  if (waiter == members_.end()) {
    waiter = std::ranges::find(members_, State::Waiting, &Member::state);
  } else {
    peers += waiter->item->local_number / machine_.grid.sub_group_size * machine_.grid.sub_group_size;
  }
  const WorkItem& item = *waiter->item;
  const auto absent = std::find_if(peers, members_.end(), [&](const Member& member) {
    return member.state != State::Waiting || !together(item, *member.item);
  });
  const Gathering& gathered = gathering(item);
  // cl_khr_subgroup_shuffle allows this.
  if (gathered.name.starts_with("sub_group_shuffle"))
    throw Fault{ProblemKind::NotModelled,
                "a shuffle by part of a sub-group is not modelled",
                {mark(item, "reached")}};
  Fault fault{ProblemKind::BarrierDivergence,
              fmt::format("only some work-items of the {} reach this {}",
                          gathered.scope == Scope::Group ? "work-group" : "sub-group", gathered.name),
              {mark(item, "reached")}};
  if (absent->state == State::Finished) {
    fault.marks.push_back({0, "the kernel's end is reached instead",
                           static_cast<uint32_t>(group * members_.size() + (absent - members_.begin()))});
  } else {
    const bool same_place = absent->item->position == item.position;
    fault.marks.push_back(
        mark(*absent->item, same_place ? "reached in another round of a loop, or through another call,"
                                       : "reached instead"));
  }
  throw std::move(fault);
}

}  // namespace clobber::machine
