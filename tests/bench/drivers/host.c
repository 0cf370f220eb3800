/* usage: bench_host SEED FIRST COUNT   holds the interpreter against the host on these programs
 *        bench_host SEED NUMBER        prints one, under the command that lowers it */
#include "tests/host/host.h"

#include "lowering/mlir/adapter.h"
#include "oracle/interp/meaning.h"
#include "tests/bench/drivers/driver.h"

#include <string.h>

int main(int count, char **words) {
    require(count == 3 || count == 4, "usage: bench_host SEED FIRST COUNT, or SEED NUMBER");
    const uint64_t seed = number_in(words[1]), first = number_in(words[2]);
    const struct dt_mlir_tool *tool =
        &((const struct dt_mlir_target *)harness_for("mlir-22").target)->tool;
    struct host_tally tally = {0};
    struct dt_error error;
    if (count == 3) {
        dt_mlir_write_run_line(tool, host_pipeline, stdout, &tally.arena);
        printf("\n%s", host_program(seed, first, &tally.arena));
        return 0;
    }
    require(host_check(tool, seed, first, number_in(words[3]), &tally, stderr, &error), error.text);
    printf("{\"agreed\":%" PRIu64 ",\"numbers\":%" PRIu64 ",\"undefined\":%" PRIu64
           ",\"not_run\":%" PRIu64 ",\"miscompiled\":%" PRIu64 ",\"disagreed\":%" PRIu64 "}\n",
           tally.programs, tally.numbers, tally.undefined, tally.not_run, tally.miscompiled,
           tally.disagreements);
    for (const struct dt_meaning *const *table = dt_dialects; *table; table++)
        for (const struct dt_meaning *row = *table; row->name; row++) {
            const char *excuse = host_why_unreachable(row->name);
            printf("{\"row\":\"%s\",\"reached\":%s,\"excuse\":\"%s\"}\n", row->name,
                   dt_table_find(&tally.reached, row->name, strlen(row->name)) ? "true" : "false",
                   excuse ? excuse : "");
        }
    return 0;
}
