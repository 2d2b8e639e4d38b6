#include "tools/report/charts.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace clobber {
namespace {

struct Point {
  double x = 0;
  double y = 0;
};

// The plot's edges, inside the view box of chart.svg.
constexpr double left = 52;
constexpr double right = 470;
constexpr double top = 12;
constexpr double bottom = 176;
constexpr int intervals = 4;

/// The least of 1, 2, 5, 10, 20... that is no less than `least`.
double round_step(double least) {
  for (double power = 1;; power *= 10) {
    for (const double step : {power, 2 * power, 5 * power}) {
      if (step >= least) return step;
    }
  }
}

/// `points` go from left to right, and there is at least one.
std::string line_chart(std::string_view label, const std::vector<Point>& points,
                       const std::function<std::string(double)>& x_label) {
  const double start = points.front().x;
  const double span = std::max(points.back().x - start, 1.0);
  const double highest = std::max(std::ranges::max(points, {}, &Point::y).y, 1.0);
  const double step = round_step(highest / (intervals + 1));
  const auto steps = static_cast<int>(std::ceil(highest / step));
  const auto x_of = [&](double x) {
    return fmt::format("{:.1f}", left + (right - left) * (x - start) / span);
  };
  const auto y_of = [&](double y) {
    return fmt::format("{:.1f}", bottom - (bottom - top) * y / (step * steps));
  };

  Fields::List rules;
  for (int i = 0; i <= steps; ++i) {
    rules.emplace_back().set("y", y_of(i * step)).set("text", format_count(std::llround(i * step)));
  }
  Fields::List ticks;
  for (int i = 0; i <= intervals; ++i) {
    const double x = start + span * i / intervals;
    ticks.emplace_back().set("x", x_of(x)).set("text", x_label(x));
  }
  std::string line;
  for (const Point& point : points) line += fmt::format("{},{} ", x_of(point.x), y_of(point.y));
  const std::string area = fmt::format("{0},{2} {3}{1},{2}", left, x_of(points.back().x), bottom, line);
  return Template("chart.svg")
      .render(Fields()
                  .set("label", label)
                  .set("rules", rules)
                  .set("ticks", ticks)
                  .set("line", line)
                  .set("area", area));
}

double seconds_of(db::Time time) { return static_cast<double>(time.time_since_epoch().count()); }

std::string format_duration(double seconds) {
  const auto whole = std::llround(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// Tests done in all, by seconds of fuzzing in all.
std::vector<Point> progress(db::Database& database, const std::vector<db::Campaign>& campaigns) {
  std::vector<Point> points{{}};
  for (const db::Campaign& campaign : campaigns) {
    const Point before = points.back();
    for (const db::Sample& sample : db::list_samples(database, campaign.id)) {
      points.push_back({before.x + seconds_of(sample.time) - seconds_of(campaign.started),
                        before.y + static_cast<double>(sample.tally.kernels)});
    }
  }
  return points;
}

}  // namespace

std::string format_count(uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string bugs_chart(const std::vector<db::Bug>& bugs, const std::vector<db::Campaign>& campaigns) {
  std::vector<double> times;
  for (const db::Bug& bug : bugs) {
    if (!bug.duplicate_of) times.push_back(seconds_of(bug.first_seen));
  }
  if (times.empty()) return {};
  std::ranges::sort(times);
  double start = times.front();
  double end = times.back() + intervals;
  for (const db::Campaign& campaign : campaigns) {
    start = std::min(start, seconds_of(campaign.started));
    end = std::max(end, seconds_of(campaign.updated));
  }
  std::vector<Point> points{{start, 0}};
  for (const double time : times) {
    const double before = points.back().y;
    points.insert(points.end(), {{time, before}, {time, before + 1}});
  }
  points.push_back({end, points.back().y});
  const char* within_days = end - start < 600 ? "{:%H:%M:%S}" : "{:%H:%M}";
  const char* pattern = end - start > 4 * 86400 ? "{:%b %d}" : within_days;
  return line_chart("Bugs over time", points, [&](double time) {
    return fmt::format(fmt::runtime(pattern), fmt::gmtime(static_cast<time_t>(time)));
  });
}

std::string throughput_chart(db::Database& database, const std::vector<db::Campaign>& campaigns) {
  constexpr double most_points = 80;
  const std::vector<Point> done = progress(database, campaigns);
  std::vector<Point> rates;
  Point last;
  for (const Point& point : done) {
    if (point.x - last.x < std::max(done.back().x / most_points, 1.0)) continue;
    const double rate = 60 * std::max(point.y - last.y, 0.0) / (point.x - last.x);
    if (rates.empty()) rates.push_back({0, rate});
    rates.push_back({point.x, rate});
    last = point;
  }
  return rates.empty() ? "" : line_chart("Tests per minute", rates, format_duration);
}

Fields::List outcome_bar(const db::Tally& tally) {
  // One failure in a million tests should still show.
  constexpr double least_share = 0.006;
  const std::array<std::pair<std::string_view, uint64_t>, 6> counts{
      {{"wrong", tally.wrong},
       {"crash", tally.crash},
       {"hang", tally.hang},
       {"rejected", tally.rejected},
       {"undecided", tally.slow + tally.undecided},
       {"pass", tally.pass}}};
  const auto weight = [&](uint64_t count) {
    return count == 0 ? 0 : std::max<double>(count, least_share * tally.kernels);
  };
  double total = 0;
  for (const auto& [name, count] : counts) total += weight(count);
  Fields::List parts;
  double x = 0;
  for (const auto& [name, count] : counts) {
    const double width = 100 * weight(count) / std::max(total, 1.0);
    parts.emplace_back()
        .set("name", name)
        .set("count", format_count(count))
        .set("x", fmt::format("{:.2f}", x))
        .set("width", fmt::format("{:.2f}", width));
    x += width;
  }
  return parts;
}

}  // namespace clobber
