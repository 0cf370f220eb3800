#include "cli/inputs.h"

#include "cli/harness.h"
#include "cli/kernel_files.h"
#include "core/case.h"
#include "core/case_file.h"
#include "core/file.h"
#include "core/json.h"
#include "fuzz/artifact.h"
#include "lowering/mlir/mlir.h"
#include "reports/reproducer.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text), ending_length = strlen(ending);
    return length >= ending_length && strcasecmp(text + length - ending_length, ending) == 0;
}

bool dt_is_mlir_path(const char *path) {
    return ends_with(path, ".mlir");
}

const char *dt_input_place(const struct dt_input *input, struct dt_arena *arena) {
    return input->line > 0 ? dt_arena_printf(arena, "%s:%zu", input->path, input->line)
                           : input->path;
}

void dt_put_skips(const struct dt_call *call, const struct dt_mlir_skips *skips) {
    static const char *const names[DT_SKIP_COUNT][2] = {
        [DT_SKIP_FAILING_PART] = {"part that expects an error", "parts that expect errors"},
        [DT_SKIP_FAILING_COMMAND] = {"RUN line that must fail", "RUN lines that must fail"},
        [DT_SKIP_NO_PIPELINE] = {"file with no pipeline", "files with no pipeline"},
        [DT_SKIP_OUTSIDE_NAME] = {"pass whose option may name a file or a tool",
                                  "passes whose options may name a file or a tool"},
        [DT_SKIP_LONG_PIPELINE] = {"pipeline that is too long", "pipelines that are too long"},
    };
    FILE *out = DT_GIVEN(call, JSON) || DT_GIVEN(call, FROM) ? stderr : stdout;
    const char *separator = "skipped: ";
    for (size_t i = 0; i < DT_SKIP_COUNT; i++) {
        if (skips->of[i] == 0) continue;
        fprintf(out, "%s%zu %s", separator, skips->of[i], names[i][skips->of[i] > 1]);
        separator = ", ";
    }
    if (separator[0] == ',') fputc('\n', out);
}

static const char *kept(const struct dt_input_reader *reader, const char *text) {
    return text != NULL ? dt_arena_text(reader->arena, text, strlen(text)) : NULL;
}

static bool drain(const struct dt_input_reader *reader) {
    return reader->drain == NULL || reader->drain(reader->context);
}

static bool turn_to_target_of(const struct dt_input_reader *reader,
                              const struct dt_family *family) {
    struct dt_call *call = reader->call;
    if (!reader->turns_to_usual_targets || dt_is_turned_to(call, family->usual_target)) return true;
    return drain(reader) && dt_turn_to(call, family->usual_target);
}

static bool give(const struct dt_input_reader *reader, struct dt_input input) {
    const char *passes = DT_GIVEN(reader->call, PASSES);
    char *pipeline = input.any != NULL && passes != NULL ? dt_case_pipeline(input.any) : NULL;
    if (pipeline != NULL) snprintf(pipeline, DT_MAX_PIPELINE_BYTES, "%s", passes);
    if (input.any != NULL) dt_scope_stamp(&reader->call->harness.target->scope, input.any);
    input.path = kept(reader, input.path);
    input.function = kept(reader, input.function);
    input.problem = kept(reader, input.problem);
    input.note = input.note != NULL ? kept(reader, input.note) : "";
    return reader->take(&input, reader->context);
}

static bool give_problem(const struct dt_input_reader *reader, const char *path, size_t line,
                         const char *problem) {
    const size_t length = strlen(path); /* some errors start with the path already */
    if (strncmp(problem, path, length) == 0 && problem[length] == ':') problem += length + 2;
    return give(reader, (struct dt_input){.path = path, .line = line, .problem = problem});
}

static bool read_labels(const json_t *json, const char *target, struct dt_input *input,
                        struct dt_error *error) {
    const json_t *note = json_object_get(json, "note"), *expect = json_object_get(json, "expect");
    if (note != NULL && !json_is_string(note) && !json_is_null(note))
        return DT_FAIL(error, "note: must be a string");
    if (expect != NULL && !json_is_object(expect) && !json_is_null(expect))
        return DT_FAIL(error, "expect: must map targets to verdicts, as {\"engine\":\"agree\"}");
    input->note = json_string_value(note);
    const char *name = NULL;
    json_t *verdict = NULL;
    json_object_foreach((json_t *)expect, name, verdict) {
        size_t outcome = 0;
        if (!dt_json_choice(verdict, dt_outcome_names, &outcome, error))
            return DT_FAIL_IN(error, "expect: %.64s", name);
        if (strcasecmp(name, target) != 0) continue;
        input->has_expectation = true;
        input->expected = (enum dt_outcome)outcome;
    }
    return true;
}

/* A corpus holds cases for several compilers, and is run where only some are installed. Those for
 * one that is missing go to the first target, which counts them as unsupported. */
static bool turn_for_case(const struct dt_input_reader *reader, const struct dt_family *family,
                          bool has_expectations, const struct dt_family **missing) {
    struct dt_call *call = reader->call;
    if (family == *missing && has_expectations) return true;
    if (turn_to_target_of(reader, family)) return true;
    if (!has_expectations || call->failed_turn != DT_EXIT_CANNOT_RUN) return false;
    dt_complain(call);
    *missing = family;
    call->failed_turn = DT_EXIT_CLEAN;
    return dt_turn_to(call, NULL);
}

static bool read_json_cases(const struct dt_input_reader *reader, const char *path,
                            int descriptor) {
    struct dt_case_file file = {.descriptor = descriptor, .is_dialogue = reader->is_dialogue};
    const struct dt_family *missing = NULL;
    bool goes_on = true;
    while (goes_on) {
        struct dt_input input = {.path = path};
        struct dt_error error;
        json_t *json = NULL;
        const enum dt_cut cut = dt_case_file_next(&file, &json, &input.line, &error);
        if (cut == DT_CUT_END) break;
        const char *name = json_string_value(json_object_get(json, "family"));
        const struct dt_family *family = name != NULL ? dt_family_named(name, &error) : NULL;
        goes_on = family == NULL ||
                  turn_for_case(reader, family, json_object_get(json, "expect") != NULL, &missing);
        if (family == &dt_kernel_family && DT_GIVEN(reader->call, DEVICE) &&
            json_object_get(json, "device") == NULL)
            json_object_set_new(json, "device", dt_json_text(DT_GIVEN(reader->call, DEVICE)));
        if (cut == DT_CUT_OBJECT) input.any = dt_case_read(json, reader->arena, &error);
        if (goes_on && input.any != NULL &&
            read_labels(json, reader->call->harness.target->name, &input, &error))
            goes_on = give(reader, input);
        else if (goes_on)
            goes_on = give(reader, (struct dt_input){path, input.line, .problem = error.text});
        json_decref(json);
    }
    dt_case_file_free(&file);
    return goes_on;
}

/* A reproducer of a hardware family carries its case in a comment. */
static bool read_carried_case(const char *text, const char *comment,
                              struct dt_mlir_entries *entries, struct dt_arena *arena,
                              struct dt_error *error) {
    struct dt_mlir_entry *entry = DT_APPEND(arena, entries->at, entries->count);
    *entry = (struct dt_mlir_entry){.line = 1};
    for (; text <= comment; text++)
        entry->line += *text == '\n';
    const char *json = comment + strlen("\n" DT_CASE_COMMENT);
    entry->any = dt_case_parse(dt_arena_text(arena, json, strcspn(json, "\n")), arena, error);
    if (entry->any == NULL) entry->error = error->text;
    return true;
}

/* The target's own mlir-opt reads the file; for another kind of target, the newest does. */
static bool parse_functions(const struct dt_input_reader *reader, const char *path,
                            struct dt_mlir_entries *entries, struct dt_arena *arena,
                            struct dt_error *error) {
    const char *text = dt_file_text(path, DT_MAX_MLIR_BYTES, arena, error);
    if (text == NULL) return false;
    const char *comment = strstr(text, "\n" DT_CASE_COMMENT);
    if (comment != NULL) return read_carried_case(text, comment, entries, arena, error);
    struct dt_target *target = reader->call->harness.target, *parser = NULL;
    struct dt_target_options options = target->options;
    options.spec = "mlir";
    if (!dt_target_is_mlir(target) && dt_target_open(&options, &parser, error) != DT_OPENED)
        return false;
    if (parser != NULL) target = parser;
    const bool ok =
        DT_GIVEN(reader->call, RUN_LINES)
            ? dt_mlir_read_test(target, text, entries, reader->skips, arena, error)
            : dt_mlir_read_source(target, text, strlen(text), DT_GIVEN(reader->call, PASSES),
                                  entries, arena, error);
    dt_target_close(parser);
    return ok;
}

/* A target that is not MLIR takes a function whole only if it has been asked to. */
static bool give_entry(const struct dt_input_reader *reader, const char *path,
                       const struct dt_mlir_entry *entry) {
    if (entry->any != NULL && !turn_to_target_of(reader, entry->any->family)) return false;
    const struct dt_target *target = reader->call->harness.target;
    const bool is_whole = entry->plain == NULL ||
                          (target->scope.of[DT_FAMILY_function].included && !target->is_recorded);
    return give(reader, (struct dt_input){.path = path,
                                          .line = entry->line,
                                          .function = entry->function,
                                          .any = is_whole ? entry->any : entry->plain,
                                          .plain = entry->plain,
                                          .problem = entry->error});
}

static bool read_functions(const struct dt_input_reader *reader, const char *path) {
    struct dt_arena arena = {0};
    struct dt_mlir_entries entries = {0};
    struct dt_error error;
    /* The target that reads the RUN lines is the one that may run their passes. */
    if (DT_GIVEN(reader->call, RUN_LINES) && !turn_to_target_of(reader, &dt_function_family))
        return false;
    bool goes_on = parse_functions(reader, path, &entries, &arena, &error) ||
                   give_problem(reader, path, 0, error.text);
    for (size_t i = 0; goes_on && i < entries.count; i++)
        goes_on = give_entry(reader, path, &entries.at[i]);
    goes_on = goes_on && drain(reader);
    dt_arena_free(&arena);
    return goes_on;
}

/* The same choices give the same case only in the same scope, so the target's own plays no part. */
static struct dt_case *artifact_case(const struct dt_input_reader *reader,
                                     const struct dt_family *family, const char *path,
                                     struct dt_error *error) {
    const char *scope_path = DT_GIVEN(reader->call, SCOPE);
    struct dt_scope scope = {0};
    scope.of[family->id] =
        (struct dt_family_scope){true, .pipeline = DT_GIVEN(reader->call, PASSES)};
    json_t *json = scope_path != NULL ? dt_file_json(scope_path, error) : NULL;
    const bool has_scope =
        scope_path == NULL || (json != NULL && dt_scope_read(&scope, json, reader->arena, error));
    json_decref(json);
    size_t count = 0;
    const char *bytes =
        has_scope ? dt_file_bytes(path, DT_MAX_CASE_BYTES, &count, reader->arena, error) : NULL;
    if (bytes == NULL) return NULL;
    struct dt_case *any =
        dt_artifact_case(family, (const uint8_t *)bytes, count, &scope, reader->arena);
    if (any == NULL) dt_error_set(error, "is a fuzzer's input that gives no case in this scope");
    return any;
}

static bool read_artifact(const struct dt_input_reader *reader, const struct dt_family *family,
                          const char *path) {
    struct dt_error error;
    if (!turn_to_target_of(reader, family)) return false;
    struct dt_case *any = artifact_case(reader, family, path, &error);
    return any != NULL ? give(reader, (struct dt_input){.path = path, .any = any})
                       : give_problem(reader, path, 0, error.text);
}

/* One case for each device that --device names. */
static bool read_kernel(const struct dt_input_reader *reader, const char *path) {
    const char *named = DT_GIVEN(reader->call, DEVICE);
    struct dt_arena arena = {0};
    const struct dt_words devices = dt_split_commas(named != NULL ? named : "", &arena);
    bool goes_on = turn_to_target_of(reader, &dt_kernel_family);
    for (size_t i = 0; goes_on && i < DT_MAX(devices.count, (size_t)1); i++) {
        struct dt_error error;
        struct dt_case *any = dt_kernel_file_read(path, devices.count > 0 ? devices.at[i] : NULL,
                                                  reader->arena, &error);
        const char *note = any != NULL ? dt_case_device(any)->name : NULL;
        goes_on = any != NULL
                      ? give(reader, (struct dt_input){.path = path,
                                                       .any = any,
                                                       .note = devices.count > 1 ? note : NULL})
                      : give_problem(reader, path, 0, error.text);
    }
    dt_arena_free(&arena);
    return goes_on;
}

static bool read_file(const struct dt_input_reader *reader, const char *path) {
    if (dt_is_kernel_path(path)) return read_kernel(reader, path);
    if (dt_is_mlir_path(path)) return read_functions(reader, path);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return give_problem(reader, path, 0, strerror(errno));
    uint8_t start[DT_MAX_HEADING_BYTES];
    const ssize_t count = pread(descriptor, start, sizeof start, 0);
    const struct dt_family *family = count > 0 ? dt_artifact_family(start, (size_t)count) : NULL;
    const bool goes_on = family != NULL ? read_artifact(reader, family, path)
                                        : read_json_cases(reader, path, descriptor);
    close(descriptor);
    return goes_on;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_case_file(const char *name) {
    return ends_with(name, ".json") || ends_with(name, ".jsonl") || dt_is_mlir_path(name) ||
           dt_is_kernel_path(name);
}

static bool read_path(const struct dt_input_reader *reader, const char *path) {
    if (strcmp(path, "-") == 0) return read_json_cases(reader, "standard input", STDIN_FILENO);
    char *const roots[] = {(char *)path, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (walk == NULL) return give_problem(reader, path, 0, strerror(errno));
    bool goes_on = true;
    for (FTSENT *entry = NULL; goes_on && (entry = fts_read(walk)) != NULL;) {
        const int kind = entry->fts_info;
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS)
            goes_on = give_problem(reader, entry->fts_path, 0, strerror(entry->fts_errno));
        else if (kind == FTS_DEFAULT && entry->fts_level > 0 && is_case_file(entry->fts_name))
            goes_on = give_problem(reader, entry->fts_path, 0, "is not a regular file");
        else if (kind != FTS_D && kind != FTS_DP && kind != FTS_DC &&
                 (entry->fts_level == 0 ||
                  (is_case_file(entry->fts_name) && !dt_is_kernel_by_product(entry->fts_path))))
            goes_on = read_file(reader, entry->fts_path);
    }
    fts_close(walk);
    return goes_on;
}

bool dt_read_inputs(const struct dt_input_reader *reader, const char *const *paths, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!read_path(reader, paths[i])) return false;
    return true;
}
