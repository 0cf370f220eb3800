#include "lowering/mlir/modules.h"

#include "core/clock.h"
#include "ir/scan.h"

#define SECONDS_A_MODULE 0.02
#define SECONDS_A_BYTE 2e-5
#define MODULE_START "\n\"builtin.module\"("

static const char *without_locations(const char *text, struct dt_arena *arena) {
    char *copy = dt_arena_take(arena, strlen(text) + 1), *end = copy;
    while (*text) {
        const char *next = text;
        if (*text == ' ' && dt_scan_take(&next, "loc(") && dt_scan_until(&next, "") && *next) {
            text = next + 1;
            continue;
        }
        next = text;
        if (!dt_scan_string(&next)) next += 1 + strcspn(text + 1, "\" ");
        end = mempcpy(end, text, (size_t)(next - text));
        text = next;
    }
    *end = '\0';
    return copy;
}

/* A pass may print before the module comes, and even print modules. */
static void read_output(struct dt_mlir_module *module, const struct dt_mlir_part *part,
                        const struct dt_mlir_tool *tool, struct dt_arena *arena) {
    const char *text = part->result;
    for (const char *later; (later = strstr(text, MODULE_START));)
        text = later + 1;
    struct dt_error error;
    module->ir = dt_ir_parse(text, arena, &error);
    if (!module->ir) {
        module->failure =
            error.is_past_limit
                ? dt_unsupported("regions nested past the limit")
                : dt_crashed("nonsense",
                             dt_arena_printf(arena, "unreadable output: %s", error.text));
        return;
    }
    module->ir->lines_before = module->lines_before == DT_NO_LINES
                                   ? INT64_MAX
                                   : (int64_t)part->lines_before - (int64_t)module->lines_before;
    module->ir->release = (unsigned)tool->major;
    module->generic = without_locations(text, arena);
}

/* One that died or ran out of time may owe that to the others, so it is tried again alone. */
static bool decide(struct dt_mlir_run run, double seconds_each, struct dt_mlir_part *parts,
                   size_t count, struct dt_arena *arena, struct dt_error *error) {
    run.seconds = DT_MLIR_START_SECONDS + seconds_each;
    for (size_t i = 0; i < count; i++)
        run.seconds +=
            (i > 0 ? SECONDS_A_MODULE : 0) + SECONDS_A_BYTE * (double)strlen(parts[i].text);
    if (!dt_mlir_decide_parts(&run, parts, count, arena, error)) return false;
    for (size_t i = 0; count > 1 && i < count && !dt_stop_requested(); i++)
        if (parts[i].fate >= DT_PART_DIED && !decide(run, seconds_each, &parts[i], 1, arena, error))
            return false;
    return true;
}

bool dt_mlir_run_modules(const struct dt_mlir_tool *tool, const char *pipeline, double seconds_each,
                         struct dt_mlir_module *modules, size_t count, struct dt_arena *arena,
                         struct dt_error *error) {
    struct dt_mlir_part *parts = DT_NEW(arena, struct dt_mlir_part, count);
    struct dt_mlir_module **owners = DT_NEW(arena, struct dt_mlir_module *, count);
    size_t taken = 0, failed = 0;
    for (struct dt_mlir_module *module = modules; module < modules + count; module++) {
        if (!module->text) continue;
        module->ir = NULL;
        module->failure = dt_unsupported("text that holds `" DT_MLIR_SEPARATOR "`");
        if (strstr(module->text, DT_MLIR_SEPARATOR)) continue;
        owners[taken] = module;
        parts[taken++].text = module->text;
    }
    struct dt_mlir_run run = {tool, pipeline, .takes_any_dialect = true, .keeps_lines = true};
    if (!decide(run, seconds_each, parts, taken, arena, error)) return false;
    for (size_t i = 0; i < taken; i++) {
        owners[i]->error_line = parts[i].error_line;
        if (parts[i].fate == DT_PART_PRINTED)
            read_output(owners[i], &parts[i], tool, arena);
        else
            owners[i]->failure = dt_mlir_failure(&parts[i], tool->command, arena);
        if (!dt_mlir_may_be_verifier(&parts[i])) continue;
        owners[failed] = owners[i];
        parts[failed++] = parts[i];
    }
    run.skips_verifier = true;
    if (!decide(run, seconds_each, parts, failed, arena, error)) return false;
    for (size_t i = 0; i < failed; i++)
        if (parts[i].fate == DT_PART_PRINTED || parts[i].fate == DT_PART_DIED)
            owners[i]->failure = dt_crashed("verifier", owners[i]->failure.text);
    return true;
}

/* The tool puts a module around what has none, and reads the text alike without it. */
static const char *unwrapped(char *text, struct dt_arena *arena) {
    char *start = strstr(text, "module {\n"), *end = start ? strstr(start, "\n}\n") : NULL;
    if (!end || (start > text && start[-1] != '\n') || strstr(start, "module {\n  module") == start)
        return text;
    char *copy = dt_arena_take(arena, strlen(text) + 1);
    char *to = mempcpy(copy, text, (size_t)(start - text));
    for (const char *line = strchr(start, '\n') + 1; line < end; line = strchr(line, '\n') + 1) {
        line += strncmp(line, "  ", 2) == 0 ? 2 : 0;
        to = mempcpy(to, line, strcspn(line, "\n") + 1);
    }
    stpcpy(to, end + strspn(end + 3, "\n") + 3);
    return copy;
}

const char *dt_mlir_custom_form(const struct dt_mlir_tool *tool, const char *text,
                                struct dt_arena *arena) {
    const char *const arguments[] = {tool->path, "--allow-unregistered-dialect", NULL};
    struct dt_captured captured;
    struct dt_error ignored;
    const bool is_printed = dt_process_run(arguments, text, strlen(text), DT_MLIR_PROBE_SECONDS,
                                           arena, &captured, &ignored) &&
                            captured.ending == DT_EXITED && captured.status == 0;
    return is_printed ? unwrapped(captured.output, arena) : NULL;
}
