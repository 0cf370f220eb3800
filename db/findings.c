/* Findings into and out of the store. */
#include "db/sql.h"

#include <string.h>
#include <strings.h>

// clang-format off
#define SIGNATURE "family, target, verdict, cause"
#define CASES \
    "target_spec, target_version, waived, fold_depth, shrunk_case, answer, detail, rule, " \
    "weight, is_shrunk, first_case, note, seed, case_number, found_at, seen_at"
#define READ CASES ", state, state_note, count, marked_at, report, is_flaky"
#define SELECT_FINDINGS "SELECT " READ ", accepts_all, " SIGNATURE " FROM findings "

/* The lighter case wins, unless it has been fixed and the other was seen afterwards. */
#define IS_OUTDATED(a, b) \
    "(" a ".mark = 'fixed' AND " a ".seen_at <= " a ".marked_at AND " \
    b ".seen_at > " a ".marked_at)"
#define CASE_WINS \
    "(" IS_OUTDATED("old", "excluded") " OR (NOT " IS_OUTDATED("excluded", "old") " AND " \
    "(excluded.weight, excluded.shrunk_case, excluded.target_version, excluded.target_spec) < " \
    "(old.weight, old.shrunk_case, old.target_version, old.target_spec)))"
#define IS_EARLIER \
    "(excluded.found_at, excluded.case_number, excluded.first_case) < " \
    "(old.found_at, old.case_number, old.first_case)"
#define MARK_IS_LATER \
    "(excluded.marked_at, excluded.mark, excluded.state_note) > " \
    "(old.marked_at, old.mark, old.state_note)"
#define TAKE(column, when) #column " = iif(" when ", excluded." #column ", old." #column "), "

#define JOIN \
    " ON CONFLICT (id) DO UPDATE SET " \
    TAKE(target_spec, CASE_WINS) TAKE(target_version, CASE_WINS) TAKE(waived, CASE_WINS) \
    TAKE(fold_depth, CASE_WINS) TAKE(shrunk_case, CASE_WINS) TAKE(answer, CASE_WINS) \
    TAKE(detail, CASE_WINS) TAKE(rule, CASE_WINS) TAKE(weight, CASE_WINS) \
    TAKE(first_case, IS_EARLIER) TAKE(note, IS_EARLIER) TAKE(seed, IS_EARLIER) \
    TAKE(case_number, IS_EARLIER) TAKE(found_at, IS_EARLIER) \
    TAKE(mark, MARK_IS_LATER) TAKE(state_note, MARK_IS_LATER) TAKE(marked_at, MARK_IS_LATER) \
    TAKE(report, MARK_IS_LATER) TAKE(is_flaky, MARK_IS_LATER) \
    "is_shrunk = max(excluded.is_shrunk AND NOT " IS_OUTDATED("excluded", "old") ", " \
                    "old.is_shrunk AND NOT " IS_OUTDATED("old", "excluded") "), " \
    "seen_at = max(excluded.seen_at, old.seen_at)"

const char dt_sql_join_bugs[] = JOIN;
const char dt_sql_join_findings[] =
    JOIN ", accepts_all = iif(" MARK_IS_LATER ", excluded.accepts_all, old.accepts_all)";
// clang-format on

static void put_record(struct dt_store *store, const struct dt_finding *finding, bool is_bug) {
    const struct dt_signature *signature = &finding->signature;
    const struct dt_id own = dt_signature_id(signature), id = is_bug ? dt_finding_id(finding) : own;
    const char *table = is_bug ? "bug_records" : "finding_records";
    /* It is seen after its last mark, whatever the clocks say. */
    char *sql = sqlite3_mprintf(
        "INSERT INTO %s AS old (id, " CASES ", %s) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
        " ?, ?, ?16, max(?16, coalesce((SELECT marked_at + 1 FROM %s WHERE id = ?1), 0)), %s)%s",
        table, is_bug ? "finding, condition" : SIGNATURE, table,
        is_bug ? "?21, ?22" : "?17, ?18, ?19, ?20",
        is_bug ? dt_sql_join_bugs : dt_sql_join_findings);
    dt_sql_finish(
        store,
        dt_sql_query(
            store, sql, is_bug ? "ttttittttiitttiitttttt" : "ttttittttiitttiitttt", id.text,
            finding->target_spec, finding->target_version, finding->waived, finding->fold_depth,
            finding->shrunk_case, finding->answer, finding->detail, finding->rule, finding->weight,
            (int64_t)finding->is_shrunk, finding->first_case, finding->note, finding->seed,
            finding->case_number, dt_sql_now_microseconds(), signature->family, signature->target,
            dt_outcome_names[signature->outcome], signature->cause, own.text, finding->condition));
    sqlite3_free(sql);
}

bool dt_store_put(struct dt_store *store, const struct dt_finding *finding,
                  struct dt_error *error) {
    dt_sql_script(store, "BEGIN IMMEDIATE");
    put_record(store, finding, false);
    if (finding->condition[0] != '\0') put_record(store, finding, true);
    dt_sql_script(store, "COMMIT");
    return dt_sql_check(store, error);
}

enum { OWN_COLUMNS_AT = 22 }; /* after those of READ */

/* Its texts last until the next row. */
static struct dt_finding read_record(struct dt_store *store, sqlite3_stmt *row) {
    return (struct dt_finding){
        .condition = "",
        .target_spec = dt_sql_text(row, 0),
        .target_version = dt_sql_text(row, 1),
        .waived = dt_sql_text(row, 2),
        .fold_depth = sqlite3_column_int64(row, 3),
        .shrunk_case = dt_sql_text(row, 4),
        .answer = dt_sql_text(row, 5),
        .detail = dt_sql_text(row, 6),
        .rule = dt_sql_text(row, 7),
        .weight = sqlite3_column_int64(row, 8),
        .is_shrunk = sqlite3_column_int64(row, 9) != 0,
        .first_case = dt_sql_text(row, 10),
        .note = dt_sql_text(row, 11),
        .seed = dt_sql_text(row, 12),
        .case_number = sqlite3_column_int64(row, 13),
        .found_at = sqlite3_column_int64(row, 14),
        .seen_at = sqlite3_column_int64(row, 15),
        .state = (enum dt_state)dt_sql_choice(store, row, 16, dt_state_names),
        .state_note = dt_sql_text(row, 17),
        .count = sqlite3_column_int64(row, 18),
        .marked_at = sqlite3_column_int64(row, 19),
        .report = dt_sql_text(row, 20),
        .is_flaky = sqlite3_column_int64(row, 21) != 0,
    };
}

static int urgency_of(const struct dt_finding *bug) {
    return dt_is_open(bug) ? 2 : bug->state != DT_STATE_FIXED;
}

/* Where its bugs are in different states, a finding shows the case of one that still matters. */
static void show_urgent_bug(struct dt_finding *finding) {
    const struct dt_finding *bugs = finding->bugs.at, *urgent = bugs;
    bool differ = false;
    for (size_t i = 1; bugs != NULL && i < finding->bugs.count; i++) {
        differ |= urgency_of(&bugs[i]) != urgency_of(bugs);
        if (urgency_of(&bugs[i]) > urgency_of(urgent)) urgent = &bugs[i];
    }
    if (!differ) return;
    struct dt_finding shown = *urgent;
    shown.condition = finding->condition;
    shown.state = finding->state;
    shown.state_note = finding->state_note;
    shown.report = finding->report;
    shown.accepts_all = finding->accepts_all;
    shown.is_flaky = finding->is_flaky;
    shown.count = finding->count;
    shown.found_at = finding->found_at;
    shown.seen_at = finding->seen_at;
    shown.marked_at = finding->marked_at;
    shown.bugs = finding->bugs;
    *finding = shown;
}

static sqlite3_stmt *prepare_bugs(struct dt_store *store) {
    return dt_sql_query(
        store, "SELECT " READ ", condition FROM bugs WHERE finding = ? ORDER BY weight, condition",
        "");
}

/* `bugs` comes from prepare_bugs, and can be used again. */
static struct dt_finding read_finding(struct dt_store *store, sqlite3_stmt *row, sqlite3_stmt *bugs,
                                      struct dt_arena *arena) {
    struct dt_finding finding = read_record(store, row);
    finding.accepts_all = sqlite3_column_int64(row, OWN_COLUMNS_AT) != 0;
    finding.signature = (struct dt_signature){
        dt_sql_text(row, OWN_COLUMNS_AT + 1), dt_sql_text(row, OWN_COLUMNS_AT + 2),
        (enum dt_outcome)dt_sql_choice(store, row, OWN_COLUMNS_AT + 3, dt_outcome_names),
        dt_sql_text(row, OWN_COLUMNS_AT + 4)};
    finding = dt_finding_copy(finding, arena);
    finding.bugs.at = NULL;
    sqlite3_bind_text(bugs, 1, dt_signature_id(&finding.signature).text, -1, SQLITE_TRANSIENT);
    while (sqlite3_step(bugs) == SQLITE_ROW) {
        struct dt_finding bug = read_record(store, bugs);
        bug.signature = finding.signature;
        bug.condition = dt_sql_text(bugs, OWN_COLUMNS_AT);
        bug = dt_finding_copy(bug, arena);
        *DT_APPEND(arena, finding.bugs.at, finding.bugs.count) = bug;
    }
    if (sqlite3_reset(bugs) != SQLITE_OK) dt_sql_note_failure(store);
    show_urgent_bug(&finding);
    return finding;
}

enum { PAGE_FINDINGS = 256 };

/* Reads the findings that follow `after`, and returns their count. */
static size_t read_page(struct dt_store *store, const char *target, struct dt_signature after,
                        struct dt_finding *page, struct dt_arena *arena) {
    sqlite3_stmt *row =
        dt_sql_query(store,
                     SELECT_FINDINGS "WHERE (?1 IS NULL OR target = ?1) AND (" SIGNATURE
                                     ") > (?, ?, ?, ?) ORDER BY " SIGNATURE " LIMIT ?",
                     "ttttti", target, after.family, after.target, dt_outcome_names[after.outcome],
                     after.cause, (int64_t)PAGE_FINDINGS);
    sqlite3_stmt *bugs = prepare_bugs(store);
    size_t count = 0;
    while (dt_sql_next(store, row))
        page[count++] = read_finding(store, row, bugs, arena);
    sqlite3_finalize(bugs);
    return store->has_failed ? 0 : count;
}

/* No lock is held during a visit, so that `difftest list | less` cannot hold up a campaign. */
bool dt_store_each(struct dt_store *store, const char *target, dt_finding_visitor *visit,
                   void *context, struct dt_error *error) {
    struct dt_arena arenas[2] = {{0}}; /* by turns: the last page says where the next starts */
    struct dt_finding page[PAGE_FINDINGS];
    struct dt_signature after = {"", "", DT_AGREE, ""};
    for (size_t turn = 0, count = PAGE_FINDINGS; count == PAGE_FINDINGS; turn ^= 1) {
        dt_arena_reset(&arenas[turn]);
        count = read_page(store, target, after, page, &arenas[turn]);
        for (size_t i = 0; i < count; i++) {
            visit(&page[i], context);
            after = page[i].signature;
        }
    }
    dt_arena_free(&arenas[0]);
    dt_arena_free(&arenas[1]);
    return dt_sql_check(store, error);
}

#define STARTS_ID "id BETWEEN lower(?1) AND lower(?1) || 'g'"

/* Returns how many findings the query gives, of two at most. */
static size_t find(struct dt_store *store, const char *sql, const char *id,
                   struct dt_finding *finding, struct dt_arena *arena) {
    size_t count = 0;
    sqlite3_stmt *row = dt_sql_query(store, sql, "t", id), *bugs = prepare_bugs(store);
    for (; dt_sql_next(store, row); count++)
        *finding = read_finding(store, row, bugs, arena);
    sqlite3_finalize(bugs);
    return count;
}

static size_t find_bug(struct dt_store *store, const char *id, struct dt_finding *bug,
                       struct dt_arena *arena) {
    struct dt_finding finding = {0};
    const size_t findings = find(store,
                                 SELECT_FINDINGS "WHERE id IN (SELECT finding FROM bug_records"
                                                 " WHERE ?1 <> '' AND " STARTS_ID ") LIMIT 2",
                                 id, &finding, arena);
    size_t count = 0;
    for (size_t i = 0; finding.bugs.at != NULL && i < finding.bugs.count; i++) {
        if (strncasecmp(dt_finding_id(&finding.bugs.at[i]).text, id, strlen(id)) != 0) continue;
        *bug = finding.bugs.at[i];
        count++;
    }
    return findings > 1 ? findings : count;
}

bool dt_store_find(struct dt_store *store, const char *id, struct dt_finding *finding,
                   struct dt_arena *arena, struct dt_error *error) {
    size_t count =
        find(store, SELECT_FINDINGS "WHERE ?1 <> '' AND " STARTS_ID " LIMIT 2", id, finding, arena);
    if (count == 0) count = find_bug(store, id, finding, arena);
    if (count == 0) dt_sql_fail(store, "has no finding \"%.40s\"; see `difftest list`", id);
    if (count > 1) dt_sql_fail(store, "has several findings that start with \"%s\"", id);
    return dt_sql_check(store, error);
}
