#include "fuzz/libfuzzer/settings.h"

#include "core/file.h"
#include "core/spelling.h"
#include "core/words.h"
#include "fuzz/libfuzzer/subject.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT_SECONDS 10.0
#define MAX_AMOUNT 9e18

enum option {
    DB,
    TARGET,
    NAME,
    FAMILY,
    SCOPE,
    DEVICE,
    PASSES,
    WAIVE,
    BASELINE,
    CASES,
    TIME,
    TIMEOUT,
    KEEP_GOING,
    SERVE,
    DRIVEN,
    HELP,
    OPTION_COUNT
};

static const struct {
    const char *name, *value, *help;
} rows[OPTION_COUNT] = {
    [DB] = {"db", "=FILE", "the store; without it nothing is stored"},
    [TARGET] = {"target", "=T", "in difftest's own fuzz targets: engine (default) or fault:ID"},
    [NAME] = {"name", "=NAME", "the target's name in findings"},
    [FAMILY] = {"family", "=F", "in place of the family that it was built for"},
    [SCOPE] = {"scope", "=FILE", "keep to what the lowering takes, as this JSON file says"},
    [DEVICE] = {"device", "=A,B", "keep to these devices"},
    [PASSES] = {"passes", "=PIPELINE", "the passes in fold and vector cases"},
    [WAIVE] = {"waive", "=RULES", "turn rules off"},
    [BASELINE] = {"baseline", "=FILE", "count the findings listed there as known"},
    [CASES] = {"cases", "=N", "stop after N cases"},
    [TIME] = {"time", "=SECONDS", "stop after this long"},
    [TIMEOUT] = {"timeout", "=SECONDS", "for one case (default 10)"},
    [KEEP_GOING] = {"keep-going", "", "go on past new findings, and exit 1 at the end"},
    [SERVE] = {"serve", "", "do not fuzz: answer a case a line, as an exec target"},
    [DRIVEN] = {"driven", "", "report to `difftest fuzz --guided`, which passes this"},
    [HELP] = {"help", "", "print this help; -help=1 prints libFuzzer's"},
};

void dt_stop_fuzzer(const struct dt_error *error) {
    fprintf(stderr, "difftest: %s\n", error->text);
    _exit(2);
}

static void put_help(void) {
    printf("usage: %s [OPTIONS] [LIBFUZZER FLAGS] [CORPUS FOLDER | INPUT...]\n\noptions:\n",
           program_invocation_short_name);
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const int width = printf("  --%s%s", rows[i].name, rows[i].value);
        printf("%*s%s\n", 22 - width, "", rows[i].help);
    }
}

static bool take_option(char *word, const char **given, struct dt_arena *arena,
                        struct dt_error *error) {
    const size_t length = strcspn(word, "=");
    struct dt_guess guess = {.typed = dt_arena_text(arena, word, length)};
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        dt_guess_offer(&guess, rows[i].name);
        if (strcmp(guess.typed, rows[i].name) != 0) continue;
        given[i] = word + length + (word[length] == '=');
        return (given[i][0] == '\0') == (rows[i].value[0] == '\0') ||
               DT_FAIL(error, "write it as --%s%s", rows[i].name, rows[i].value);
    }
    return DT_FAIL_UNKNOWN(&guess, "option", error);
}

static bool read_amount(const char **given, enum option option, double *amount,
                        struct dt_error *error) {
    if (given[option] == NULL) return true;
    char *end = NULL;
    *amount = strtod(given[option], &end);
    return (*end == '\0' && *amount > 0 && *amount <= MAX_AMOUNT) ||
           DT_FAIL(error, "--%s: is not a number above 0", rows[option].name);
}

/* A name stands as one word in a baseline. */
static bool is_word(const char *name) {
    while (isgraph((unsigned char)*name))
        name++;
    return *name == '\0';
}

static bool narrow_scope(struct dt_target *target, const struct dt_family *family,
                         const char **given, struct dt_error *error) {
    struct dt_scope *scope = &target->scope;
    scope->of[family->id].pipeline = given[PASSES];
    if (given[SCOPE] != NULL) {
        json_t *json = dt_file_json(given[SCOPE], error);
        if (json == NULL) return false;
        const bool ok = dt_scope_read(scope, json, &target->arena, error);
        json_decref(json);
        if (!ok) return DT_FAIL_IN(error, "%s", given[SCOPE]);
        if (given[NAME] == NULL && !target->is_built_in && scope->name != NULL)
            target->name = scope->name;
    }
    if (given[DEVICE] != NULL &&
        !dt_scope_keep_devices(scope, given[DEVICE], &target->arena, error))
        return false;
    if (!is_word(target->name)) return DT_FAIL(error, "the target's name must be one word");
    return scope->of[family->id].included ||
           DT_FAIL(error, "the scope leaves no case of %s", family->name);
}

static bool apply(struct dt_settings *settings, const char **given, struct dt_error *error) {
    struct dt_target_options options = {given[TARGET], given[NAME], given[PASSES],
                                        DEFAULT_TIMEOUT_SECONDS};
    double cases = MAX_AMOUNT;
    settings->seconds = MAX_AMOUNT;
    if (!read_amount(given, CASES, &cases, error) ||
        !read_amount(given, TIME, &settings->seconds, error) ||
        !read_amount(given, TIMEOUT, &options.timeout_seconds, error))
        return false;
    settings->cases = (uint64_t)cases;
    settings->store_path = given[DB];
    settings->is_driven = given[DRIVEN] != NULL;
    settings->keeps_going = given[KEEP_GOING] != NULL || settings->is_driven;
    settings->serves = given[SERVE] != NULL;
    struct dt_harness *harness = &settings->harness;
    harness->target = dt_subject_open(&options, error);
    if (harness->target == NULL || settings->serves) return harness->target != NULL;
    harness->terms.fold_depth = harness->target->fold_depth;
    harness->waived = given[WAIVE];
    const char *family = given[FAMILY] != NULL ? given[FAMILY] : difftest_family;
    if (family[0] == '\0') return DT_FAIL(error, "name a family, as --family=tdm");
    settings->family = dt_family_named(family, error);
    return settings->family != NULL &&
           narrow_scope(harness->target, settings->family, given, error) &&
           (given[WAIVE] == NULL || dt_waive(&harness->terms, given[WAIVE], error)) &&
           (given[BASELINE] == NULL ||
            dt_baseline_read(given[BASELINE], &settings->baseline, &settings->arena, error));
}

void dt_settings_read(struct dt_settings *settings, int count, char **words) {
    const char *given[OPTION_COUNT] = {0};
    struct dt_error error;
    for (int i = 1; i < count; i++)
        if (dt_starts_with(words[i], "--") &&
            !take_option(words[i] + 2, given, &settings->arena, &error))
            dt_stop_fuzzer(&error);
    if (given[HELP] != NULL) {
        put_help();
        exit(0);
    }
    if (!apply(settings, given, &error)) dt_stop_fuzzer(&error);
}
