#include "db/schema.hpp"

#include <array>

namespace clobber::db {
namespace {

// Times are seconds since 1970, and lists have one name to a line. The structs that mirror these tables say
// what the columns mean. Each table has a key that is the same in every database, and each count belongs to
// one campaign, so that two databases can be joined without counting anything twice. For stamps,
// see stamp.hpp.
constexpr const char* first_schema = R"sql(
CREATE TABLE builds (
  id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
  target TEXT NOT NULL, title TEXT NOT NULL, library TEXT NOT NULL,
  platform TEXT NOT NULL, device TEXT NOT NULL, driver TEXT NOT NULL, build_id TEXT NOT NULL,
  host_cpu TEXT NOT NULL, environment TEXT NOT NULL, build_options TEXT NOT NULL, command TEXT NOT NULL
);

CREATE TABLE campaigns (
  id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
  started INTEGER NOT NULL, updated INTEGER NOT NULL, finished INTEGER NOT NULL,
  seed INTEGER NOT NULL, jobs INTEGER NOT NULL, generator TEXT NOT NULL
);

CREATE TABLE seed_streams (stream TEXT PRIMARY KEY, next INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE tallies (
  campaign INTEGER NOT NULL REFERENCES campaigns, target TEXT NOT NULL, feature TEXT NOT NULL,
  kernels INTEGER, builds INTEGER, pass INTEGER, wrong INTEGER, crash INTEGER, hang INTEGER, rejected INTEGER,
  slow INTEGER, undecided INTEGER, discarded INTEGER, known INTEGER, bugs INTEGER, cpu_seconds REAL,
  PRIMARY KEY (campaign, target, feature)
) WITHOUT ROWID;

CREATE TABLE samples (
  campaign INTEGER NOT NULL REFERENCES campaigns, time INTEGER NOT NULL,
  kernels INTEGER, builds INTEGER, pass INTEGER, wrong INTEGER, crash INTEGER, hang INTEGER, rejected INTEGER,
  slow INTEGER, undecided INTEGER, discarded INTEGER, known INTEGER, bugs INTEGER, cpu_seconds REAL,
  PRIMARY KEY (campaign, time)
) WITHOUT ROWID;

CREATE TABLE steering (
  target TEXT NOT NULL, name TEXT NOT NULL, value REAL NOT NULL, PRIMARY KEY (target, name)
) WITHOUT ROWID;

CREATE TABLE bugs (
  id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE,
  build INTEGER NOT NULL REFERENCES builds, outcome TEXT NOT NULL, stage TEXT NOT NULL,
  signature TEXT NOT NULL, title TEXT NOT NULL, guilty_pass TEXT NOT NULL,
  finding INTEGER REFERENCES findings, first_seen INTEGER NOT NULL,
  manual_title TEXT, status TEXT NOT NULL DEFAULT 'open', link TEXT NOT NULL DEFAULT '',
  duplicate_of INTEGER REFERENCES bugs,
  -- Stamps: of a person's last status or merge, of Clobber's last, and of the manual title.
  decided INTEGER NOT NULL DEFAULT 0, revised INTEGER NOT NULL DEFAULT 0, titled INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX bugs_by_original ON bugs (duplicate_of);

CREATE TABLE findings (
  id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
  bug INTEGER REFERENCES bugs, campaign INTEGER REFERENCES campaigns, build INTEGER NOT NULL REFERENCES builds,
  time INTEGER NOT NULL, state TEXT NOT NULL, source TEXT NOT NULL, features TEXT NOT NULL,
  outcome TEXT NOT NULL, stage TEXT NOT NULL, signature TEXT NOT NULL, detail TEXT NOT NULL,
  rules INTEGER NOT NULL, unverified INTEGER NOT NULL, attempts INTEGER NOT NULL, repeats INTEGER NOT NULL,
  constructs TEXT NOT NULL, cures TEXT NOT NULL, affected TEXT NOT NULL,
  pinned INTEGER NOT NULL DEFAULT 0,
  moved INTEGER NOT NULL DEFAULT 0  -- The stamp of its last change of bug.
);
CREATE INDEX findings_by_bug ON findings (bug, state);
CREATE INDEX findings_by_state ON findings (state, build);

-- What is left of deleted findings, so that an older copy of one is not taken for news.
CREATE TABLE dropped (
  id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
  bug INTEGER REFERENCES bugs, campaign INTEGER REFERENCES campaigns, moved INTEGER NOT NULL
);
CREATE INDEX dropped_by_bug ON dropped (bug);

-- The long texts, apart so that a scan of the findings stays short.
CREATE TABLE cases (
  finding INTEGER PRIMARY KEY REFERENCES findings ON DELETE CASCADE,
  original TEXT NOT NULL, evidence TEXT NOT NULL, reduced TEXT NOT NULL, reduced_evidence TEXT NOT NULL,
  tokens_before INTEGER NOT NULL, tokens_after INTEGER NOT NULL
);

CREATE TABLE signatures (
  target TEXT NOT NULL, signature TEXT NOT NULL, bug INTEGER NOT NULL REFERENCES bugs,
  PRIMARY KEY (target, signature)
) WITHOUT ROWID;

-- Campaign 0 stands for what was added by hand.
CREATE TABLE hits (
  bug INTEGER NOT NULL REFERENCES bugs, campaign INTEGER NOT NULL, count INTEGER NOT NULL,
  last_seen INTEGER NOT NULL, PRIMARY KEY (bug, campaign)
) WITHOUT ROWID;

CREATE TABLE checks (
  bug INTEGER NOT NULL REFERENCES bugs, build INTEGER NOT NULL REFERENCES builds, time INTEGER NOT NULL,
  outcome TEXT NOT NULL, signature TEXT NOT NULL, status TEXT, PRIMARY KEY (bug, build)
) WITHOUT ROWID;

CREATE TABLE replays (
  name TEXT NOT NULL, target TEXT NOT NULL, outcome TEXT NOT NULL, time INTEGER NOT NULL,
  PRIMARY KEY (name, target)
) WITHOUT ROWID;

CREATE TABLE switches (
  bug INTEGER NOT NULL REFERENCES bugs, name TEXT NOT NULL, advice TEXT NOT NULL, cures INTEGER NOT NULL,
  PRIMARY KEY (bug, name)
) WITHOUT ROWID;

CREATE TABLE events (
  id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE,
  bug INTEGER NOT NULL REFERENCES bugs, build INTEGER REFERENCES builds, time INTEGER NOT NULL,
  author TEXT NOT NULL, status TEXT, text TEXT NOT NULL,
  other INTEGER REFERENCES bugs  -- Its number ends the text.
);
CREATE INDEX events_by_bug ON events (bug);

-- One row in a shard's snapshot, and none elsewhere.
CREATE TABLE shard (
  number INTEGER NOT NULL, count INTEGER NOT NULL, first_campaign INTEGER NOT NULL, writer TEXT NOT NULL
);
)sql";

}  // namespace

std::span<const char* const> migrations() {
  static constexpr std::array steps{first_schema};
  return steps;
}

}  // namespace clobber::db
