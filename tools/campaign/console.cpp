#include "tools/campaign/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "corpus/printable.hpp"
#include "tools/cli/json_line.hpp"

namespace clobber {
namespace {

bool is_live_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && kind != nullptr && std::string_view(kind) != "dumb";
}

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string clock_text(Seconds time) {
  const auto s = static_cast<uint64_t>(time.count());
  return s < 3600 ? fmt::format("{}:{:02}", s / 60, s % 60)
                  : fmt::format("{}:{:02}:{:02}", s / 3600, s / 60 % 60, s % 60);
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_line(std::FILE* stream, const std::string& text) {
  std::fputs((printable(text) + "\n").c_str(), stream);
  std::fflush(stream);
}

JsonLine& add_tally(JsonLine& line, const db::Tally& t) {
  line.add("kernels", t.kernels)
      .add("builds", t.builds)
      .add("pass", t.pass)
      .add("wrong", t.wrong)
      .add("crash", t.crash);
  line.add("hang", t.hang).add("rejected", t.rejected).add("slow", t.slow).add("undecided", t.undecided);
  return line.add("discarded", t.discarded).add("known", t.known).add("cpu_seconds", t.cpu_seconds);
}

/// One row for each tally, as a table or as JSON; `kind` is what the names are.
void print_tallies(Console::Format format, std::string_view kind,
                   const std::map<std::string, db::Tally>& rows) {
  constexpr std::string_view layout = "{:<26}{:>8}{:>8}{:>7}{:>7}{:>6}{:>9}{:>6}{:>7}{:>9}{:>8}";
  if (format == Console::Format::Text) {
    print_line(stdout, "");
    print_line(stdout, fmt::format(layout, kind, "kernels", "pass", "wrong", "crash", "hang", "rejected",
                                   "slow", "known", "new bugs", "CPU s"));
  }
  for (const auto& [name, t] : rows) {
    if (format == Console::Format::Text) {
      print_line(stdout, fmt::format(layout, name, t.kernels, t.pass, t.wrong, t.crash, t.hang, t.rejected,
                                     t.slow, t.known, t.bugs, std::lround(t.cpu_seconds)));
    } else {
      JsonLine line;
      add_tally(line.add("event", kind).add(kind, name), t).add("new_bugs", t.bugs).print();
    }
  }
}

std::string spending_text(const Spending& spending) {
  const auto percent = [&](Seconds part) {
    return std::lround(100 * part / std::max(spending.total(), Seconds(1e-3)));
  };
  std::string text =
      fmt::format("CPU time {}, {}% in drivers:", clock_text(spending.total()), percent(spending.drivers));
  for (size_t i = 0; i < spending.by_activity.size(); ++i) {
    text += fmt::format("{} {} {}%", i == 0 ? "" : ",", name_of(static_cast<Activity>(i)),
                        percent(spending.by_activity[i]));
  }
  return text;
}

JsonLine summary_json(const CampaignResult& result) {
  const Spending& spending = result.snapshot.spending;
  JsonLine cpu;
  for (size_t i = 0; i < spending.by_activity.size(); ++i) {
    cpu.add(name_of(static_cast<Activity>(i)), spending.by_activity[i].count());
  }
  JsonLine line;
  add_tally(line.add("event", "summary"), result.snapshot.tallies.at({}));
  return line.add("bugs", result.new_bugs.size())
      .add("reduced", std::ranges::count(result.new_bugs, true, &db::Bug::reduced))
      .add("all_bugs", result.all_bugs)
      .add("waiting", result.snapshot.waiting)
      .add("seconds", result.elapsed.count())
      .add("driver_cpu_seconds", spending.drivers.count())
      .add("cpu_by_activity", cpu);
}

}  // namespace

JsonLine bug_json(std::string_view event, const db::Bug& bug) {
  return JsonLine()
      .add("event", event)
      .add("id", bug.id)
      .add("target", bug.target)
      .add("outcome", bug.outcome)
      .add("title", bug.title);
}

Console::Console(Format format, std::optional<Seconds> time)
    : format_(format), time_(time), live_(is_live_terminal()) {}

std::unique_lock<std::mutex> Console::take_screen() {
  std::unique_lock lock(mutex_);
  if (std::exchange(line_shown_, false)) std::fputs("\r\033[K", stderr);
  return lock;
}

void Console::found(const db::Bug& bug) {
  const auto screen = take_screen();
  if (format_ == Format::Json) return bug_json("bug", bug).print();
  print_line(stdout, fmt::format("new bug {}: {}", bug.id, bug.title));
}

void Console::reduced(const db::Bug& bug, const db::FindingCase& texts) {
  const auto screen = take_screen();
  if (format_ == Format::Json) {
    return bug_json("reduced", bug)
        .add("tokens_before", texts.tokens_before)
        .add("tokens_after", texts.tokens_after)
        .print();
  }
  print_line(stdout, fmt::format("    bug {} reduced from {} to {} tokens", bug.id, texts.tokens_before,
                                 texts.tokens_after));
}

void Console::notice(const std::string& text) {
  const auto screen = take_screen();
  print_line(stderr, text);
}

void Console::progress(const Snapshot& snapshot, Seconds elapsed) {
  if (!live_ && elapsed < next_line_) return;
  next_line_ = elapsed + std::clamp(elapsed / 4, Seconds(10), Seconds(300));
  const db::Tally& all = snapshot.tallies.at({});
  const std::string line =
      fmt::format("[{}{}] {}, {} failed; {}; reducing {}, {} waiting", clock_text(elapsed),
                  time_ ? "/" + clock_text(*time_) : "", counted(all.kernels, "kernel"),
                  all.wrong + all.crash + all.hang + all.rejected, counted(all.bugs, "new bug"),
                  snapshot.reducing, snapshot.waiting);
  const auto screen = take_screen();
  if (!live_) return print_line(stderr, line);
  std::fputs(line.substr(0, terminal_width() - 1).c_str(), stderr);
  line_shown_ = true;
}

void Console::show_features(const CampaignResult& result) {
  const auto screen = take_screen();
  std::map<std::string, db::Tally> rows;
  for (const auto& [scope, tally] : result.snapshot.tallies) {
    if (!scope.feature.empty()) rows[scope.feature] += tally;
  }
  print_tallies(format_, "feature", rows);
}

void Console::summarise(const CampaignResult& result, const std::string& database) {
  const auto screen = take_screen();
  std::map<std::string, db::Tally> rows;
  for (const auto& [scope, tally] : result.snapshot.tallies) {
    if (!scope.target.empty() && scope.feature.empty()) rows[scope.target] = tally;
  }
  print_tallies(format_, "target", rows);
  if (format_ == Format::Json) return summary_json(result).print();

  const Snapshot& snapshot = result.snapshot;
  const db::Tally& all = snapshot.tallies.at({});
  print_line(stdout, "");
  print_line(stdout, spending_text(snapshot.spending));
  if (all.discarded != 0) {
    print_line(stdout, fmt::format("Left out as not defined: {}.", counted(all.discarded, "generated case")));
  }
  if (snapshot.waiting != 0) {
    print_line(stdout,
               fmt::format("Not reduced yet: {}, {} of them probably known. The next campaign takes them up.",
                           counted(snapshot.waiting, "finding"), snapshot.probable_duplicates));
  }
  print_line(stdout, fmt::format("{} and {} in {}: {}, {} reduced.", counted(all.kernels, "kernel"),
                                 counted(all.builds, "build"), clock_text(result.elapsed),
                                 counted(result.new_bugs.size(), "new bug"),
                                 std::ranges::count(result.new_bugs, true, &db::Bug::reduced)));
  if (result.all_bugs != 0) {
    print_line(stdout,
               fmt::format("`clobber bugs` lists the {} in {}.", counted(result.all_bugs, "bug"), database));
  }
}

}  // namespace clobber
