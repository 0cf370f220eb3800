/* Smaller kernel cases: less IR, smaller tensors, and fewer hints and options. */
#include "fuzz/generators/kernel/parts.h"

#include "core/draft.h"
#include "fuzz/ir/reduce.h"
#include "fuzz/shrink/edits.h"
#include "ir/edit.h"
#include "ir/print.h"
#include "ir/scan.h"
#include "oracle/judge/kernel/blame.h"
#include "oracle/judge/kernel/kernel.h"

#include <stdlib.h>
#include <string.h>

/* A cause may name layouts, options and operations, so they weigh more than any address. */
enum {
    LAYOUTS_WEIGHT = 1 << 23,
    OPTION_WEIGHT = 1 << 20,
    WAIT_WEIGHT = DT_WORKING_LINE_WEIGHT,
    ARGUMENTS_WEIGHT = 64
};
enum { LEAST_DOT_EXTENT = 32, MOST_EXTENT = 1 << 16 };

static const char PARTIAL_WAIT[] = "num = 1 ";

static struct dt_kernel_case *with_text(struct dt_candidates *candidates, const char *text) {
    struct dt_kernel_case *kernel = dt_candidate(candidates);
    kernel->ir = text;
    return kernel;
}

const struct dt_case *dt_kernel_unfold(struct dt_candidates *candidates) {
    struct dt_target *target = candidates->target;
    const char *generic = NULL;
    if (target->spell_out) {
        generic = target->spell_out(target, ((const struct dt_kernel_case *)candidates->from)->ir,
                                    candidates->arena);
    } else {
        const struct dt_answer answer = dt_candidates_ask(candidates, candidates->from);
        if (answer.kind == DT_ANSWER_PROGRAM)
            generic = ((const struct dt_kernel_program *)answer.program)->source;
    }
    return generic ? &with_text(candidates, generic)->head : candidates->from;
}

/* A kernel that writes nothing is not worth compiling. */
static void offer(const char *text, struct dt_arguments arguments, void *candidates) {
    if (strstr(text, "store") || strstr(text, "atomic") || strstr(text, "to_global") ||
        strstr(text, "scatter"))
        with_text(candidates, text)->arguments = arguments;
}

/* Every extent of `from` becomes `to`, in the types and in the ends of ranges. */
static const char *resized(const char *text, long from, long to, struct dt_arena *arena) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    for (const char *at = text; *at;) {
        char *end = NULL;
        const bool is_end = dt_starts_with(at, "{end = ");
        const char *digits = at + (is_end ? strlen("{end = ") : 1);
        const bool is_number = (is_end || *at == '<' || *at == 'x') && dt_scan_is_digit(*digits);
        const long number = is_number ? strtol(digits, &end, 10) : 0;
        const char *start = is_end ? strstr(at, "start = ") : NULL;
        const long first = start ? strtol(start + strlen("start = "), NULL, 10) : 0;
        if (is_number && number - first == from && (is_end || *end == 'x')) {
            fprintf(out, "%.*s%ld", (int)(digits - at), at, first + to);
            at = end;
        } else {
            fputc(*at++, out);
        }
    }
    return dt_draft_close(&draft, arena);
}

static void shrink_tensors(const struct dt_kernel_case *kernel, struct dt_candidates *candidates) {
    /* Triton's language has no shorter product, so its compiler need not get one right. */
    const long least = strstr(kernel->ir, "tt.dot") ? LEAST_DOT_EXTENT : 1;
    for (long extent = 2 * least; extent <= MOST_EXTENT; extent *= 2) {
        if (!strstr(kernel->ir, dt_arena_printf(candidates->arena, "%ldx", extent))) continue;
        for (long part = 2; part <= DT_MIN(extent / least, 8); part *= 4)
            with_text(candidates, resized(kernel->ir, extent, extent / part, candidates->arena));
        /* Each thread keeps its share. */
        if (kernel->waves > 1 && extent >= least * kernel->waves && !dt_kernel_is_ttgir(kernel->ir))
            with_text(candidates,
                      resized(kernel->ir, extent, extent / kernel->waves, candidates->arena))
                ->waves = 1;
    }
}

/* Takes out of the text each entry of a dictionary that is this one. */
static void drop_hint(const char *text, const char *hint, struct dt_candidates *candidates) {
    for (const char *at; (at = strstr(text, hint));) {
        const char *rest = at + strlen(hint);
        if (dt_starts_with(rest, ", "))
            rest += 2;
        else if (at - text > 2 && at[-2] == ',')
            at -= 2;
        text = dt_arena_printf(candidates->arena, "%.*s%s", (int)(at - text), text, rest);
    }
    with_text(candidates, text);
}

/* A later copy can only go once no wait counts on it. */
static void wait_for_all(const char *text, struct dt_candidates *candidates) {
    char *changed = dt_arena_printf(candidates->arena, "%s", text);
    for (char *at = changed; (at = strstr(at, PARTIAL_WAIT));)
        at[strlen("num = ")] = '0';
    with_text(candidates, changed);
}

/* The same kernel as TTIR, which leaves the layouts to Triton, as most programs do. */
static void drop_layouts(const struct dt_ir_op *entry, struct dt_candidates *candidates) {
    static const char *const marks[] = {"ttg.num-ctas", "ttg.num-warps", "ttg.target",
                                        "ttg.threads-per-warp"};
    struct dt_ir_module *module = dt_ir_clone(entry->module, candidates->arena);
    for (const struct dt_ir_op *op = module->first; op; op = dt_ir_walk(op, NULL)) {
        if (dt_ir_is(op, "ttg.convert_layout")) ((struct dt_ir_op *)op)->name = "tt.bitcast";
        if (dt_starts_with(op->name, "ttg.local") || dt_starts_with(op->name, "amdg")) return;
    }
    for (size_t i = 0; i < DT_COUNT(marks); i++)
        dt_ir_set_attribute(module->first, marks[i], NULL);
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    const char *text = dt_ir_print(module, candidates->arena);
    for (const char *at; (at = strstr(text, ", #ttg."));) {
        fwrite(text, 1, (size_t)(at - text), out);
        text = at + 1;
        dt_scan_until(&text, "");
    }
    fputs(text, out);
    with_text(candidates, dt_draft_close(&draft, candidates->arena));
}

void dt_kernel_simplify(const struct dt_case *any, const struct dt_family_scope *scope,
                        struct dt_candidates *candidates) {
    (void)scope;
    const struct dt_kernel_case *kernel = (const struct dt_kernel_case *)any;
    struct dt_arena *arena = candidates->arena;
    struct dt_error error;
    const struct dt_ir_module *module = dt_ir_parse(kernel->ir, arena, &error);
    const struct dt_ir_op *entry = module ? dt_triton_kernel(module, kernel->entry) : NULL;
    if (entry)
        dt_reduce(&(struct dt_reduction){entry, kernel->arguments, arena, offer, candidates,
                                         dt_kernel_expose});
    if (entry && dt_kernel_is_ttgir(kernel->ir)) drop_layouts(entry, candidates);
    /* These layouts are made for one shape. Another would be a different case, with its own bugs.
     */
    if (entry && !strstr(kernel->ir, ".async_") && !strstr(kernel->ir, "ttg.linear"))
        shrink_tensors(kernel, candidates);
    wait_for_all(kernel->ir, candidates);
    drop_hint(kernel->ir, "tt.pointer_range = 32 : i32", candidates);
    drop_hint(kernel->ir, "tt.divisibility = 16 : i32", candidates);
    if (kernel->arguments.are_given)
        with_text(candidates, kernel->ir)->arguments = (struct dt_arguments){0};
    if (!strstr(kernel->ir, "tt.get_"))
        with_text(candidates, kernel->ir)->grid = (struct dt_ints){1, {1}};
    for (size_t i = 0; i < kernel->options.count; i++) {
        struct dt_kernel_case *fewer = dt_candidate(candidates);
        fewer->options.at = dt_arena_copy(arena, kernel->options.at,
                                          kernel->options.count * sizeof *kernel->options.at);
        fewer->options.at[i] = fewer->options.at[--fewer->options.count];
    }
}

void dt_kernel_polish(const struct dt_trial *trial, struct dt_candidates *candidates) {
    const struct dt_kernel_witness *witness = trial->witness;
    const struct dt_kernel_case *kernel =
        witness ? &witness->any : (const struct dt_kernel_case *)trial->any;
    struct dt_target *target = candidates->target;
    const char *const texts[] = {
        target->respell ? target->respell(target, kernel->ir, candidates->arena) : NULL,
        kernel->ir};
    for (size_t i = 0; i < DT_COUNT(texts); i++) {
        if (texts[i] == NULL) continue;
        struct dt_kernel_case *polished = dt_candidate(candidates);
        *polished = *kernel;
        polished->ir = texts[i];
    }
}

uint64_t dt_kernel_weight(const struct dt_case *any) {
    const struct dt_kernel_case *kernel = (const struct dt_kernel_case *)any;
    uint64_t weight =
        dt_ir_weight(kernel->ir) + dt_kernel_working_lines(kernel->ir) * DT_WORKING_LINE_WEIGHT +
        kernel->options.count * OPTION_WEIGHT +
        (kernel->arguments.are_given ? ARGUMENTS_WEIGHT : 0) +
        (dt_kernel_is_ttgir(kernel->ir) ? LAYOUTS_WEIGHT : 0) +
        (strstr(kernel->ir, PARTIAL_WAIT) ? WAIT_WEIGHT : 0) + (dt_ints_product(&kernel->grid) > 1);
    /* By their digits alone, 256 would weigh more than 512. */
    for (const char *at = kernel->ir; (at = strpbrk(at, "<x")); at++) {
        char *end = NULL;
        const unsigned long extent = dt_scan_is_digit(at[1]) ? strtoul(at + 1, &end, 10) : 0;
        if (extent > 0 && *end == 'x') weight += 16 * (64 - (uint64_t)__builtin_clzl(extent));
    }
    return weight;
}
