#include "core/families/function.h"
#include "ir/functions.h"
#include "ir/print.h"
#include "oracle/judge/function/evidence.h"
#include "reports/listing.h"
#include "reports/view.h"

#include <string.h>

static void describe(FILE *out, const struct dt_case *any) {
    const struct dt_function_case *function = (const struct dt_function_case *)any;
    fprintf(out, "%s%s goes through %s", function->entry ? "The function @" : "A function",
            function->entry ? function->entry : "", function->passes);
}

static void show_case(struct dt_page *page, const struct dt_case *any) {
    const struct dt_function_case *function = (const struct dt_function_case *)any;
    const struct dt_ir_op *one =
        function->generic && dt_ir_module_functions(function->generic).count > 1
            ? dt_ir_find_function(function->generic, function->entry, function->place)
            : NULL;
    dt_list_text(page, "before", one ? dt_ir_print_op(one, page->arena) : function->ir);
}

static void add_datum(struct dt_page *page, const char *name, const struct dt_datum *datum,
                      enum dt_tone tone) {
    dt_page_row(page);
    dt_page_cell(page, DT_TONE_PLAIN, "%s", name);
    dt_page_cell(page, tone, "%s", dt_datum_text(datum, page->arena));
}

static void show(struct dt_page *page, const struct dt_trial *trial, const void *program,
                 const void *engine) {
    (void)engine;
    const struct dt_function_evidence *evidence = trial->witness;
    if (evidence) dt_page_say(page, "inputs", "%s", evidence->input.count > 0 ? "" : "none");
    for (size_t i = 0; evidence && i < evidence->input.count; i++)
        add_datum(page, dt_arena_printf(page->arena, "%%arg%zu", i), &evidence->input.at[i],
                  DT_TONE_DATA);
    if (evidence && evidence->difference.expected.type) {
        dt_page_say(page, "differs", "%s", evidence->difference.what);
        add_datum(page, "expected", &evidence->difference.expected, DT_TONE_DATA);
        add_datum(page, "actual", &evidence->difference.actual, DT_TONE_WRONG);
    }
    show_case(page, trial->any);
    dt_list_text(page, "after",
                 evidence ? dt_ir_print_op(evidence->program, page->arena)
                          : ((const struct dt_function_program *)program)->mlir);
}

const struct dt_view dt_function_view = {
    .describe = describe, .show = show, .show_case = show_case};
