/* Findings into and out of the store. */
#include "db/sql.h"

// clang-format off
#define SIGNATURE "family, target, verdict, cause"
#define COLUMNS \
    SIGNATURE ", target_spec, target_version, waived, fold_depth, " \
    "shrunk_case, answer, detail, rule, weight, is_shrunk, first_case, note, seed, case_number, " \
    "found_at, seen_at"
#define SELECT_FINDINGS "SELECT " COLUMNS ", state, state_note, count FROM findings "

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

const char dt_sql_join_findings[] =
    " ON CONFLICT (id) DO UPDATE SET "
    TAKE(target_spec, CASE_WINS) TAKE(target_version, CASE_WINS) TAKE(waived, CASE_WINS)
    TAKE(fold_depth, CASE_WINS) TAKE(shrunk_case, CASE_WINS) TAKE(answer, CASE_WINS)
    TAKE(detail, CASE_WINS) TAKE(rule, CASE_WINS) TAKE(weight, CASE_WINS)
    TAKE(first_case, IS_EARLIER) TAKE(note, IS_EARLIER) TAKE(seed, IS_EARLIER)
    TAKE(case_number, IS_EARLIER) TAKE(found_at, IS_EARLIER)
    TAKE(mark, MARK_IS_LATER) TAKE(state_note, MARK_IS_LATER) TAKE(marked_at, MARK_IS_LATER)
    "is_shrunk = max(excluded.is_shrunk AND NOT " IS_OUTDATED("excluded", "old") ", "
                    "old.is_shrunk AND NOT " IS_OUTDATED("old", "excluded") "), "
    "seen_at = max(excluded.seen_at, old.seen_at)";
// clang-format on

bool dt_store_put(struct dt_store *store, const struct dt_finding *finding,
                  struct dt_error *error) {
    const struct dt_signature *signature = &finding->signature;
    const struct dt_id id = dt_signature_id(signature);
    /* It is seen after its last mark, whatever the clocks say. */
    char *sql = sqlite3_mprintf(
        "INSERT INTO finding_records AS old (id, " COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
        " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?20,"
        " max(?20, coalesce((SELECT marked_at + 1 FROM finding_records WHERE id = ?1), 0)))%s",
        dt_sql_join_findings);
    dt_sql_script(store, "BEGIN IMMEDIATE");
    dt_sql_finish(store,
                  dt_sql_query(store, sql, "ttttttttittttiitttii", id.text, signature->family,
                               signature->target, dt_outcome_names[signature->outcome],
                               signature->cause, finding->target_spec, finding->target_version,
                               finding->waived, finding->fold_depth, finding->shrunk_case,
                               finding->answer, finding->detail, finding->rule, finding->weight,
                               (int64_t)finding->is_shrunk, finding->first_case, finding->note,
                               finding->seed, finding->case_number, dt_sql_now_microseconds()));
    dt_sql_script(store, "COMMIT");
    sqlite3_free(sql);
    return dt_sql_check(store, error);
}

static struct dt_finding read_finding(struct dt_store *store, sqlite3_stmt *row) {
    return (struct dt_finding){
        .signature = {dt_sql_text(row, 0), dt_sql_text(row, 1),
                      (enum dt_outcome)dt_sql_choice(store, row, 2, dt_outcome_names),
                      dt_sql_text(row, 3)},
        .target_spec = dt_sql_text(row, 4),
        .target_version = dt_sql_text(row, 5),
        .waived = dt_sql_text(row, 6),
        .fold_depth = sqlite3_column_int64(row, 7),
        .shrunk_case = dt_sql_text(row, 8),
        .answer = dt_sql_text(row, 9),
        .detail = dt_sql_text(row, 10),
        .rule = dt_sql_text(row, 11),
        .weight = sqlite3_column_int64(row, 12),
        .is_shrunk = sqlite3_column_int64(row, 13) != 0,
        .first_case = dt_sql_text(row, 14),
        .note = dt_sql_text(row, 15),
        .seed = dt_sql_text(row, 16),
        .case_number = sqlite3_column_int64(row, 17),
        .found_at = sqlite3_column_int64(row, 18),
        .seen_at = sqlite3_column_int64(row, 19),
        .state = (enum dt_state)dt_sql_choice(store, row, 20, dt_state_names),
        .state_note = dt_sql_text(row, 21),
        .count = sqlite3_column_int64(row, 22),
    };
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
    size_t count = 0;
    while (dt_sql_next(store, row))
        page[count++] = dt_finding_copy(read_finding(store, row), arena);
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

bool dt_store_find(struct dt_store *store, const char *id, struct dt_finding *finding,
                   struct dt_arena *arena, struct dt_error *error) {
    size_t count = 0;
    sqlite3_stmt *row = dt_sql_query(
        store,
        SELECT_FINDINGS "WHERE ?1 <> '' AND id BETWEEN lower(?1) AND lower(?1) || 'g' LIMIT 2", "t",
        id);
    for (; dt_sql_next(store, row); count++)
        *finding = dt_finding_copy(read_finding(store, row), arena);
    if (count == 0) dt_sql_fail(store, "has no finding \"%.40s\"; see `difftest list`", id);
    if (count > 1) dt_sql_fail(store, "has several findings that start with \"%s\"", id);
    return dt_sql_check(store, error);
}

bool dt_store_mark(struct dt_store *store, struct dt_id id, enum dt_state state, const char *note,
                   struct dt_error *error) {
    dt_sql_script(store, "BEGIN IMMEDIATE");
    dt_sql_finish(store, dt_sql_query(store,
                                      "UPDATE finding_records SET mark = ?,"
                                      " state_note = coalesce(?, state_note),"
                                      " marked_at = max(?, seen_at, marked_at + 1) WHERE id = ?",
                                      "ttit", dt_state_names[state], note,
                                      dt_sql_now_microseconds(), id.text));
    dt_sql_script(store, "COMMIT");
    return dt_sql_check(store, error);
}
