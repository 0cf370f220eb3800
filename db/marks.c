/* States as people and `replay` set them. */
#include "db/sql.h"

/* A mark comes after all that was seen before it, whatever the clocks say. */
#define SET_MARK                                                            \
    " SET mark = ?2, state_note = coalesce(?3, state_note), is_flaky = ?5," \
    " report = coalesce(?4, report), marked_at = max(?6, seen_at, marked_at + 1)"
#define HAS_NO_BUG "NOT EXISTS (SELECT 1 FROM bug_records WHERE finding = finding_records.id)"

/* `key` is the statement's first parameter. */
static void set_mark(struct dt_store *store, const char *sql, const char *key,
                     struct dt_mark mark) {
    dt_sql_finish(store,
                  dt_sql_query(store, sql, "ttttii", key, dt_state_names[mark.state], mark.note,
                               mark.report, (int64_t)mark.is_flaky, dt_sql_now_microseconds()));
}

static void mark_bug(struct dt_store *store, const struct dt_finding *bug, struct dt_mark mark) {
    set_mark(store, "UPDATE bug_records" SET_MARK " WHERE id = ?1", dt_finding_id(bug).text, mark);
}

/* A finding whose bugs have all been given one state has it too. */
#define FOLLOW_BUGS(bugs)                                                                  \
    "UPDATE finding_records" SET_MARK ", accepts_all = 0 WHERE id IN (SELECT finding FROM" \
    " bug_records WHERE " bugs ") AND NOT EXISTS (SELECT 1 FROM bugs WHERE finding ="      \
    " finding_records.id AND state <> ?2)"

static void mark_finding(struct dt_store *store, const struct dt_finding *finding,
                         struct dt_mark mark) {
    /* A bug that is gone is not accepted with the rest. */
    bool has_live_bug = false;
    for (size_t i = 0; i < finding->bugs.count; i++)
        has_live_bug |= finding->bugs.at[i].state != DT_STATE_FIXED;
    for (size_t i = 0; i < finding->bugs.count; i++)
        if (!has_live_bug || finding->bugs.at[i].state != DT_STATE_FIXED)
            mark_bug(store, &finding->bugs.at[i], mark);
    set_mark(store,
             "UPDATE finding_records" SET_MARK ", accepts_all = " HAS_NO_BUG " WHERE id = ?1",
             dt_finding_id(finding).text, mark);
}

static void mark_report(struct dt_store *store, const char *report, struct dt_mark mark) {
    if (report[0] == '\0') return;
    set_mark(store, "UPDATE bug_records" SET_MARK " WHERE report = ?1", report, mark);
    set_mark(store, FOLLOW_BUGS("report = coalesce(?4, ?1)"), report, mark);
    set_mark(store,
             "UPDATE finding_records" SET_MARK
             ", accepts_all = 1 WHERE report = ?1 AND " HAS_NO_BUG,
             report, mark);
}

bool dt_store_mark(struct dt_store *store, const struct dt_finding *finding, struct dt_mark mark,
                   bool follows_ties, struct dt_error *error) {
    dt_sql_script(store, "BEGIN IMMEDIATE");
    for (size_t i = 0; follows_ties && i < dt_bug_count(finding); i++)
        if (dt_bug_at(finding, i)->state != DT_STATE_FIXED || finding->state == DT_STATE_FIXED)
            mark_report(store, dt_bug_at(finding, i)->report, mark);
    if (finding->condition[0] == '\0') {
        mark_finding(store, finding, mark);
    } else {
        mark_bug(store, finding, mark);
        mark.report = NULL;
        set_mark(store, FOLLOW_BUGS("id = ?1"), dt_finding_id(finding).text, mark);
    }
    dt_sql_script(store, "COMMIT");
    return dt_sql_check(store, error);
}
