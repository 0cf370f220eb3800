/* The cause of a finding is the pass at fault and the operations that shrinking leaves, as in
 * "make_llir: tt.scan". One bug should have few causes, and two bugs not the same. */
#include "fuzz/generators/kernel/parts.h"

#include "fuzz/ir/builder.h"
#include "fuzz/ir/operations.h"
#include "ir/print.h"
#include "oracle/judge/kernel/blame.h"
#include "oracle/judge/kernel/kernel.h"

#include <string.h>

/* A kernel needs most operations only to make an address or to show a value, and others would do as
 * well. So only those of the first rank that it has are named. Any other operation is of rank 0. */
static const char *const ranks[] = {
    "arith.div arith.rem arith.sh arith.trunc arith.extui arith.select llvm.intr.assume tt.bitcast "
    "tt.int_to_ptr tt.reshape tt.trans tt.join tt.split ttg.local_alloc ttg.local_store",
    "arith.min arith.max arith.ori arith.xori arith.cmp arith.subi math. ttg.convert_layout",
    "arith.andi arith.ext arith.muli tt.broadcast",
    "arith. tt.addptr",
    "arith.constant tt.make_range tt.splat tt.expand_dims tt.load tt.store tt.func tt.return "
    "tt.get_ tt.ptr_to_int tt.reduce.return tt.scan.return scf.yield scf.condition builtin. "
    "ttg.local_load ttg.local_dealloc ttg.async_commit_group ttg.async_wait ttg.num ttg.target",
};
enum { UNNAMED = DT_COUNT(ranks) };

static size_t rank_of(const char *name) {
    if (dt_is_among(ranks[UNNAMED - 1], name)) return UNNAMED;
    for (size_t i = 0; i < UNNAMED; i++)
        if (dt_is_among(ranks[i], name)) return i + 1;
    return 0;
}

/* "make_llir:", or with the machine's rule, "make_llir, race:". */
static const char *place_of(const struct dt_trial *trial) {
    char *place = dt_arena_printf(trial->arena, "%s:", trial->verdict.cause);
    char *colon = strchr(place, ':');
    if (colon[1] != '\0') *colon = ',';
    return place;
}

const char *dt_kernel_name_cause(const struct dt_trial *trial, const struct dt_answer *answer) {
    if (answer->kind != DT_ANSWER_PROGRAM) return trial->verdict.cause; /* its message tells */
    const struct dt_words names =
        dt_operations_in(((const struct dt_kernel_case *)trial->any)->ir, trial->arena);
    size_t first = UNNAMED - 1;
    for (size_t i = 0; i < names.count; i++)
        first = DT_MIN(first, rank_of(names.at[i]));
    const char *cause = place_of(trial);
    /* The layout of LDS decides that, whichever operation makes the access. */
    if (strstr(trial->verdict.detail, "of LDS as if aligned"))
        return dt_arena_printf(trial->arena, "%s ttg.local_alloc", cause);
    for (size_t i = 0; i < names.count; i++)
        if (rank_of(names.at[i]) == first && (i == 0 || strcmp(names.at[i], names.at[i - 1]) != 0))
            cause = dt_arena_printf(trial->arena, "%s %s", cause, names.at[i]);
    return cause;
}

/* Whether the operation, or one inside it, uses a flagged value. */
static bool uses_any(const struct dt_ir_op *root, const bool *flags) {
    for (const struct dt_ir_op *op = root; op; op = dt_ir_walk(op, root))
        for (size_t i = 0; i < op->operands.count; i++)
            if (flags[op->operands.at[i]->id]) return true;
    return false;
}

/* The operations of a block, from `op` on, that lead to the buffer that `reaches` has flagged. */
static const char *slice_from(const struct dt_ir_op *op, bool *reaches, bool *is_needed,
                              struct dt_arena *arena) {
    if (op == NULL) return "";
    const bool is_reached = uses_any(op, reaches);
    bool is_kept = is_reached || (op->results.count == 0 && !dt_ir_is(op, "tt.store"));
    for (size_t i = 0; i < op->results.count; i++)
        reaches[op->results.at[i].id] = is_reached;
    const char *later = slice_from(op->next, reaches, is_needed, arena);
    for (size_t i = 0; i < op->results.count; i++)
        is_kept |= is_needed[op->results.at[i].id];
    if (!is_kept) return later;
    for (const struct dt_ir_op *inner = op; inner; inner = dt_ir_walk(inner, op))
        for (size_t i = 0; i < inner->operands.count; i++)
            is_needed[inner->operands.at[i]->id] = true;
    return dt_arena_printf(arena, "%s%s", dt_ir_print_op(op, arena), later);
}

/* What leads to the wrong buffer, so that a known bug's operation elsewhere hides no new one. It is
 * the whole kernel where values may also pass through LDS, calls or other blocks. */
static const char *suspect_text(const struct dt_trial *trial, const struct dt_answer *answer) {
    enum { MOST_SLICED_VALUES = 1000 };
    const struct dt_kernel_case *kernel = (const struct dt_kernel_case *)trial->any;
    const struct dt_kernel_witness *witness = trial->witness;
    const char *source = ((const struct dt_kernel_program *)answer->program)->source;
    if (!source || !witness || !witness->expected || strstr(source, "memdesc") ||
        strstr(source, "tt.call"))
        return kernel->ir;
    struct dt_error error;
    const struct dt_ir_module *module = dt_ir_parse(source, trial->arena, &error);
    const struct dt_ir_op *entry = module ? dt_triton_kernel(module, kernel->entry) : NULL;
    const struct dt_ir_block *body = entry ? dt_ir_body(entry) : NULL;
    if (!body || module->value_count > MOST_SLICED_VALUES) return kernel->ir;
    bool reaches[MOST_SLICED_VALUES] = {0}, is_needed[MOST_SLICED_VALUES] = {0};
    reaches[body->arguments.at[witness->argument].id] = true;
    return slice_from(body->first, reaches, is_needed, trial->arena);
}

bool dt_kernel_resembles(const struct dt_trial *trial, const struct dt_answer *answer,
                         const char *cause) {
    if (answer->kind != DT_ANSWER_PROGRAM) return strcmp(cause, trial->verdict.cause) == 0;
    const char *place = place_of(trial);
    return dt_starts_with(cause, place) &&
           dt_has_operations(suspect_text(trial, answer), cause + strlen(place));
}
