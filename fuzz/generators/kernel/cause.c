/* The cause of a finding is the pass at fault and the operations that shrinking leaves, as in
 * "make_llir: tt.scan". One bug should have few causes, and two bugs not the same. */
#include "fuzz/generators/kernel/parts.h"

#include "fuzz/ir/operations.h"
#include "ir/edit.h"
#include "ir/print.h"
#include "oracle/judge/kernel/blame.h"
#include "oracle/judge/kernel/kernel.h"

#include <string.h>

/* A kernel needs most operations only to make an address or to show a value, and others would do as
 * well. So only those of the first rank that it has are named. */
static const char *const ranks[] = {
    "tt.atomic",
    "", /* any that is not listed */
    "tt.reduce",
    "scf.for",
    "scf.if scf.while cf. tt.call",
    "arith.div arith.rem",
    "arith.sh arith.extui arith.select llvm.intr.assume tt.bitcast "
    "tt.int_to_ptr tt.reshape tt.trans tt.join tt.split ttg.local_alloc ttg.local_store "
    "ttg.memdesc_index",
    "", /* a load that fills with a number other than 0 */
    "arith.min arith.max arith.ori arith.xori arith.cmp arith.subi arith.sitofp arith.uitofp "
    "arith.fpto arith.negf math. ttg.convert_layout",
    "arith.andi arith.ext arith.trunc arith.muli",
    "arith. tt.addptr tt.broadcast",
    "arith.constant tt.make_ tt.splat tt.expand_dims tt.load tt.store tt.func tt.return tt.get_ "
    "tt.ptr_to_int tt.reduce.return tt.scan.return scf.yield scf.condition builtin. gpu.barrier "
    "ttg.barrier ttg.local_load ttg.local_dealloc ttg.async_commit_group ttg.async_wait ttg.num "
    "ttg.target amdg.async_tdm_wait amdg.update_tensor_descriptor",
};
enum { UNLISTED = 1, FILLED = 7, UNNAMED = DT_COUNT(ranks) - 1 };

/* Each back end lowers these in its own way; and these depend on layouts, of which TTGIR can have
 * some that Triton never chooses. */
static const char BY_VENDOR[] = "tt.atomic tt.dot tt.fp_to_fp ttg.async_copy";
static const char BY_LAYOUT[] = "tt.atomic tt.dot tt.gather tt.histogram tt.reduce tt.scan";

static bool works_on(const char *text, const char *name, const char *type) {
    for (const char *at = text; (at = strstr(at, name)); at++)
        if (memmem(at, strcspn(at, "\n"), type, strlen(type))) return true;
    return false;
}

/* LLVM has no 8-bit float, so Triton does the work itself. */
static bool computes_on_bytes(const char *name, const char *text) {
    return dt_starts_with(name, "math.") && works_on(text, name, "f8E");
}

enum fill { FILL_ZERO, FILL_UNIFORM, FILL_VARYING };

static const char *line_at(const char *at, struct dt_arena *arena) {
    return dt_arena_text(arena, at, strcspn(at, "\n"));
}

static bool makes_zero(const char *line) {
    static const char *const zeros[] = {"<0>", "<false>", "<0.000000e+00>",
                                        " 0 : ", " 0.000000e+00"};
    for (size_t i = 0; i < DT_COUNT(zeros) && strstr(line, "arith.constant"); i++)
        if (strstr(line, zeros[i])) return true;
    return false;
}

/* The most telling `other` among the loads. It is the third operand in either form. */
static enum fill fill_in(const char *text, struct dt_arena *arena) {
    enum fill most = FILL_ZERO;
    for (const char *at = text; (at = strstr(at, "tt.load")); at++) {
        const char *other = line_at(at, arena);
        for (int operand = 0; other && operand < 3; operand++)
            other = strchr(other + 1, '%');
        if (other == NULL) continue;
        const char *made =
            strstr(text, dt_arena_printf(arena, "%.*s = ", (int)strcspn(other, " )"), other));
        made = line_at(made ? made : "", arena);
        if (makes_zero(made)) continue;
        const bool is_uniform = strstr(made, "arith.constant") || strstr(made, "tt.splat");
        most = DT_MAX(most, is_uniform || !strstr(made, "tensor<") ? FILL_UNIFORM : FILL_VARYING);
    }
    return most;
}

static size_t rank_of(const char *name, const char *text, enum fill fill) {
    if (computes_on_bytes(name, text)) return 0;
    if (strcmp(name, "tt.load") == 0 && fill != FILL_ZERO)
        return fill == FILL_VARYING ? UNLISTED : FILLED;
    if (dt_is_among(ranks[UNNAMED], name) ||
        (strcmp(name, "tt.bitcast") == 0 && !works_on(text, name, "tt.ptr")))
        return UNNAMED;
    for (size_t i = 0; i < UNNAMED; i++)
        if (dt_is_among(ranks[i], name)) return i;
    return UNLISTED;
}

/* Each 8-bit float has routines of its own, one each way. */
static const char *casts_in(const char *text, struct dt_arena *arena) {
    const char *small = strstr(text, "f8E");
    if (small == NULL) return "";
    return dt_arena_printf(arena, " %s %.*s", strstr(text, "rounding") ? "to" : "from",
                           (int)strspn(small, "f8E45M23FNUZ"), small);
}

/* What selects the code of a product: its factors, or an option. */
static const char *product_in(const struct dt_kernel_case *kernel, const char *text,
                              struct dt_arena *arena) {
    const char *factor = strstr(strstr(text, "tt.dot"), "tensor<");
    if (factor == NULL) return "";
    const char *type = dt_arena_text(arena, factor, strcspn(factor, ",>"));
    if (strstr(type, "xf8")) return " of 8-bit floats";
    for (size_t i = 0; i < kernel->options.count; i++)
        if (strcmp(kernel->options.at[i].name, "num_stages") != 0)
            return dt_arena_printf(arena, " with %s", kernel->options.at[i].name);
    if (strstr(type, "xi8")) return " of i8";
    size_t rank = 0;
    for (const char *at = type; (at = strchr(at, 'x')); at++)
        rank++;
    return rank > 2 ? " in batches" : "";
}

static const char *kind_of(const char *name, const struct dt_kernel_case *kernel, const char *text,
                           enum fill fill, struct dt_arena *arena) {
    if (strcmp(name, "tt.fp_to_fp") == 0) return casts_in(text, arena);
    if (strcmp(name, "tt.dot") == 0) return product_in(kernel, text, arena);
    if (computes_on_bytes(name, text)) return " of 8-bit floats";
    if (strcmp(name, "tt.load") != 0) return "";
    return fill == FILL_VARYING ? " with a varying other" : " with other";
}

/* `text` is the trial's kernel, or a part of it. */
static const char *cause_of(const struct dt_trial *trial, const char *text) {
    const struct dt_kernel_case *kernel = (const struct dt_kernel_case *)trial->any;
    struct dt_arena *arena = trial->arena;
    const char *vendor = kernel->device.vendor == DT_KERNEL_AMD ? " on AMD" : " on NVIDIA";
    char *cause = dt_arena_printf(arena, "%s:", trial->verdict.cause);
    char *colon = strchr(cause, ':');
    if (colon[1] != '\0') *colon = ','; /* "make_llir, race:" */
    /* The layout of LDS decides that, whichever operation makes the access. */
    if (strstr(trial->verdict.detail, "of LDS as if aligned"))
        return dt_arena_printf(arena, "%s ttg.local_alloc", cause);
    /* A race with a copy is the fault of its wait, whichever copy and view it is. */
    const char *wait = strstr(text, "async_tdm_wait")   ? "amdg.async_tdm_wait"
                       : strstr(text, "ttg.async_wait") ? "ttg.async_wait"
                                                        : NULL;
    if (wait && (strstr(cause, ", race") || strstr(cause, ", in flight")))
        return dt_arena_printf(arena, "%s %s%s", cause, wait, vendor);
    /* A call that cannot be shrunk away lacks a barrier, whatever its callee does with LDS. */
    if (strstr(cause, ", race") && strstr(text, "tt.call"))
        return dt_arena_printf(arena, "%s tt.call", cause);
    /* Unrolling and flattening do not look at what a loop computes. */
    if (strstr(cause, "-loop") && strstr(text, "scf.for"))
        return dt_arena_printf(arena, "%s scf.for", cause);
    const struct dt_words names = dt_operations_in(text, arena);
    const enum fill fill = fill_in(text, arena);
    size_t first = UNNAMED - 1;
    for (size_t i = 0; i < names.count; i++)
        first = DT_MIN(first, rank_of(names.at[i], text, fill));
    bool names_vendor = false, names_layouts = false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.at[i];
        if (rank_of(name, text, fill) != first || (i > 0 && strcmp(name, names.at[i - 1]) == 0))
            continue;
        cause = dt_arena_printf(arena, "%s %s%s", cause, name,
                                kind_of(name, kernel, text, fill, arena));
        names_vendor |=
            (first == FILLED || dt_is_among(BY_VENDOR, name)) && dt_starts_with(cause, "make_llir");
        names_layouts |= dt_is_among(BY_LAYOUT, name) && dt_kernel_is_ttgir(kernel->ir);
    }
    return dt_arena_printf(arena, "%s%s%s", cause, names_vendor ? vendor : "",
                           names_layouts ? " in TTGIR" : "");
}

/* Whether the operation, or one inside it, uses a flagged value. */
static bool uses_any(const struct dt_ir_op *root, const bool *flags) {
    for (const struct dt_ir_op *op = root; op; op = dt_ir_walk(op, root))
        for (size_t i = 0; i < op->operands.count; i++)
            if (flags[op->operands.at[i]->id]) return true;
    return false;
}

/* Of a block's operations from `op` on, leaves those that lead to the buffer that `reaches` flags.
 */
static void slice_from(struct dt_ir_op *op, bool *reaches, bool *is_needed) {
    if (op == NULL) return;
    const bool is_reached = uses_any(op, reaches);
    bool is_kept = is_reached || (op->results.count == 0 && !dt_ir_is(op, "tt.store"));
    for (size_t i = 0; i < op->results.count; i++)
        reaches[op->results.at[i].id] = is_reached;
    slice_from(op->next, reaches, is_needed);
    for (size_t i = 0; i < op->results.count; i++)
        is_kept |= is_needed[op->results.at[i].id];
    if (!is_kept) dt_ir_erase(op);
    for (const struct dt_ir_op *inner = op; is_kept && inner; inner = dt_ir_walk(inner, op))
        for (size_t i = 0; i < inner->operands.count; i++)
            is_needed[inner->operands.at[i]->id] = true;
}

/* What leads to the wrong buffer, so that a known bug's operation elsewhere hides no new one. It is
 * the whole kernel where values may also pass through LDS, calls or other blocks. */
static const char *suspect_text(const struct dt_trial *trial, const struct dt_answer *answer) {
    enum { MOST_SLICED_VALUES = 1000 };
    const struct dt_kernel_case *kernel = (const struct dt_kernel_case *)trial->any;
    const struct dt_kernel_witness *witness = trial->witness;
    const char *source = ((const struct dt_kernel_program *)answer->program)->source;
    if (!source || !witness || !witness->expected || strstr(source, "tt.call")) return kernel->ir;
    struct dt_error error;
    const struct dt_ir_module *module = dt_ir_parse(source, trial->arena, &error);
    const struct dt_ir_op *entry = module ? dt_triton_kernel(module, kernel->entry) : NULL;
    const struct dt_ir_block *body = entry ? dt_ir_body(entry) : NULL;
    if (!body || module->value_count > MOST_SLICED_VALUES) return kernel->ir;
    bool reaches[MOST_SLICED_VALUES] = {0}, is_needed[MOST_SLICED_VALUES] = {0};
    reaches[body->arguments.at[witness->argument].id] = true;
    slice_from(body->first, reaches, is_needed);
    const char *arguments = strstr(dt_ir_print_op(entry, trial->arena), "^bb");
    if (!arguments || strstr(arguments, "memdesc")) return kernel->ir;
    return arguments + strcspn(arguments, "\n");
}

const char *dt_kernel_name_cause(const struct dt_trial *trial, const struct dt_answer *answer) {
    if (answer->kind != DT_ANSWER_PROGRAM) return trial->verdict.cause; /* its message tells */
    return cause_of(trial, suspect_text(trial, answer));
}

bool dt_kernel_resembles(const struct dt_trial *trial, const struct dt_answer *answer,
                         const char *cause) {
    return strcmp(cause, dt_kernel_name_cause(trial, answer)) == 0;
}
