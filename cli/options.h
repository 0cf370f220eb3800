/* Every option, in one table that serves parsing and help. */
#ifndef DT_CLI_OPTIONS_H
#define DT_CLI_OPTIONS_H

#include "core/arena.h"
#include "core/error.h"

// clang-format off
/* ROW(id, name, what its value is or NULL, help) */
#define DT_OPTIONS(ROW) \
    ROW(FAMILY, "family", "A,B", "keep to these families") \
    ROW(DEVICE, "device", "A,B", "keep to these devices: names, or JSON files") \
    ROW(SCOPE, "scope", "FILE", "keep to what the target takes, as this JSON file says") \
    ROW(FROM, "from", "PATH", "mutate the functions or kernels there; may be given again") \
    ROW(SEED, "seed", "N", "fixes the cases; without it one is drawn and printed") \
    ROW(CASES, "cases", "N", "stop after N cases, over all families and shards") \
    ROW(TIME, "time", "SECONDS", "stop after this long, shrinking included") \
    ROW(JOBS, "jobs", "N", "worker processes (default 1)") \
    ROW(SHARD, "shard", "I/N", "try only share I of N; I counts from 0") \
    ROW(RESUME, "resume", NULL, "go on with the store's latest run that fits these options") \
    ROW(GUIDED, "guided", NULL, "let libFuzzer's coverage choose the cases") \
    ROW(TARGET, "target", "T", "engine (default), fault:ID, mlir, mlir-N, mlir:PATH, triton, triton:PYTHON, wave, wave:PYTHON, exec:COMMAND") \
    ROW(NAME, "name", "NAME", "the target's name in findings and under `expect`") \
    ROW(PASSES, "passes", "PIPELINE", "the MLIR passes for fold, vector and function cases") \
    ROW(RUN_LINES, "run-lines", NULL, "take each .mlir file's passes from its RUN: lines") \
    ROW(TIMEOUT, "timeout", "SECONDS", "for one case, the target's start-up aside (default 10)") \
    ROW(BATCH, "batch", "N", "give an exec target N cases and a blank line at a time") \
    ROW(ANSWERS, "answers", "FILE", "judge answers made elsewhere, line for line") \
    ROW(WAIVE, "waive", "RULES", "turn rules off, such as dma.L17,block.L6") \
    ROW(EXPECTED, "expected", NULL, "judge only the cases whose `expect` names the target") \
    ROW(EXPLAIN, "explain", NULL, "explain each case, as `show` does") \
    ROW(FOR, "for", "TOOL", "exit as bisect, cvise or mlir-reduce wants, for one finding") \
    ROW(INPUT, "input", "FILE", "with --for: the file being reduced, in place of the stored case") \
    ROW(REPRODUCER, "reproducer", NULL, "write a standalone .mlir or .py file for an upstream report") \
    ROW(STATE, "state", "A,B", "keep to these states") \
    ROW(NOTE, "note", "TEXT", "a note or a link to keep with the state") \
    ROW(SAME_AS, "same-as", "ID", "count it as one bug with this other") \
    ROW(CORPUS, "corpus", "FOLDER", "where the cases go (default corpus)") \
    ROW(TILE_KIND, "tile-kind", "KIND", "for dma: mem (default), core or shim") \
    ROW(FORMAT, "format", "FORMAT", "html, junit, sarif or markdown") \
    ROW(ALL, "all", NULL, "for sarif: keep known and ignored findings, as suppressed") \
    ROW(OUTPUT, "output", "FILE", "write here, not to standard output; also -o") \
    ROW(FAIL_ON, "fail-on", "CLASSES", "which of miscompile, unchecked, missed, broken exit 1") \
    ROW(MIN_JUDGED, "min-judged", "PERCENT", "exit 125 if fewer cases had a program run (default 5)") \
    ROW(BASELINE, "baseline", "FILE", "count the findings listed there as known") \
    ROW(JUNIT, "junit", "FILE", "also write the results as JUnit XML") \
    ROW(DB, "db", "FILE", "the store (default difftest.db)") \
    ROW(JSON, "json", NULL, "print JSON Lines and nothing else") \
    ROW(HELP, "help", NULL, "print this help")
// clang-format on

#define DT_OPTION_ID(id, name, value, help) DT_OPTION_##id,
enum dt_option { DT_OPTIONS(DT_OPTION_ID) DT_OPTION_COUNT };

typedef uint64_t dt_option_set;
#define DT_TAKES(id) ((dt_option_set)1 << DT_OPTION_##id)

struct dt_option_row {
    const char *name, *value, *help;
};

extern const struct dt_option_row dt_option_rows[DT_OPTION_COUNT];

struct dt_command_line {
    /* NULL if not given; "" for one that takes no value; a line for each path of --from. */
    const char *option[DT_OPTION_COUNT];
    const char *const *operands;
    size_t operand_count;
};

/* `words[0]` is the command. */
bool dt_command_line_parse(int count, char **words, dt_option_set allowed,
                           struct dt_command_line *arguments, struct dt_arena *arena,
                           struct dt_error *error);

/* Both leave the result alone if the option was not given. */
bool dt_option_count(const struct dt_command_line *arguments, enum dt_option option, uint64_t min,
                     uint64_t max, uint64_t *number, struct dt_error *error);
bool dt_option_seconds(const struct dt_command_line *arguments, enum dt_option option,
                       double *seconds, struct dt_error *error);

/* A bit for each of `names`, which ends with NULL, that a list with commas holds. */
bool dt_parse_names(const char *list, const char *const *names, const char *noun, uint32_t *set,
                    struct dt_error *error);

/* The place of a word in `names`. */
bool dt_parse_name(const char *word, const char *const *names, const char *noun, size_t *index,
                   struct dt_error *error);

#endif
