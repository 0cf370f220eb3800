/* Makes the tests cheap enough to run for each mutant, by way of the linker's --wrap. */
#include "fuzz/pcg.h"
#include "lowering/process.h"
#include "tests/bench/mutants/switch.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef int group_runner(const char *, const struct CMUnitTest *, size_t, CMFixtureFunction,
                         CMFixtureFunction);
group_runner run_group __asm__("__real__cmocka_run_group_tests");
group_runner run_one_of_group __asm__("__wrap__cmocka_run_group_tests");
__typeof__(dt_process_run) run_process __asm__("__real_dt_process_run");
__typeof__(dt_process_run) run_or_recall_process __asm__("__wrap_dt_process_run");

/* Runs the test that $DT_TEST names. Without it, lists them. */
int run_one_of_group(const char *group, const struct CMUnitTest *tests, size_t count,
                     CMFixtureFunction set_up, CMFixtureFunction tear_down) {
    const char *name = getenv("DT_TEST");
    for (size_t i = 0; i < count; i++)
        if (name == NULL)
            puts(tests[i].name);
        else if (strcmp(name, tests[i].name) == 0)
            return run_group(group, &tests[i], 1, set_up, tear_down);
    return name != NULL;
}

static uint64_t digest_with(uint64_t digest, const char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        digest = (digest ^ digest >> 32 ^ (uint8_t)bytes[i]) * DT_PCG_MULTIPLIER + 1;
    return digest;
}

static char *read_text(FILE *file, size_t bytes, struct dt_arena *arena) {
    char *text = DT_NEW(arena, char, bytes + 1);
    if (fread(text, 1, bytes, file) != bytes) abort();
    return text;
}

static bool recall(const char *path, struct dt_captured *captured, struct dt_arena *arena) {
    FILE *file = fopen(path, "rb");
    if (file == NULL) return false;
    if (fread(captured, sizeof *captured, 1, file) != 1) abort();
    captured->output = read_text(file, captured->output_bytes, arena);
    captured->errors = read_text(file, captured->errors_bytes, arena);
    fclose(file);
    return true;
}

static void remember(const char *path, const struct dt_captured *captured, struct dt_arena *arena) {
    const char *draft = dt_arena_printf(arena, "%s.%d", path, (int)getpid());
    FILE *file = fopen(draft, "wb");
    if (file == NULL) abort();
    fwrite(captured, sizeof *captured, 1, file);
    fwrite(captured->output, 1, captured->output_bytes, file);
    fwrite(captured->errors, 1, captured->errors_bytes, file);
    if (fclose(file) != 0 || rename(draft, path) != 0) abort();
}

/* An MLIR tool runs once for given arguments and input; $DT_TOOL_ANSWERS keeps what it said. */
bool run_or_recall_process(const char *const *arguments, const char *input, size_t input_bytes,
                           double timeout_seconds, struct dt_arena *arena,
                           struct dt_captured *captured, struct dt_error *error) {
    const char *folder = getenv("DT_TOOL_ANSWERS");
    if (folder == NULL || strstr(arguments[0], "/bin/mlir-") == NULL)
        return run_process(arguments, input, input_bytes, timeout_seconds, arena, captured, error);
    uint64_t digest = digest_with(0, input, input_bytes);
    for (const char *const *argument = arguments; *argument != NULL; argument++)
        digest = digest_with(digest, *argument, strlen(*argument) + 1);
    const char *path = dt_arena_printf(arena, "%s/%" PRIx64, folder, digest);
    if (recall(path, captured, arena)) return true;
    if (!run_process(arguments, input, input_bytes, timeout_seconds, arena, captured, error))
        return false;
    if (mutant_chosen == NO_MUTANT) remember(path, captured, arena);
    return true;
}
