#include "db/schema.h"

static const char to_format_1[] =
    "CREATE TABLE runs ("
    "  id TEXT PRIMARY KEY, command TEXT NOT NULL, target TEXT NOT NULL,"
    "  target_version TEXT NOT NULL, seed TEXT NOT NULL, options TEXT NOT NULL,"
    "  backlog TEXT NOT NULL, started_at INTEGER NOT NULL, cases INTEGER NOT NULL,"
    "  seconds REAL NOT NULL);"
    "CREATE TABLE tallies ("
    "  run TEXT NOT NULL, family TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,"
    "  count INTEGER NOT NULL, PRIMARY KEY (run, family, kind, name)) WITHOUT ROWID;"
    "CREATE TABLE hits ("
    "  finding TEXT NOT NULL, run TEXT NOT NULL, count INTEGER NOT NULL,"
    "  PRIMARY KEY (finding, run)) WITHOUT ROWID;"
    "CREATE TABLE finding_records ("
    "  id TEXT PRIMARY KEY, family TEXT NOT NULL, target TEXT NOT NULL, verdict TEXT NOT NULL,"
    "  cause TEXT NOT NULL, target_spec TEXT NOT NULL, target_version TEXT NOT NULL,"
    "  waived TEXT NOT NULL, fold_depth INTEGER NOT NULL, shrunk_case TEXT NOT NULL,"
    "  answer TEXT NOT NULL, detail TEXT NOT NULL, rule TEXT NOT NULL, weight INTEGER NOT NULL,"
    "  is_shrunk INTEGER NOT NULL, first_case TEXT NOT NULL, note TEXT NOT NULL,"
    "  seed TEXT NOT NULL, case_number INTEGER NOT NULL, found_at INTEGER NOT NULL,"
    "  seen_at INTEGER NOT NULL, mark TEXT NOT NULL DEFAULT 'new',"
    "  state_note TEXT NOT NULL DEFAULT '', marked_at INTEGER NOT NULL DEFAULT 0);"
    "CREATE INDEX finding_signatures ON finding_records (family, target, verdict, cause);"
    /* The state is derived, so that merging gives the same one in any order. */
    "CREATE VIEW findings AS SELECT *,"
    "  CASE WHEN mark = 'fixed' AND seen_at > marked_at THEN 'regressed' ELSE mark END AS state,"
    "  max(1, (SELECT coalesce(sum(count), 0) FROM hits WHERE finding = id)) AS count"
    "  FROM finding_records;";

const char *const dt_schema_steps[] = {to_format_1};
const size_t dt_schema_version = DT_COUNT(dt_schema_steps);
