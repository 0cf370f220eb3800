#include "fuzz/libfuzzer/isolated.h"

#include "core/clock.h"
#include "fuzz/libfuzzer/settings.h"

#include <string.h>
#include <unistd.h>

#define SUMMARY "SUMMARY: "

/* Naming a report's source line takes far longer than the crash, so it is done once for each. */
struct isolated_target {
    struct dt_target head;
    struct dt_target *quick, *naming;
    const char *last_summary, *last_named;
};

static const char *summary_of(const char *errors, struct dt_arena *arena) {
    const char *line = strstr(errors, SUMMARY);
    if (line == NULL) return NULL;
    line += strlen(SUMMARY);
    return dt_arena_text(arena, line, strcspn(line, "\n"));
}

/* Cuts a sanitizer's report down to its one-line summary. */
static void summarise(struct isolated_target *isolated, const struct dt_case *any,
                      struct dt_answer *crash, struct dt_arena *arena) {
    struct dt_arena *kept = &isolated->head.arena;
    const char *summary = summary_of(crash->text, kept);
    if (summary == NULL) return;
    if (strcmp(summary, isolated->last_summary) != 0) {
        struct dt_answer again;
        struct dt_error error;
        const bool crashed =
            isolated->naming->lower(isolated->naming, &any, 1, &again, arena, &error) &&
            again.kind == DT_ANSWER_CRASHED;
        const char *named = crashed ? summary_of(again.text, kept) : NULL;
        isolated->last_summary = summary;
        isolated->last_named = named != NULL ? named : summary;
    }
    crash->text = isolated->last_named;
}

static bool lower(struct dt_target *target, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    struct isolated_target *isolated = (struct isolated_target *)target;
    if (!isolated->quick->lower(isolated->quick, cases, count, answers, arena, error)) return false;
    for (size_t i = 0; i < count && !dt_stop_requested(); i++)
        if (answers[i].kind == DT_ANSWER_CRASHED) summarise(isolated, cases[i], &answers[i], arena);
    return true;
}

static void close_isolated(struct dt_target *target) {
    dt_target_close(((struct isolated_target *)target)->quick);
    dt_target_close(((struct isolated_target *)target)->naming);
}

static struct dt_target *open_server(const struct dt_target *subject, bool symbolizes,
                                     struct dt_arena *arena) {
    struct dt_target_options options = subject->options;
    options.spec = dt_arena_printf(arena,
                                   "exec:ASAN_OPTIONS=\"$ASAN_OPTIONS:print_legend=0:symbolize=%"
                                   "d\" UBSAN_OPTIONS=\"$UBSAN_OPTIONS:symbolize=%d\" "
                                   "exec /proc/%d/exe --serve%s%s",
                                   symbolizes, symbolizes, (int)getpid(),
                                   subject->is_built_in ? " --target=" : "",
                                   subject->is_built_in ? subject->options.spec : "");
    struct dt_target *server = NULL;
    struct dt_error error;
    if (dt_target_open(&options, &server, &error) != DT_OPENED) dt_stop_fuzzer(&error);
    return server;
}

struct dt_target *dt_isolate(const struct dt_target *subject) {
    struct isolated_target *isolated = dt_target_new(&subject->options, sizeof *isolated);
    struct dt_target *target = &isolated->head;
    target->name = subject->name;
    target->version = subject->version;
    target->scope = subject->scope;
    target->lower = lower;
    target->close = close_isolated;
    isolated->quick = open_server(subject, false, &target->arena);
    isolated->naming = open_server(subject, true, &target->arena);
    isolated->last_summary = "";
    return target;
}
