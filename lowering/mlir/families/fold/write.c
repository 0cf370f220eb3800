/* Writes MLIR's custom form, which people read and which every version parses alike. */
#include "lowering/mlir/families/fold/text.h"

const char *const dt_mlir_fold_llvm_names[DT_FOLD_CODE_COUNT] = {
    [DT_FOLD_CONSTANT] = "llvm.mlir.constant",
    [DT_FOLD_POISON] = "llvm.mlir.poison",
    [DT_FOLD_ADD] = "llvm.add",
    [DT_FOLD_SUB] = "llvm.sub",
    [DT_FOLD_MUL] = "llvm.mul",
    [DT_FOLD_DIVU] = "llvm.udiv",
    [DT_FOLD_DIVS] = "llvm.sdiv",
    [DT_FOLD_REMU] = "llvm.urem",
    [DT_FOLD_REMS] = "llvm.srem",
    [DT_FOLD_SHL] = "llvm.shl",
    [DT_FOLD_SHRU] = "llvm.lshr",
    [DT_FOLD_SHRS] = "llvm.ashr",
    [DT_FOLD_AND] = "llvm.and",
    [DT_FOLD_OR] = "llvm.or",
    [DT_FOLD_XOR] = "llvm.xor",
    [DT_FOLD_MINU] = "llvm.intr.umin",
    [DT_FOLD_MAXU] = "llvm.intr.umax",
    [DT_FOLD_MINS] = "llvm.intr.smin",
    [DT_FOLD_MAXS] = "llvm.intr.smax",
    [DT_FOLD_CMP] = "llvm.icmp",
    [DT_FOLD_SELECT] = "llvm.select",
    [DT_FOLD_TRUNC] = "llvm.trunc",
    [DT_FOLD_EXTU] = "llvm.zext",
    [DT_FOLD_EXTS] = "llvm.sext",
    [DT_FOLD_BITCAST] = "llvm.bitcast",
};

struct writer {
    const struct dt_fold_op *ops;
    bool as_llvm;
    FILE *out;
};

static void put_type(const struct writer *writer, const char *before, struct dt_fold_type type) {
    fputs(before, writer->out);
    fputs(dt_fold_type_name(type).text, writer->out);
}

static void put_value(const struct writer *writer, const char *before, size_t place) {
    const struct dt_fold_op *op = &writer->ops[place];
    if (op->code == DT_FOLD_SECOND)
        fprintf(writer->out, "%s%%%u#1", before, op->operands[0]);
    else
        fprintf(writer->out, dt_fold_is_extended(op) ? "%s%%%zu#0" : "%s%%%zu", before, place);
}

static void put_operands(const struct writer *writer, const char *before,
                         const struct dt_fold_op *op) {
    for (size_t i = 0; i < dt_fold_kinds[op->code].operand_count; i++)
        put_value(writer, i == 0 ? before : ", ", op->operands[i]);
}

/* ---- Affine expressions ---- */

/* The values that a map takes as dimensions, or as symbols. */
struct bindings {
    size_t count;
    uint16_t values[DT_FOLD_MAX_AFFINE_TERMS];
};

static size_t place_among(struct bindings *bindings, uint16_t value) {
    size_t place = 0;
    while (place < bindings->count && bindings->values[place] != value)
        place++;
    if (place == bindings->count) bindings->values[bindings->count++] = value;
    return place;
}

static void bind_all(const struct dt_fold_op *ops, size_t place, struct bindings bound[2]) {
    const struct dt_fold_op *term = &ops[place];
    if (term->code == DT_FOLD_TERM_DIM || term->code == DT_FOLD_TERM_SYMBOL) {
        place_among(&bound[term->code == DT_FOLD_TERM_SYMBOL], term->operands[0]);
    } else if (term->code != DT_FOLD_TERM_CONSTANT) {
        bind_all(ops, term->operands[0], bound);
        bind_all(ops, term->operands[1], bound);
    }
}

static void put_term(const struct writer *writer, size_t place, struct bindings bound[2],
                     bool is_root) {
    const struct dt_fold_op *term = &writer->ops[place];
    if (term->code == DT_FOLD_TERM_DIM) {
        fprintf(writer->out, "d%zu", place_among(&bound[0], term->operands[0]));
    } else if (term->code == DT_FOLD_TERM_SYMBOL) {
        fprintf(writer->out, "s%zu", place_among(&bound[1], term->operands[0]));
    } else if (term->code != DT_FOLD_TERM_CONSTANT) {
        fputs(is_root ? "" : "(", writer->out);
        put_term(writer, term->operands[0], bound, false);
        fprintf(writer->out, " %s ", dt_fold_kinds[term->code].name);
        put_term(writer, term->operands[1], bound, false);
        fputs(is_root ? "" : ")", writer->out);
    } else if ((int64_t)term->constant == INT64_MIN) {
        /* MLIR reads the digits before the sign, and these would not fit. */
        fprintf(writer->out, "(%" PRId64 " - 1)", INT64_MIN + 1);
    } else {
        fprintf(writer->out, "%" PRId64, (int64_t)term->constant);
    }
}

/* `(d0, d1)[s0]`, or the values that stand for them. */
static void put_bindings(const struct writer *writer, const struct bindings bound[2],
                         bool as_values) {
    for (size_t side = 0; side < 1 + (size_t)(bound[1].count > 0); side++) {
        fputc(side ? '[' : '(', writer->out);
        for (size_t i = 0; i < bound[side].count; i++) {
            if (as_values)
                put_value(writer, i ? ", " : "", bound[side].values[i]);
            else
                fprintf(writer->out, "%s%c%zu", i ? ", " : "", "ds"[side], i);
        }
        fputc(side ? ']' : ')', writer->out);
    }
}

static void put_apply(const struct writer *writer, const struct dt_fold_op *op) {
    struct bindings bound[2];
    bound[0].count = bound[1].count = 0;
    bind_all(writer->ops, op->operands[0], bound);
    fputs(" affine_map<", writer->out);
    put_bindings(writer, bound, false);
    fputs(" -> (", writer->out);
    put_term(writer, op->operands[0], bound, true);
    fputs(")>", writer->out);
    put_bindings(writer, bound, true);
}

/* ---- Operations: each of these writes what follows the name ---- */

static void put_constant(const struct writer *writer, const struct dt_fold_op *op) {
    fputs(writer->as_llvm ? "(" : " ", writer->out);
    if (op->type.lanes) fputs("dense<", writer->out);
    if (op->type.bits == 1)
        fputs(op->constant ? "true" : "false", writer->out);
    else
        fprintf(writer->out, "%" PRId64, dt_fold_printed(op->constant, op->type));
    if (op->type.lanes) fputc('>', writer->out);
    if (!op->in_index_dialect && (op->type.bits > 1 || op->type.lanes))
        put_type(writer, " : ", op->type);
    if (writer->as_llvm) put_type(writer, ") : ", op->type);
}

static void put_flagged_operands(const struct writer *writer, const struct dt_fold_op *op) {
    static const char *const overflow[] = {"", " overflow<nsw>", " overflow<nuw>",
                                           " overflow<nsw, nuw>"};
    bool is_exact = op->flags & DT_FOLD_EXACT;
    put_operands(writer, is_exact && writer->as_llvm ? " exact " : " ", op);
    if (is_exact && !writer->as_llvm) fputs(" exact", writer->out);
    fputs(overflow[op->flags & (DT_FOLD_NSW | DT_FOLD_NUW)], writer->out);
}

static void put_compare(const struct writer *writer, const struct dt_fold_op *op) {
    const char *predicate = dt_fold_predicate_names[op->predicate];
    fprintf(writer->out, writer->as_llvm ? " \"%s\"" : " %s", predicate);
    put_operands(writer, op->in_index_dialect ? "(" : writer->as_llvm ? " " : ", ", op);
    if (op->in_index_dialect)
        fputc(')', writer->out);
    else
        put_type(writer, " : ", writer->ops[op->operands[0]].type);
}

static void put_computation(const struct writer *writer, const struct dt_fold_op *op) {
    struct dt_fold_type first = writer->ops[op->operands[0]].type;
    enum dt_fold_form form = dt_fold_kinds[op->code].form;
    put_flagged_operands(writer, op);
    if (op->in_index_dialect && form != DT_FOLD_FORM_CAST) return;
    bool names_condition = form == DT_FOLD_FORM_SELECT && (writer->as_llvm || first.lanes);
    put_type(writer, " : ", form == DT_FOLD_FORM_SELECT && !names_condition ? op->type : first);
    if (form == DT_FOLD_FORM_CAST) put_type(writer, " to ", op->type);
    if (names_condition) put_type(writer, ", ", op->type);
    if (op->code == DT_FOLD_ADDU_EXTENDED)
        put_type(writer, ", ", (struct dt_fold_type){.bits = 1, .lanes = op->type.lanes});
}

static void put_op(const struct writer *writer, size_t place) {
    const struct dt_fold_op *op = &writer->ops[place];
    fprintf(writer->out, "  %%%zu%s = %s", place, dt_fold_is_extended(op) ? ":2" : "",
            writer->as_llvm ? dt_mlir_fold_llvm_names[op->code] : dt_fold_op_name(op));
    if (op->code == DT_FOLD_CONSTANT)
        put_constant(writer, op);
    else if (op->code == DT_FOLD_POISON)
        put_type(writer, " : ", op->type);
    else if (op->code == DT_FOLD_CMP)
        put_compare(writer, op);
    else if (op->code == DT_FOLD_APPLY)
        put_apply(writer, op);
    else
        put_computation(writer, op);
    fputc('\n', writer->out);
}

/* ---- Functions ---- */

static void put_result_types(const struct writer *writer, const struct dt_fold_function *function,
                             const char *before, const char *after) {
    for (size_t i = 0; i < function->result_count; i++)
        put_type(writer, i == 0 ? before : ", ", writer->ops[function->results[i]].type);
    fputs(after, writer->out);
}

/* An llvm.func has one result, so several go into a struct. */
static void put_struct_return(const struct writer *writer,
                              const struct dt_fold_function *function) {
    fputs("  %all0 = llvm.mlir.undef", writer->out);
    put_result_types(writer, function, " : !llvm.struct<(", ")>\n");
    for (size_t i = 0; i < function->result_count; i++) {
        fprintf(writer->out, "  %%all%zu = llvm.insertvalue", i + 1);
        put_value(writer, " ", function->results[i]);
        fprintf(writer->out, ", %%all%zu[%zu]", i, i);
        put_result_types(writer, function, " : !llvm.struct<(", ")>\n");
    }
    fprintf(writer->out, "  llvm.return %%all%zu", function->result_count);
    put_result_types(writer, function, " : !llvm.struct<(", ")>\n");
}

static void put_return(const struct writer *writer, const struct dt_fold_function *function) {
    fputs(writer->as_llvm ? "  llvm.return" : "  return", writer->out);
    for (size_t i = 0; i < function->result_count; i++)
        put_value(writer, i == 0 ? " " : ", ", function->results[i]);
    put_result_types(writer, function, " : ", "\n");
}

void dt_mlir_fold_write(const struct dt_fold_function *function, const char *symbol, bool as_llvm,
                        FILE *out) {
    const struct writer writer = {function->ops, as_llvm, out};
    size_t argument_count = dt_fold_argument_count(function);
    fprintf(out, "%s.func @%s(", as_llvm ? "llvm" : "func", symbol);
    for (size_t i = 0; i < argument_count; i++) {
        put_value(&writer, i == 0 ? "" : ", ", i);
        put_type(&writer, ": ", function->ops[i].type);
    }
    bool has_several = function->result_count > 1;
    if (!has_several)
        put_result_types(&writer, function, ") -> ", " {\n");
    else if (as_llvm)
        put_result_types(&writer, function, ") -> !llvm.struct<(", ")> {\n");
    else
        put_result_types(&writer, function, ") -> (", ") {\n");
    for (size_t i = argument_count; i < function->count; i++)
        if (!dt_fold_is_term(&function->ops[i]) && function->ops[i].code != DT_FOLD_SECOND)
            put_op(&writer, i);
    (as_llvm && has_several ? put_struct_return : put_return)(&writer, function);
    fputs("}\n", out);
}
