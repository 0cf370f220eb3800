#include "oracle/reference/fold.h"
#include "core/draft.h"
#include "lowering/mlir/families/fold/text.h"
#include "reports/listing.h"
#include "reports/view.h"
#include "reports/wording.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LINE_BYTES = 240 };

static void describe(FILE *out, const struct dt_case *any) {
    const struct dt_fold_case *fold = (const struct dt_fold_case *)any;
    const struct dt_fold_function function = dt_fold_case_function(fold);
    const size_t arguments = dt_fold_argument_count(&function);
    const struct dt_fold_op *result = &fold->ops[fold->results[0]];
    fprintf(out, "A function of %zu argument%s that gives %s from %s goes through %s", arguments,
            dt_plural((int64_t)arguments), dt_fold_type_name(result->type).text,
            dt_fold_op_name(result), fold->passes);
}

static bool was_reached(const struct dt_fold_trace *trace, size_t at) {
    return trace->run.ending != DT_FOLD_UNDEFINED || at < trace->run.at;
}

/* A negative value is followed by its bits. */
static const char *value_text(const struct dt_fold_trace *trace, size_t at,
                              struct dt_arena *arena) {
    const struct dt_fold_value value = trace->values[at];
    const int64_t printed = dt_fold_printed(value.bits, trace->function.ops[at].type);
    if (value.is_poison) return "poison";
    return printed < 0 ? dt_arena_printf(arena, "%" PRId64 " (%#" PRIx64 ")", printed, value.bits)
                       : dt_arena_printf(arena, "%" PRId64, printed);
}

static void add_inputs(struct dt_page *page, const struct dt_fold_trace *trace) {
    const char *text = "";
    for (size_t i = 0; i < dt_fold_argument_count(&trace->function); i++)
        text = dt_arena_printf(page->arena, "%s%s%%%zu = %s", text, i > 0 ? ", " : "", i,
                               value_text(trace, i, page->arena));
    dt_page_say(page, "inputs", "%s", text[0] != '\0' ? text : "none");
}

static void add_step(struct dt_page *page, const struct dt_fold_trace *trace, size_t at) {
    if (!was_reached(trace, at)) {
        const bool stops_here =
            at == trace->run.at || (trace->function.ops[at].code == DT_FOLD_APPLY &&
                                    dt_fold_is_term(&trace->function.ops[trace->run.at]));
        if (stops_here) dt_page_cell(page, DT_TONE_WRONG, "// undefined behaviour");
        return;
    }
    const char *text = value_text(trace, at, page->arena);
    for (size_t later = at + 1; later < trace->function.count && was_reached(trace, later);
         later++) {
        const struct dt_fold_op *op = &trace->function.ops[later];
        if (op->code != DT_FOLD_SECOND || op->operands[0] != at) continue;
        text = dt_arena_printf(page->arena, "%s, %s", text, value_text(trace, later, page->arena));
        break;
    }
    dt_page_cell(page, DT_TONE_DATA, "// %s", text);
}

/* The function as MLIR. If the trace has values, each line gets its own. */
static void list_trace(struct dt_page *page, const char *label, const struct dt_fold_trace *trace,
                       size_t result, bool is_actual) {
    struct dt_draft draft;
    dt_mlir_fold_write(&trace->function, "f", false, dt_draft_open(&draft));
    char *rest = dt_draft_close(&draft, page->arena);
    dt_page_say(page, label, "%s", "");
    for (size_t number = 0; rest[0] != '\0'; number++) {
        const char *line = strsep(&rest, "\n");
        const bool is_step = strncmp(line, "  %", 3) == 0;
        if (is_step && number > DT_MAX_LISTED_OPERATIONS + 1) continue;
        const bool is_cut = is_step && number > DT_MAX_LISTED_OPERATIONS;
        dt_page_row(page);
        dt_page_cell(page, DT_TONE_PLAIN, "%s",
                     is_cut ? "  ..." : dt_clipped(line, MAX_LINE_BYTES, page->arena));
        if (trace->values == NULL || is_cut) continue;
        if (is_step)
            add_step(page, trace, strtoul(line + 3, NULL, 10));
        else if (line[0] == ' ' && trace->run.ending != DT_FOLD_UNDEFINED)
            dt_page_cell(page, is_actual ? DT_TONE_WRONG : DT_TONE_DATA, "// %s result %zu: %s",
                         is_actual ? "actual" : "expected", result,
                         value_text(trace, trace->function.results[result], page->arena));
    }
}

static void add_difference(struct dt_page *page, const struct dt_fold_witness *witness) {
    const struct dt_fold_trace *right = &witness->expected, *wrong = &witness->actual;
    if (right->values == NULL || wrong->values == NULL || right->run.ending == DT_FOLD_UNDEFINED)
        return;
    dt_list_difference(
        page, dt_arena_printf(page->arena, "result %zu", witness->expected_result),
        value_text(right, right->function.results[witness->expected_result], page->arena),
        wrong->run.ending == DT_FOLD_UNDEFINED
            ? "undefined behaviour"
            : value_text(wrong, wrong->function.results[witness->actual_result], page->arena));
}

static void show(struct dt_page *page, const struct dt_trial *trial, const void *program,
                 const void *engine) {
    (void)engine;
    struct dt_fold_witness witness = {
        .expected.function = dt_fold_case_function((const struct dt_fold_case *)trial->any),
        .actual.function = *(const struct dt_fold_function *)program,
    };
    if (trial->witness != NULL) {
        witness = *(const struct dt_fold_witness *)trial->witness;
        add_inputs(page, &witness.expected);
        add_difference(page, &witness);
    }
    list_trace(page, "before", &witness.expected, witness.expected_result, false);
    struct dt_error error;
    if (dt_fold_check(program, &error))
        list_trace(page, "after", &witness.actual, witness.actual_result, true);
}

static void show_case(struct dt_page *page, const struct dt_case *any) {
    const struct dt_fold_trace trace = {dt_fold_case_function((const struct dt_fold_case *)any)};
    list_trace(page, "before", &trace, 0, false);
}

const struct dt_view dt_fold_view = {.describe = describe, .show = show, .show_case = show_case};
