/* Standard output is buffered and is lost in a crash, but diagnostics are not. So the tool is made
 * to mark its progress among them: it dumps the pipeline once it has read a part, and after each
 * part comes one of a single word, which it reports as unknown. */
#include "lowering/mlir/parts.h"

#include "core/draft.h"
#include "ir/scan.h"
#include "lowering/mlir/pipeline.h"

#define END_WORD "difftest_end_of_part"
#define AFTER_PART "\n" DT_MLIR_SEPARATOR "\n" END_WORD "\n" DT_MLIR_SEPARATOR "\n"
#define END_MARK "'" END_WORD "'"
#define READ_MARK "Pass Manager with "
#define ERROR_MARK "error: "

enum { MAX_MESSAGE_BYTES = 300 };

static const char *rest_of_line(const char *at, struct dt_arena *arena) {
    size_t length = strcspn(at, "\n");
    return dt_arena_text(arena, at, DT_MIN(length, MAX_MESSAGE_BYTES));
}

const char *dt_mlir_first_error(const char *diagnostics, struct dt_arena *arena) {
    const char *mark = strstr(diagnostics, ERROR_MARK);
    return mark ? rest_of_line(mark + strlen(ERROR_MARK), arena) : NULL;
}

static const char *describe_death(int status, const char *diagnostics, struct dt_arena *arena) {
    static const char *const clues[] = {"Assertion ", "LLVM ERROR: ", "UNREACHABLE ", "Unknown "};
    const char *ending = dt_describe_status(status, arena);
    for (size_t i = 0; i < DT_COUNT(clues); i++) {
        const char *clue = strstr(diagnostics, clues[i]);
        if (clue) return dt_arena_printf(arena, "%s: %s", ending, rest_of_line(clue, arena));
    }
    return ending;
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        count++;
    return count;
}

static size_t error_line(const char *diagnostics, size_t lines_before) {
    const char *mark = strstr(diagnostics, ERROR_MARK), *at = mark;
    if (!mark) return 0;
    while (at > diagnostics && at[-1] != '\n')
        at--;
    const size_t line = dt_scan_input_line(at, (size_t)(mark - at));
    return line > lines_before ? line - lines_before : 0;
}

/* Ends the text at `mark` and moves past it. NULL, now and later, if there is no mark. */
static const char *cut(char **rest, const char *mark) {
    char *start = *rest;
    char *end = start ? strstr(start, mark) : NULL;
    *rest = end ? end + strlen(mark) : NULL;
    if (!end) return NULL;
    *end = '\0';
    return start;
}

static void settle(struct dt_mlir_part *part, const char *output, const char *diagnostics,
                   struct dt_arena *arena) {
    const char *message = dt_mlir_first_error(diagnostics, arena);
    if (output) dt_scan_space(&output);
    if (output && *output) {
        part->fate = DT_PART_PRINTED;
        part->result = output;
    } else if (output) {
        part->fate = strstr(diagnostics, READ_MARK) ? DT_PART_FAILED : DT_PART_NOT_READ;
        part->result = message ? message : "the tool gave up without a message";
    }
}

void dt_mlir_blame(struct dt_mlir_part *part, const struct dt_captured *captured,
                   const char *diagnostics, struct dt_arena *arena) {
    if (captured->ending == DT_TIMED_OUT || captured->ending == DT_INTERRUPTED) {
        part->fate = DT_PART_TIMED_OUT;
        part->result = "did not finish in time";
    } else if (captured->ending == DT_FLOODED) {
        part->fate = DT_PART_FLOODED;
        part->result = "printed without end";
    } else {
        part->fate = DT_PART_DIED;
        part->result = describe_death(captured->status, diagnostics, arena);
    }
}

static void read_fates(const struct dt_captured *captured, struct dt_mlir_part *parts, size_t count,
                       struct dt_arena *arena) {
    char *outputs = captured->output, *errors = captured->errors;
    size_t lines_before = 0;
    for (size_t i = 0; i < count; i++) {
        const char *unfinished = errors;
        const char *diagnostics = cut(&errors, END_MARK);
        if (!diagnostics) {
            dt_mlir_blame(&parts[i], captured, unfinished, arena);
            return;
        }
        settle(&parts[i], cut(&outputs, DT_MLIR_SEPARATOR "\n"), diagnostics, arena);
        cut(&outputs, DT_MLIR_SEPARATOR "\n");
        parts[i].error_line = error_line(diagnostics, lines_before);
        parts[i].lines_before = lines_before;
        lines_before += count_lines(parts[i].text) + count_lines(AFTER_PART);
    }
    /* It read every part, yet printed none. */
    if (parts[0].fate == DT_PART_UNDECIDED) dt_mlir_blame(&parts[0], captured, errors, arena);
}

bool dt_mlir_run_parts(const struct dt_mlir_run *run, struct dt_mlir_part *parts, size_t count,
                       struct dt_arena *arena, struct dt_error *error) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    for (size_t i = 0; i < count; i++) {
        parts[i] = (struct dt_mlir_part){.text = parts[i].text};
        fputs(parts[i].text, out);
        fputs(AFTER_PART, out);
    }
    const char *input = dt_draft_close(&draft, arena);

    const char *const arguments[] = {run->tool->path,
                                     dt_mlir_pipeline_argument(run->pipeline, arena),
                                     "--split-input-file",
                                     "--dump-pass-pipeline",
                                     "--mlir-print-op-generic",
                                     "--mlir-print-local-scope",
                                     "--mlir-print-op-on-diagnostic=false",
                                     "--mlir-disable-threading",
                                     "--disable-symbolication",
                                     run->skips_verifier ? "--verify-each=false" : "--verify-each",
                                     run->keeps_lines ? "--mlir-print-debuginfo"
                                                      : "--mlir-print-debuginfo=false",
                                     run->takes_any_dialect ? "--allow-unregistered-dialect" : NULL,
                                     NULL};
    struct dt_captured captured;
    bool started =
        dt_process_run(arguments, input, draft.bytes, run->seconds, arena, &captured, error);
    if (started) read_fates(&captured, parts, count, arena);
    return started;
}

bool dt_mlir_decide_parts(const struct dt_mlir_run *run, struct dt_mlir_part *parts, size_t count,
                          struct dt_arena *arena, struct dt_error *error) {
    for (size_t i = 0; i < count; i++)
        parts[i].fate = DT_PART_UNDECIDED;
    for (size_t first = 0; first < count;) {
        size_t end = first;
        while (end < count && parts[end].fate == DT_PART_UNDECIDED)
            end++;
        if (end == first)
            first++;
        else if (!dt_mlir_run_parts(run, parts + first, end - first, arena, error))
            return false;
    }
    return true;
}

static bool is_syntax_error(const char *message) {
    static const char *const signs[] = {
        "custom op '", "unregistered", "Dialect `",           "expected '",      "expected SSA",
        "unknown ",    "pass manager", "Pass-Options-Parser", "registered pass", "PassManager"};
    for (size_t i = 0; i < DT_COUNT(signs); i++)
        if (strstr(message, signs[i])) return true;
    return false;
}

struct dt_answer dt_mlir_failure(const struct dt_mlir_part *part, const char *command,
                                 struct dt_arena *arena) {
    if (part->fate == DT_PART_NOT_READ && is_syntax_error(part->result))
        return dt_unsupported(part->result);
    if (part->fate == DT_PART_NOT_READ || part->fate == DT_PART_FAILED)
        return dt_refused(part->result);
    const char *message = dt_arena_printf(arena, "%s %s", command, part->result);
    if (part->fate == DT_PART_TIMED_OUT) return dt_timed_out(message);
    return dt_crashed(part->fate == DT_PART_DIED ? "died" : "nonsense", message);
}

bool dt_mlir_may_be_verifier(const struct dt_mlir_part *part) {
    return part->fate == DT_PART_FAILED && !strstr(part->result, "failed to legalize");
}
