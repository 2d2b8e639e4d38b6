#include "db/campaigns.hpp"

#include <fmt/format.h>

#include <array>

namespace clobber::db {
namespace {

constexpr std::array<std::pair<const char*, uint64_t Tally::*>, 12> counts{{
    {"kernels", &Tally::kernels},
    {"pass", &Tally::pass},
    {"wrong", &Tally::wrong},
    {"crash", &Tally::crash},
    {"hang", &Tally::hang},
    {"rejected", &Tally::rejected},
    {"slow", &Tally::slow},
    {"undecided", &Tally::undecided},
    {"discarded", &Tally::discarded},
    {"builds", &Tally::builds},
    {"known", &Tally::known},
    {"bugs", &Tally::bugs},
}};

/// A tally's columns, each put into `pattern`.
std::string tally_columns(std::string_view pattern = "{}") {
  std::string columns;
  for (const auto& [name, field] : counts) columns += fmt::format(fmt::runtime(pattern), name) + ", ";
  return columns + fmt::format(fmt::runtime(pattern), "cpu_seconds");
}

/// From the row's first columns.
Tally read_tally(const Row& row) {
  Tally tally;
  for (size_t i = 0; i < counts.size(); ++i) row.at(i).read(tally.*counts[i].second);
  row.at(counts.size()).read(tally.cpu_seconds);
  return tally;
}

void store_tally(Database& database, std::string_view table, std::string_view key_columns, Row values,
                 const Tally& tally) {
  for (const auto& [name, field] : counts) values.emplace_back(tally.*field);
  values.emplace_back(tally.cpu_seconds);
  database.query(fmt::format("INSERT OR REPLACE INTO {} ({}, {}) VALUES ({})", table, key_columns,
                             tally_columns(), fmt::join(std::string(values.size(), '?'), ", ")),
                 values);
}

}  // namespace

Tally& Tally::operator+=(const Tally& other) {
  for (const auto& [name, field] : counts) this->*field += other.*field;
  cpu_seconds += other.cpu_seconds;
  return *this;
}

Id add_campaign(Database& database, const Campaign& campaign) {
  return database
      .value(
          "INSERT INTO campaigns (key, started, updated, finished, seed, jobs, generator) "
          "VALUES (?1, ?2, ?2, 0, ?3, ?4, ?5) RETURNING id",
          {random_key(), campaign.started, campaign.seed, campaign.jobs, campaign.generator})
      .integer();
}

void finish_campaign(Database& database, Id campaign) {
  database.query("UPDATE campaigns SET finished = 1, updated = ? WHERE id = ?", {now(), campaign});
}

std::vector<Campaign> list_campaigns(Database& database) {
  std::vector<Campaign> campaigns;
  for (const Row& row : database.query("SELECT id, started, updated, finished, seed, jobs, generator FROM "
                                       "campaigns ORDER BY started, id")) {
    Campaign& c = campaigns.emplace_back();
    unpack(row, c.id, c.started, c.updated, c.finished, c.seed, c.jobs, c.generator);
  }
  return campaigns;
}

void save_tallies(Database& database, Id campaign, const Tallies& tallies) {
  Transaction transaction(database);
  for (const auto& [scope, tally] : tallies) {
    store_tally(database, "tallies", "campaign, target, feature", {campaign, scope.target, scope.feature},
                tally);
  }
  database.query("UPDATE campaigns SET updated = ? WHERE id = ?", {now(), campaign});
  transaction.commit();
}

Tallies load_tallies(Database& database, std::optional<Id> campaign) {
  Tallies tallies;
  for (const Row& row :
       database.query(fmt::format("SELECT {}, target, feature FROM tallies WHERE ?1 IS NULL OR "
                                  "campaign = ?1 GROUP BY target, feature",
                                  tally_columns("sum({})")),
                      {campaign})) {
    tallies[{row[row.size() - 2].text(), row.back().text()}] = read_tally(row);
  }
  return tallies;
}

void add_sample(Database& database, Id campaign, const Sample& sample) {
  store_tally(database, "samples", "campaign, time", {campaign, sample.time}, sample.tally);
}

std::vector<Sample> list_samples(Database& database, Id campaign) {
  std::vector<Sample> samples;
  for (const Row& row : database.query(
           fmt::format("SELECT {}, time FROM samples WHERE campaign = ? ORDER BY time", tally_columns()),
           {campaign})) {
    samples.push_back({.tally = read_tally(row)});
    row.back().read(samples.back().time);
  }
  return samples;
}

uint64_t reserve_seeds(Database& database, const std::string& stream, uint64_t count) {
  return database
      .value(
          "INSERT INTO seed_streams VALUES (?1, ?2) ON CONFLICT DO UPDATE SET next = next + ?2 "
          "RETURNING next - ?2",
          {stream, count})
      .integer();
}

void save_steering(Database& database, const std::string& target, const SteeringState& state) {
  Transaction transaction(database);
  database.query("DELETE FROM steering WHERE target = ?", {target});
  for (const auto& [name, value] : state) {
    database.query("INSERT INTO steering VALUES (?, ?, ?)", {target, name, value});
  }
  transaction.commit();
}

SteeringState load_steering(Database& database, const std::string& target) {
  SteeringState state;
  for (const Row& row : database.query("SELECT name, value FROM steering WHERE target = ?", {target})) {
    state[row[0].text()] = row[1].real();
  }
  return state;
}

}  // namespace clobber::db
