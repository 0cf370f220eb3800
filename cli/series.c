#include "cli/series.h"

#include "cli/harness.h"
#include "cli/originals.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SHARDS = 1000000 };

static bool read_shard(const char *text, struct dt_shard *shard, struct dt_error *error) {
    if (text == NULL) return true;
    char *end = NULL;
    shard->index = strtoull(text, &end, 10);
    const bool has_slash = isdigit((unsigned char)text[0]) && end[0] == '/';
    shard->count = has_slash ? strtoull(end + 1, &end, 10) : 0;
    if (*end == '\0' && shard->index < shard->count && shard->count <= MAX_SHARDS) return true;
    return DT_FAIL(error, "--shard: \"%.40s\" is not I/N, with I from 0 to N-1 and N up to %d",
                   text, MAX_SHARDS);
}

static bool options_fit(struct dt_call *call) {
    if (DT_GIVEN(call, RUN_LINES) && !DT_GIVEN(call, FROM))
        return DT_FAIL(&call->error, "--run-lines needs --from, which names the files");
    return !DT_GIVEN(call, FROM) || !DT_GIVEN(call, GUIDED) ||
           DT_FAIL(&call->error, "--guided cannot choose among the mutants of --from");
}

enum dt_exit dt_open_series(struct dt_call *call, struct dt_series *series) {
    struct dt_originals originals = {0};
    enum dt_exit status = options_fit(call) ? dt_open_given_target(call) : DT_EXIT_BAD_INPUT;
    if (status == DT_EXIT_CLEAN)
        status =
            DT_GIVEN(call, FROM) ? dt_read_originals(call, &originals) : dt_choose_families(call);
    if (status != DT_EXIT_CLEAN) return status;
    const struct dt_scope *scope = &call->harness.target->scope;
    uint64_t seed = 0, cases = UINT64_MAX;
    if (strcmp(call->command, "sweep") == 0) {
        *series = dt_series_sweeping(scope, &call->arena);
    } else {
        if (!dt_choose_seed(call, &seed)) return DT_EXIT_BAD_INPUT;
        *series = originals.count > 0 ? dt_series_mutating(scope, originals, seed)
                                      : dt_series_seeded(scope, seed);
        if (originals.count == 0) dt_series_weigh(series, call->harness.target->options.spec);
        call->recorder.run.seed = dt_arena_printf(&call->arena, "%" PRIu64, seed);
    }
    if (!dt_option_count(&call->arguments, DT_OPTION_CASES, 1, DT_MAX_NUMBER, &cases,
                         &call->error) ||
        !read_shard(DT_GIVEN(call, SHARD), &series->shard, &call->error))
        return DT_EXIT_BAD_INPUT;
    series->total = DT_MIN(series->total, cases);
    return DT_EXIT_CLEAN;
}
