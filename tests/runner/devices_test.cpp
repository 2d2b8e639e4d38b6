// Devices that are shared, lost or stuck, and builds that depend on those before them.

#include <sched.h>

#include <future>

#include "corpus/case_file.hpp"
#include "corpus/earlier_builds.hpp"
#include "corpus/error.hpp"
#include "runner/shared_device.hpp"
#include "tests/runner/support.hpp"
#include "tests/runner/thread_holder.hpp"
#include "tests/support/files.hpp"

namespace clobber::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

/// A GPU that no other test shares.
class Gpu : public ::testing::Test {
 protected:
  Target configured(const std::string& more = {}) const {
    const auto config =
        folder.write("clobber.toml", "[target.gpu]\nbase = '" + sibling_program("fake.icd").string() +
                                         "'\nenv = { FAKE_DRIVER_GPU = '" + folder.path().string() +
                                         "', FAKE_DRIVER_REQUESTS = '" +
                                         (folder.path() / "requests").string() + "' }\n" + more);
    return find_targets({"gpu"}, config).front();
  }

  TemporaryFolder folder;
  ScopedVariable no_drivers{"OCL_ICD_VENDORS", folder.path()};
  Target gpu = configured();
};

TEST_F(Gpu, OneLaunchAtATimeUnlessItIsSetOtherwise) {
  EXPECT_EQ(gpu.launches_at_once, 1U);
  EXPECT_EQ(fake_target().launches_at_once, 0U);
  EXPECT_EQ(configured("launches = 0").launches_at_once, 0U);
  EXPECT_THROW(configured("launches = -1"), InputError);
  EXPECT_THROW(configured("launches = '2'"), InputError);

  const SharedDevice device(configured("launches = 2"));
  const auto first = device.try_turn();
  auto second = device.try_turn();
  EXPECT_TRUE(first && second && !device.try_turn());
  second.reset();
  EXPECT_TRUE(device.try_turn());
}

TEST_F(Gpu, ALaunchWaitsOutASlowNeighbourAndABuildDoesNotWait) {
  std::stop_source neighbours_stop;
  auto neighbour = std::async(std::launch::async, [&] {
    return Worker(gpu).run(asking_for("fake_sleep_finish"),
                           {.limits = {.launch = 1h}, .stop = neighbours_stop.get_token()});
  });
  EXPECT_TRUE(eventually([&] { return !SharedDevice(gpu).try_turn(); }));

  Worker worker(gpu);
  EXPECT_EQ(worker.run({.source = health_case().source}).ending, Ending::Finished);
  EXPECT_EQ(Worker(gpu).run(health_case(), {.stop_at = std::chrono::steady_clock::now() + 500ms}).ending,
            Ending::Interrupted);
  auto waiting = std::async(std::launch::async, [&] {
    return worker.run(health_case(), {.limits = {.build = 400ms, .launch = 400ms}});
  });
  EXPECT_EQ(waiting.wait_for(1s), std::future_status::timeout);
  neighbours_stop.request_stop();
  EXPECT_TRUE(is_healthy(waiting.get()));
  EXPECT_EQ(neighbour.get().ending, Ending::Interrupted);
}

TEST_F(Gpu, OnlyAFaultThatRepeatsOnASoundDeviceIsPutDownToTheCase) {
  struct Row {
    const char* request;
    Ending ending;
    Symptom symptom = Symptom::None;
  };
  Worker worker(gpu);
  for (const auto& [request, ending, symptom] : {
           Row{"fake_starve_launch", Ending::OutOfResources},
           {"fake_starve_launch fake_crash_release", Ending::OutOfResources},
           {"fake_exhaust_build", Ending::OutOfResources},
           {"fake_watchdog_finish", Ending::DeviceLost, Symptom::Watchdog},
           {"fake_watchdog_finish fake_crash_release", Ending::DeviceLost, Symptom::Watchdog},
           {"fake_later_fault_finish", Ending::Finished},
           {"fake_later_reset_build", Ending::Finished},
           {"fake_fault_finish", Ending::Faulted},
           {"fake_fault_build", Ending::Refused},
       }) {
    const RunResult run = worker.run(asking_for(request));
    EXPECT_EQ(std::pair(run.ending, run.symptom), std::pair(ending, symptom))
        << request << ": " << run.detail;
    EXPECT_TRUE(is_healthy(worker.run(health_case()))) << request;
  }
}

TEST_F(Gpu, OutOfResourcesIsAShortageOnlyIfTheContextSurvives) {
  // On a busy machine either may take long enough to pass for a watchdog's doing, which blames nobody.
  const RunResult shortage = Worker(gpu).run(asking_for("fake_exhaust_finish"));
  EXPECT_TRUE(shortage.ending == Ending::OutOfResources || shortage.symptom == Symptom::Watchdog);
  const RunResult fault = Worker(gpu).run(asking_for("fake_lose_finish"));
  EXPECT_TRUE(fault.ending == Ending::Faulted || fault.symptom == Symptom::Watchdog);
}

TEST_F(Gpu, ADeviceThatIsGoneBlamesNoCase) {
  Worker worker(gpu);
  folder.write("requests", "fake_fault_finish");
  const RunResult run = worker.run(asking_for("nothing"));
  EXPECT_EQ(run.ending, Ending::DeviceLost);
  EXPECT_THAT(run.detail, HasSubstr("fails a trivial kernel"));
  folder.write("requests", "");
  EXPECT_TRUE(is_healthy(worker.run(health_case())));
}

TEST_F(Gpu, AWorkerThatCannotBeKilledIsAbandonedAndItsDeviceRestsUntilItIsGone) {
  const ScopedVariable place("TMPDIR", folder.path());
  Worker neighbour(gpu);
  {
    const ThreadHolder holder(folder.path());
    const RunResult run =
        Worker(gpu).run(asking_for("fake_stick_finish fake_fault_finish"), {.patience = 500ms});
    EXPECT_EQ(std::pair(run.ending, run.symptom), std::pair(Ending::DeviceLost, Symptom::Unkillable));
    EXPECT_THAT(run.detail, HasSubstr("cannot be killed"));
    EXPECT_THAT(neighbour.run(health_case()).detail, HasSubstr("the device rests"));
    EXPECT_TRUE(is_healthy(Worker(fake_target()).run(health_case())));
  }
  EXPECT_TRUE(eventually([&] { return is_healthy(neighbour.run(health_case())); }));
}

TEST_F(Gpu, AForkedCopyThatCannotBeKilledIsNoticedToo) {
  const ScopedVariable place("TMPDIR", folder.path());
  const ThreadHolder holder(folder.path());
  gpu.on_host = true;
  Worker worker(gpu);
  EXPECT_EQ(worker.run(asking_for("fake_crash_build")).ending, Ending::Signalled);
  EXPECT_EQ(worker.run(asking_for("fake_stick_finish fake_starve_finish"), {.patience = 500ms}).symptom,
            Symptom::Unkillable);
}

TEST(Overload, FourWorkersOnOneCoreDoNotHang) {
  const Target target = fake_target();
  cpu_set_t one_core;
  CPU_ZERO(&one_core);
  CPU_SET(::sched_getcpu(), &one_core);
  std::array<std::future<RunResult>, 4> runs;
  for (auto& run : runs) {
    run = std::async(std::launch::async, [&] {
      // The worker inherits this thread's core. Each launch needs 0.3 s of it, and so lasts over a second.
      EXPECT_EQ(::sched_setaffinity(0, sizeof one_core, &one_core), 0);
      return Worker(target).run(asking_for("fake_slow_launch"), {.limits = {.launch = 500ms}});
    });
  }
  for (auto& run : runs) EXPECT_TRUE(is_healthy(run.get()));
}

TEST(History, IsThatOfTheProcessOrCopyThatDidTheRun) {
  Worker worker(fake_target());
  const Case first = asking_for("first");
  EXPECT_TRUE(worker.run(first).history.empty());
  const RunResult crash = worker.run(asking_for("fake_crash_build"));
  ASSERT_EQ(crash.history.size(), 1U);
  EXPECT_EQ(*crash.history[0], first);
  // A copy has only its template's build behind it, whatever the copies before it did.
  EXPECT_EQ(worker.run(first).history.size(), 1U);
  EXPECT_EQ(worker.run(asking_for("fake_crash_build")).history.size(), 2U);
  EXPECT_EQ(worker.run(first).history.size(), 1U);

  worker.run(first, {.retires_process = true});
  EXPECT_EQ(worker.run(first).history.size(), 1U);

  Case large{.source = "//" + std::string(800 << 10, 'x') + "\n"};
  for (int i = 0; i < 3; ++i) worker.run(large);
  EXPECT_EQ(worker.run(first).history.size(), 3U) << "two of those fit, after the template's";
}

TEST(History, ACaseCarriesItsEarlierBuildsThroughItsFile) {
  const std::vector builds{asking_for("fake_poison_pill /*/ \"\\n\" # !*/"),
                           Case{.source = "kernel void k() {}\n"}};
  Case test_case = asking_for("fake_poisoned_crash_build");
  Worker worker(fake_target());
  EXPECT_TRUE(is_healthy(worker.run(test_case)));
  set_earlier_builds(test_case, builds);
  test_case = parse_case(format_case(test_case));
  const auto stored = earlier_builds(test_case);
  ASSERT_EQ(stored.size(), 2U);
  EXPECT_EQ(stored[0].source, builds[0].source);
  EXPECT_EQ(stored[0].launches.at(0).arguments.at(0).input, (Bytes{1, 2, 3, 4}));
  const RunResult run = worker.run(test_case);
  EXPECT_EQ(run.ending, Ending::Signalled);
  EXPECT_EQ(run.history.size(), 2U);

  // A failure on the way is not this case's.
  set_earlier_builds(test_case, std::vector{asking_for("fake_crash_build")});
  EXPECT_EQ(worker.run(test_case).ending, Ending::Interrupted);
}

}  // namespace
}  // namespace clobber::testing
