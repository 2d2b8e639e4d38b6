#include "runner/discovery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <future>
#include <map>

#include "runner/config.hpp"
#include "runner/environment.hpp"
#include "runner/family.hpp"
#include "runner/offline_survey.hpp"
#include "runner/survey.hpp"

namespace clobber {
namespace {

/// A driver of no known family may turn out to have any name.
bool could_match(const InstalledDriver& driver, std::string_view name) {
  return !is_icd_path(name) && (family_of(driver.library) == nullptr || is_named(driver, name));
}

/// Throws UnusableDriver if it has none.
std::vector<Target> targets_of(const InstalledDriver& driver, std::string_view place) {
  DriverSurvey survey = std::move(survey_drivers({driver}).front());
  if (survey.targets.empty()) {
    throw UnusableDriver(fmt::format("{}: cannot use this driver: {}; `clobber doctor` says more", place,
                                     survey_problem(survey)));
  }
  return std::move(survey.targets);
}

/// The one of `known` that `name` is, or starts.
std::string complete(const std::string& name, std::vector<std::string> known) {
  if (std::ranges::count(known, name) != 0) return name;
  std::erase_if(known, [&](const std::string& other) { return name.empty() || !other.starts_with(name); });
  if (known.size() == 1) return known.front();
  if (known.empty())
    throw InputError(fmt::format("unknown target `{}`; `clobber devices` lists the targets", name));
  throw InputError(fmt::format("target `{}` is ambiguous; choose from {}", name, fmt::join(known, ", ")));
}

/// Moves out of `list` the items that one of the names could stand for.
template <class Item, class Match>
std::vector<Item> take_named(std::vector<Item>& list, const std::vector<std::string>& names, Match match) {
  const auto is_wanted = [&](const Item& item) {
    return std::ranges::any_of(names, [&](const auto& name) { return std::invoke(match, item, name); });
  };
  std::vector<Item> wanted;
  std::ranges::copy_if(list, std::back_inserter(wanted), is_wanted);
  std::erase_if(list, is_wanted);
  return wanted;
}

/// The targets of the installed drivers and compilers, and of the configuration file. Each is started when a
/// name first needs it.
class Catalogue {
 public:
  explicit Catalogue(const std::filesystem::path& config) : configured_(read_config(config)) {}

  /// Starts, all at once, the drivers that these names could stand for.
  void survey_for(const std::vector<std::string>& names) {
    auto compilers =
        std::async(std::launch::async, survey_compilers,
                   take_named(unsurveyed_compilers_, names, &InstalledCompiler::could_be), RunOptions());
    for (const auto& survey : survey_drivers(take_named(unsurveyed_, names, could_match))) {
      for (const auto& target : survey.targets) installed_.emplace(target.name, target);
    }
    for (const auto& survey : compilers.get()) {
      if (survey.target) installed_.emplace(survey.name, *survey.target);
      if (!survey.target) unusable_.emplace(survey.name, survey.problem());
    }
  }

  std::vector<Target> all() {
    survey_for({""});
    std::vector<Target> targets;
    targets.reserve(installed_.size() + configured_.size());
    for (const auto& [name, target] : installed_) targets.push_back(target);
    std::ranges::stable_sort(targets, {}, &Target::is_offline);
    for (const auto& entry : configured_) targets.push_back(configure(entry));
    return targets;
  }

  std::vector<Target> find(const std::string& name) {
    if (is_icd_path(name)) return targets_of(read_icd_file(name), name);
    std::vector<std::string> known = installed_names(name);
    for (const auto& entry : configured_) known.push_back(entry.name);
    const std::string whole = complete(name, known);
    const auto entry = std::ranges::find(configured_, whole, &ConfiguredTarget::name);
    return {entry == configured_.end() ? installed_.at(whole) : configure(*entry)};
  }

 private:
  std::vector<std::string> installed_names(const std::string& wanted) {
    survey_for({wanted});
    if (unusable_.contains(wanted) && !installed_.contains(wanted))
      throw UnusableDriver(fmt::format("{}: cannot use this compiler: {}", wanted, unusable_.at(wanted)));
    std::vector<std::string> known;
    known.reserve(installed_.size());
    for (const auto& [name, target] : installed_) known.push_back(name);
    return known;
  }

  Target configure(const ConfiguredTarget& entry) {
    try {
      if (installed_.contains(entry.name)) throw InputError("a driver has this name already; choose another");
      Target target = base_of(entry);
      target.title = fmt::format("{} ({})", target.title, entry.name);
      target.name = entry.name;
      if (!target.is_offline()) target.build_options = entry.build_options;
      target.launches_at_once = entry.launches_at_once.value_or(target.launches_at_once);
      return target;
    } catch (const UnusableDriver& error) {
      throw UnusableDriver(fmt::format("{}: {}", entry.place, error.what()));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", entry.place, error.what()));
    }
  }

  /// The entry's variables and libraries may change what the driver offers, so it is surveyed with them.
  Target base_of(const ConfiguredTarget& entry) {
    const auto survey_with_settings = [&](InstalledDriver driver) {
      driver.environment = combine(driver.environment, entry.environment);
      driver.preload = entry.preload;
      return targets_of(driver, entry.base);
    };
    if (!entry.command.empty()) return configure_command(entry);
    if (!entry.program.empty()) {
      const std::filesystem::path found = find_program(entry.program);
      return configure_preset({preset_named(entry.base), found.empty() ? entry.program : found.string()},
                              entry);
    }
    if (is_icd_path(entry.base)) return survey_with_settings(read_icd_file(entry.base)).front();
    Target base = installed_.at(complete(entry.base, installed_names(entry.base)));
    if (base.is_offline())
      return configure_preset({preset_for_platform(base.fingerprint.platform), base.library}, entry);
    if (entry.environment.empty() && entry.preload.empty()) return base;
    for (Target& target : survey_with_settings({.library = base.library, .environment = base.environment})) {
      if (target.platform_index != base.platform_index || target.device_index != base.device_index) continue;
      target.title = base.title;
      return std::move(target);
    }
    throw UnusableDriver(fmt::format("with these settings `{}` loses its device; check env", base.name));
  }

  std::vector<ConfiguredTarget> configured_;
  std::vector<InstalledDriver> unsurveyed_ = installed_drivers();
  std::vector<InstalledCompiler> unsurveyed_compilers_ = installed_compilers();
  std::map<std::string, Target> installed_;
  /// Why a compiler that was found has no target.
  std::map<std::string, std::string> unusable_;
};

bool same_target(const Target& a, const Target& b) {
  const auto identity = [](const Target& t) {
    return std::tie(t.library, t.platform_index, t.device_index, t.environment, t.build_options, t.preload,
                    t.command);
  };
  return identity(a) == identity(b);
}

}  // namespace

std::vector<Target> discover_targets(const std::filesystem::path& config) { return Catalogue(config).all(); }

std::vector<Target> find_targets(const std::vector<std::string>& names, const std::filesystem::path& config) {
  Catalogue catalogue(config);
  catalogue.survey_for(names);
  std::vector<Target> targets;
  for (const auto& name : names) {
    for (Target& target : catalogue.find(name)) {
      if (std::ranges::any_of(targets, [&](const Target& other) { return same_target(target, other); }))
        continue;
      make_name_unique(target, targets);
      targets.push_back(std::move(target));
    }
  }
  return targets;
}

}  // namespace clobber
