// Child processes, the sandbox, and drivers at their worst.

#include <netinet/in.h>
#include <sys/wait.h>

#include <csignal>

#include "corpus/text.hpp"
#include "runner/child.hpp"
#include "runner/scratch.hpp"
#include "runner/stage_meter.hpp"
#include "runner/survey.hpp"
#include "tests/runner/support.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::HasSubstr;

Deadline in_a_minute() { return std::chrono::steady_clock::now() + 1min; }
ChildCommand shell(const std::string& script) { return {"/bin/sh", {"-c", script}}; }

/// The number that the child prints first.
pid_t printed_number(Child& child) {
  std::string text;
  for (const auto deadline = in_a_minute(); text.empty() && std::chrono::steady_clock::now() < deadline;) {
    child.receive(std::chrono::steady_clock::now() + 10ms);
    text = child.take_output();
  }
  return std::stoi(text);
}

bool has_frame(const Stack& stack, std::string_view name) {
  return std::ranges::any_of(
      stack, [&](const Frame& frame) { return frame.symbol.find(name) != std::string::npos; });
}

RunOptions short_limit(Stage stage) {
  RunOptions options;
  (stage == Stage::Build ? options.limits.build : options.limits.launch) = 300ms;
  options.limits.cold_start = 0ms;
  return options;
}

TEST(Child, EchoesMessagesLargerThanASocketHolds) {
  Child child(shell("exec cat <&3 >&3"));
  const Bytes large(3 << 20, 7);
  child.send(large);
  child.send({});
  EXPECT_TRUE(child.receive(in_a_minute()).message == large);
  EXPECT_EQ(child.receive(in_a_minute()).reception, Reception::Message);
  EXPECT_EQ(child.receive(std::chrono::steady_clock::now()).reception, Reception::TimedOut);
}

TEST(Child, ReportsItsOutputAndItsEnd) {
  Child child(shell("echo out; echo err >&2; exit 5"));
  EXPECT_EQ(child.receive(in_a_minute()).reception, Reception::Ended);
  EXPECT_EQ(child.take_output(), "out\nerr\n");
  EXPECT_EQ(child.stop().kind, ChildEnd::Kind::Exited);
  EXPECT_EQ(child.stop().code, 5);
}

TEST(Child, AMissingProgramThrows) { EXPECT_THROW(Child({"/no/such/program"}), std::system_error); }

TEST(Child, OutlivesTheThreadThatStartedIt) {
  std::optional<Child> child;
  std::thread([&] { child.emplace(shell("exec cat <&3 >&3")); }).join();
  child->send(Bytes{1});
  EXPECT_EQ(child->receive(in_a_minute()).message, Bytes{1});
}

TEST(Child, ItsChildrenDieWhenOurProcessIsKilled) {
  const TemporaryFolder folder;
  const pid_t owner = ::fork();
  if (owner == 0) {
    Child child(shell("sleep 600 & echo $!; wait"));
    folder.write("pid", std::to_string(printed_number(child)));
    std::raise(SIGKILL);
  }
  ::waitpid(owner, nullptr, 0);
  EXPECT_TRUE(dies(std::stoi(read_text(folder.path() / "pid"))));
}

TEST(StageMeter, ChargesNothingForAProcessThatIsKeptFromRunning) {
  Child child(shell("echo $$; while :; do :; done"));
  ::kill(printed_number(child), SIGSTOP);
  while (threads_of(child.pid()).front().state != 'T') std::this_thread::sleep_for(1ms);
  StageMeter meter(child.pid(), child.pid());
  for (int reading = 0; reading < 10; ++reading) {
    meter.read();
    std::this_thread::sleep_for(20ms);
  }
  EXPECT_LT(meter.spent(), 1ms);
  EXPECT_FALSE(meter.is_asleep());
}

TEST(Faults, CrashesAndExitsAreCaughtAtEveryStage) {
  constexpr auto words = names("load", "context", "build", "kernel", "launch", "read", "release");
  for (size_t stage = 0; stage < words.size(); ++stage) {
    for (const auto& [action, ending, code] :
         {std::tuple{"crash", Ending::Signalled, SIGSEGV}, {"exit", Ending::Exited, 7}}) {
      const std::string request = std::string("fake_") + action + "_" + std::string(words[stage]);
      const RunResult run = Worker(fake_target({{"FAKE_DRIVER", request}})).run(health_case());
      EXPECT_EQ(std::tuple(run.ending, run.stage, run.code),
                std::tuple(ending, static_cast<Stage>(stage), code))
          << request;
      ASSERT_EQ(run.stacks.size(), 1U) << request;
      EXPECT_TRUE(has_frame(run.stacks[0], "fake::misbehave")) << request;
    }
  }
}

TEST(Faults, AWorkerCarriesOnAfterEachKind) {
  struct Fault {
    const char* request;
    Ending ending;
  };
  Worker worker(fake_target());
  for (const auto& [request, ending] : {Fault{"fake_abort_build", Ending::Signalled},
                                        {"fake_crash_launch", Ending::Signalled},
                                        {"fake_exit_read", Ending::Exited},
                                        {"fake_refuse_build", Ending::Refused},
                                        {"fake_refuse_launch", Ending::Refused},
                                        {"fake_exhaust_launch", Ending::OutOfResources},
                                        {"fake_killed_build", Ending::Interrupted},
                                        {"fake_garble_build", Ending::Interrupted}}) {
    EXPECT_EQ(worker.run(asking_for(request)).ending, ending) << request;
    EXPECT_TRUE(is_healthy(worker.run(health_case()))) << request;
  }
}

TEST(Faults, AnAssertionsMessageAndAnOverflowsStackAreKept) {
  Worker worker(fake_target());
  EXPECT_THAT(worker.run(asking_for("fake_abort_build")).log, HasSubstr("the fake driver gives up"));
  const RunResult run = worker.run(asking_for("fake_overflow_build"));
  EXPECT_EQ(run.symptom, Symptom::StackOverflow);
  EXPECT_TRUE(has_frame(run.stacks.at(0), "recurse"));
  EXPECT_EQ(worker.run(asking_for("fake_crash_build")).symptom, Symptom::None);
}

TEST(Faults, ABusyHangIsSampledAndADeadlockIsToldFromIt) {
  Worker worker(fake_target());
  const RunResult busy = worker.run(asking_for("fake_hang_launch"), short_limit(Stage::Launch));
  EXPECT_EQ(std::tuple(busy.ending, busy.stage, busy.symptom),
            std::tuple(Ending::TimedOut, Stage::Launch, Symptom::None));
  EXPECT_GE(busy.cpu, 300ms);
  ASSERT_GE(busy.stacks.size(), 3U);
  for (const Stack& stack : busy.stacks) EXPECT_TRUE(has_frame(stack, "spin"));

  const RunResult idle = worker.run(asking_for("fake_sleep_build"), short_limit(Stage::Build));
  EXPECT_EQ(std::tuple(idle.ending, idle.stage, idle.symptom),
            std::tuple(Ending::TimedOut, Stage::Build, Symptom::Asleep));
  EXPECT_TRUE(has_frame(idle.stacks.at(0), "sleep_for_ever"));
  EXPECT_TRUE(is_healthy(worker.run(health_case())));
}

TEST(Faults, AColdStartIsNotAHang) {
  RunOptions options;
  options.limits.build = 150ms;
  Worker worker(fake_target());
  EXPECT_TRUE(is_healthy(worker.run(asking_for("fake_slow_build"), options)));
  EXPECT_EQ(worker.run(asking_for("fake_hang_build"), options).ending, Ending::TimedOut);
}

TEST(Faults, EachStageHasItsOwnAllowance) {
  RunOptions options;
  options.limits.build = options.limits.launch = 700ms;
  const Case slow = asking_for("fake_slow_build fake_slow_kernel fake_slow_launch fake_slow_read");
  EXPECT_TRUE(is_healthy(Worker(fake_target()).run(slow, options)));
}

TEST(Faults, ADriversChildIsChargedForAndDiesWithIt) {
  const RunResult run = Worker(fake_target()).run(asking_for("fake_spawn_build"), short_limit(Stage::Build));
  EXPECT_EQ(run.ending, Ending::TimedOut);
  EXPECT_EQ(run.symptom, Symptom::None);
  EXPECT_TRUE(dies(std::stoi(std::string(split_words(run.log).at(2)))));
}

TEST(Faults, AFloodIsCappedAndKeepsItsEnd) {
  const RunResult run = Worker(fake_target()).run(asking_for("fake_flood_build"));
  EXPECT_TRUE(is_healthy(run));
  EXPECT_LT(run.log.size(), 70000U);
  EXPECT_TRUE(run.log.ends_with("fake: end of flood\n"));
}

TEST(Faults, TheMemoryCapIsNotACrash) {
  const RunResult run = Worker(fake_target()).run(asking_for("fake_eat_build"), {.memory_cap = 256 << 20});
  EXPECT_EQ(run.ending, Ending::OutOfResources);
  EXPECT_THAT(run.detail, HasSubstr("256 MiB"));
}

TEST(Faults, AStopOrADeadlineInterruptsAHang) {
  Worker worker(fake_target());
  const Case endless = asking_for("fake_hang_build");
  EXPECT_EQ(worker.run(endless, {.stop_at = std::chrono::steady_clock::now() + 200ms}).ending,
            Ending::Interrupted);
  std::stop_source source;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(200ms);
    source.request_stop();
  });
  EXPECT_EQ(worker.run(endless, {.stop = source.get_token()}).ending, Ending::Interrupted);
}

TEST(Faults, OnlyARestartGivesAProcessWithNoHistory) {
  Worker worker(fake_target());
  const Case stale = asking_for("fake_later_crash_build");
  worker.warm_up();
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(worker.builds(), 0U);
    EXPECT_TRUE(is_healthy(worker.run(stale)));
    EXPECT_EQ(worker.run(stale).ending, Ending::Signalled);
    // This one is a copy of a process that has built once.
    EXPECT_NE(worker.builds(), 0U);
    EXPECT_EQ(worker.run(stale).ending, Ending::Signalled);
    worker.restart();
  }
}

TEST(Faults, ACopyThatMayBeDamagedIsReplacedWithNoColdStart) {
  for (const char* request : {"fake_scribble_read", "fake_refuse_launch"}) {
    Worker worker(fake_target());
    worker.run(asking_for(request));
    worker.run(asking_for(request));
    const RunResult next = worker.run(asking_for("nothing"));
    EXPECT_TRUE(is_healthy(next)) << request;
    EXPECT_EQ(next.history.size(), 1U) << request << ": only the template's own build came before";
    EXPECT_EQ(worker.builds(), 3U) << request << ": one template has served the last two";
  }
}

TEST(Faults, MiscompilesOnRequest) {
  Worker worker(fake_target());
  EXPECT_EQ(worker.run(asking_for("fake_wrong_read")).launches.at(0).arguments.at(0).bytes,
            (Bytes{3, 6, 8, 12}));
  EXPECT_TRUE(worker.run(asking_for("fake_scribble_read")).launches.at(0).arguments.at(0).guard_damage);
}

TEST(Sandbox, WritesStayInTheScratchFolder) {
  const TemporaryFolder outside;
  const auto write = [](const std::string& file) {
    return Worker(fake_target({{"FAKE_DRIVER_FILE", file}})).run(asking_for("fake_write_build")).log;
  };
  EXPECT_THAT(write("k.dot"), HasSubstr("write succeeded"));
  EXPECT_FALSE(fs::exists("k.dot"));
  if (!survey_drivers({{.library = "none"}}).front().confinement.writes)
    GTEST_SKIP() << "this kernel has no Landlock";
  EXPECT_THAT(write(outside.path() / "new"), HasSubstr("write failed"));
  EXPECT_THAT(write(outside.write("old", "kept")), HasSubstr("write failed"));
  EXPECT_EQ(read_text(outside.path() / "old"), "kept");
}

TEST(Sandbox, ThereIsNoNetwork) {
  const Descriptor listener(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(::bind(listener.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(::listen(listener.get(), 1), 0);
  ::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
  Worker worker(fake_target({{"FAKE_DRIVER_PORT", std::to_string(ntohs(address.sin_port))}}));
  EXPECT_THAT(worker.run(asking_for("fake_connect_build")).log, HasSubstr("connect failed"));
  EXPECT_LT(::accept(listener.get(), nullptr, nullptr), 0);
}

TEST(Sandbox, TheSweepTakesOnlyAbandonedScratchFolders) {
  const TemporaryFolder root;
  const ScopedVariable place("TMPDIR", root.path());
  const fs::path abandoned = root.write("clobber-scratch-abc123/file", "").parent_path();
  const fs::path other = root.write("clobber-scratch-of-a-user/file", "");
  fs::create_directory_symlink(other.parent_path(), root.path() / "clobber-scratch-linked");
  fs::path live_path;
  {
    const ScratchFolder live;
    live_path = live.path();
    sweep_scratch_folders(root.path());
    EXPECT_TRUE(fs::exists(live_path));
  }
  EXPECT_FALSE(fs::exists(live_path));
  EXPECT_FALSE(fs::exists(abandoned));
  EXPECT_TRUE(fs::exists(other));
}

}  // namespace
}  // namespace clobber::testing
