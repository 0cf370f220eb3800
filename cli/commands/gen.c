#include "cli/commands.h"
#include "cli/series.h"
#include "core/case.h"
#include "core/json.h"

enum { DEFAULT_CASES = 10 };

enum dt_exit dt_gen_command(struct dt_call *call) {
    struct dt_series series;
    const enum dt_exit status = dt_open_series(call, &series);
    if (status != DT_EXIT_CLEAN) return status;
    if (!DT_GIVEN(call, CASES)) series.total = DEFAULT_CASES;
    if (!DT_GIVEN(call, SEED)) fprintf(stderr, "seed %s\n", call->recorder.run.seed);
    struct dt_arena arena = {0};
    uint64_t printed = 0;
    const uint64_t places = dt_series_places(&series);
    for (uint64_t place = 0; place < places && !ferror(stdout); place++) {
        dt_arena_reset(&arena);
        const struct dt_case *any =
            dt_series_case(&series, dt_series_number(&series, place), &arena);
        if (any != NULL) dt_json_print(stdout, dt_case_write(any));
        printed += any != NULL;
    }
    dt_arena_free(&arena);
    return dt_exit_if(printed > 0 || places == 0 ||
                      DT_FAIL(&call->error, "no generated case fits the scope"));
}
