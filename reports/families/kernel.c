#include "oracle/judge/kernel/kernel.h"
#include "core/json.h"
#include "reports/listing.h"
#include "reports/view.h"
#include "reports/wording.h"

enum { MAX_ARGUMENT_BYTES = 100 };

static void describe(FILE *out, const struct dt_case *any) {
    const struct dt_kernel_case *kernel = (const struct dt_kernel_case *)any;
    dt_put_device(out, any);
    fprintf(out, "%s%s is compiled from %s for %" PRId64 " wave%s",
            kernel->entry ? "the kernel @" : "a kernel", kernel->entry ? kernel->entry : "",
            dt_kernel_is_ttgir(kernel->ir) ? "TTGIR" : "TTIR", kernel->waves,
            dt_plural(kernel->waves));
    for (size_t i = 0; i < kernel->options.count; i++)
        fprintf(out, ", %s=%" PRId64, kernel->options.at[i].name, kernel->options.at[i].value);
}

static void show_case(struct dt_page *page, const struct dt_case *any) {
    dt_list_text(page, "kernel", ((const struct dt_kernel_case *)any)->ir);
}

static void add_launch(struct dt_page *page, const struct dt_kernel_case *kernel) {
    const int64_t programs = dt_ints_product(&kernel->grid);
    dt_page_say(page, "launch", "%" PRId64 " program%s%s", programs, dt_plural(programs),
                kernel->arguments.are_given ? "" : ", with drawn arguments too large to list");
    json_t *arguments = dt_arguments_write(&kernel->arguments);
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *text = dt_json_in_arena(json_incref(json_array_get(arguments, i)), page->arena);
        dt_page_row(page);
        dt_page_cell(page, DT_TONE_PLAIN, "argument %zu", i);
        dt_page_cell(page, DT_TONE_DATA, "%s", dt_clipped(text, MAX_ARGUMENT_BYTES, page->arena));
    }
    json_decref(arguments);
}

static void show(struct dt_page *page, const struct dt_trial *trial, const void *program,
                 const void *engine) {
    (void)engine;
    const struct dt_kernel_witness *witness = trial->witness;
    if (witness != NULL) add_launch(page, &witness->any);
    if (witness != NULL && witness->expected != NULL)
        dt_list_difference(page,
                           dt_arena_printf(page->arena, "element %" PRId64 " of argument %zu",
                                           witness->element, witness->argument),
                           witness->expected, witness->actual);
    show_case(page, trial->any);
    const struct dt_kernel_stages stages = ((const struct dt_kernel_program *)program)->stages;
    for (size_t i = 0; witness != NULL && i < stages.count; i++) {
        if (stages.items[i].pass != witness->pass) continue; /* a name may come several times */
        dt_page_say(page, "pass", "the kernel is right until %s leaves it as follows",
                    witness->pass);
        dt_list_text(page, "after", stages.items[i].ir);
    }
}

const struct dt_view dt_kernel_view = {.describe = describe, .show = show, .show_case = show_case};
