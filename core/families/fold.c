#include "core/families/fold.h"

#include "core/families/fold_json.h"

#include <stdio.h>
#include <string.h>

#define WRAP_FLAGS (DT_FOLD_NSW | DT_FOLD_NUW)
#define BINARY .form = DT_FOLD_FORM_BINARY, .operand_count = 2
#define CAST .form = DT_FOLD_FORM_CAST, .operand_count = 1
#define AFFINE(count) \
    .form = DT_FOLD_FORM_AFFINE, .operand_count = (count), .needs = DT_FOLD_HAS_AFFINE
#define ROUNDED BINARY, .needs = DT_FOLD_HAS_ROUNDED_DIVISION
#define MIN_MAX BINARY, .needs = DT_FOLD_HAS_MIN_MAX
#define EXTENDED BINARY, .needs = DT_FOLD_HAS_EXTENDED

const struct dt_fold_kind dt_fold_kinds[DT_FOLD_CODE_COUNT] = {
    [DT_FOLD_ARGUMENT] = {"argument", .form = DT_FOLD_FORM_LEAF},
    [DT_FOLD_CONSTANT] = {"arith.constant", "index.constant", .form = DT_FOLD_FORM_LEAF},
    [DT_FOLD_POISON] = {"ub.poison", .form = DT_FOLD_FORM_LEAF, .needs = DT_FOLD_HAS_POISON},
    [DT_FOLD_ADD] = {"arith.addi", "index.add", BINARY, .flags = WRAP_FLAGS},
    [DT_FOLD_SUB] = {"arith.subi", "index.sub", BINARY, .flags = WRAP_FLAGS},
    [DT_FOLD_MUL] = {"arith.muli", "index.mul", BINARY, .flags = WRAP_FLAGS},
    [DT_FOLD_DIVU] = {"arith.divui", "index.divu", BINARY, .flags = DT_FOLD_EXACT},
    [DT_FOLD_DIVS] = {"arith.divsi", "index.divs", BINARY, .flags = DT_FOLD_EXACT},
    [DT_FOLD_CEILDIVU] = {"arith.ceildivui", "index.ceildivu", ROUNDED},
    [DT_FOLD_CEILDIVS] = {"arith.ceildivsi", "index.ceildivs", ROUNDED},
    [DT_FOLD_FLOORDIVS] = {"arith.floordivsi", "index.floordivs", ROUNDED},
    [DT_FOLD_REMU] = {"arith.remui", "index.remu", BINARY},
    [DT_FOLD_REMS] = {"arith.remsi", "index.rems", BINARY},
    [DT_FOLD_SHL] = {"arith.shli", "index.shl", BINARY, .flags = WRAP_FLAGS},
    [DT_FOLD_SHRU] = {"arith.shrui", "index.shru", BINARY, .flags = DT_FOLD_EXACT},
    [DT_FOLD_SHRS] = {"arith.shrsi", "index.shrs", BINARY, .flags = DT_FOLD_EXACT},
    [DT_FOLD_AND] = {"arith.andi", "index.and", BINARY},
    [DT_FOLD_OR] = {"arith.ori", "index.or", BINARY},
    [DT_FOLD_XOR] = {"arith.xori", "index.xor", BINARY},
    [DT_FOLD_MINU] = {"arith.minui", "index.minu", MIN_MAX},
    [DT_FOLD_MAXU] = {"arith.maxui", "index.maxu", MIN_MAX},
    [DT_FOLD_MINS] = {"arith.minsi", "index.mins", MIN_MAX},
    [DT_FOLD_MAXS] = {"arith.maxsi", "index.maxs", MIN_MAX},
    [DT_FOLD_CMP] = {"arith.cmpi", "index.cmp", .form = DT_FOLD_FORM_COMPARE, .operand_count = 2},
    [DT_FOLD_SELECT] = {"arith.select", .form = DT_FOLD_FORM_SELECT, .operand_count = 3},
    [DT_FOLD_ADDU_EXTENDED] = {"arith.addui_extended", EXTENDED},
    [DT_FOLD_MULU_EXTENDED] = {"arith.mului_extended", EXTENDED},
    [DT_FOLD_MULS_EXTENDED] = {"arith.mulsi_extended", EXTENDED},
    [DT_FOLD_SECOND] = {"second result", .form = DT_FOLD_FORM_SECOND, .operand_count = 1},
    [DT_FOLD_TRUNC] = {"arith.trunci", CAST, .flags = WRAP_FLAGS},
    [DT_FOLD_EXTU] = {"arith.extui", CAST},
    [DT_FOLD_EXTS] = {"arith.extsi", CAST},
    [DT_FOLD_INDEX_CASTU] = {"arith.index_castui", "index.castu", CAST, .needs = DT_FOLD_HAS_INDEX},
    [DT_FOLD_INDEX_CASTS] = {"arith.index_cast", "index.casts", CAST, .needs = DT_FOLD_HAS_INDEX},
    [DT_FOLD_BITCAST] = {"arith.bitcast", CAST},
    [DT_FOLD_BROADCAST] = {"vector.broadcast", CAST},
    [DT_FOLD_APPLY] = {"affine.apply", AFFINE(1)},
    [DT_FOLD_TERM_DIM] = {"dim", AFFINE(1)},
    [DT_FOLD_TERM_SYMBOL] = {"symbol", AFFINE(1)},
    [DT_FOLD_TERM_CONSTANT] = {"number", AFFINE(0)},
    [DT_FOLD_TERM_ADD] = {"+", AFFINE(2)},
    [DT_FOLD_TERM_SUB] = {"-", AFFINE(2)},
    [DT_FOLD_TERM_MUL] = {"*", AFFINE(2)},
    [DT_FOLD_TERM_FLOORDIV] = {"floordiv", AFFINE(2)},
    [DT_FOLD_TERM_CEILDIV] = {"ceildiv", AFFINE(2)},
    [DT_FOLD_TERM_MOD] = {"mod", AFFINE(2)},
};

const char *const dt_fold_flag_names[] = {"nsw", "nuw", "exact", NULL};
const char *const dt_fold_predicate_names[] = {"eq",  "ne",  "slt", "sle", "sgt", "sge",
                                               "ult", "ule", "ugt", "uge", NULL};

static const char bool_constant_name[] = "index.bool.constant";

struct dt_fold_type_name dt_fold_type_name(struct dt_fold_type type) {
    const struct dt_type_name element =
        dt_type_name(type.is_index ? (struct dt_type)DT_INDEX : (struct dt_type)DT_INT(type.bits));
    struct dt_fold_type_name name;
    if (type.lanes == 0)
        snprintf(name.text, sizeof name.text, "%s", element.text);
    else
        snprintf(name.text, sizeof name.text, "vector<%ux%.5s>", type.lanes, element.text);
    return name;
}

bool dt_fold_type_parse(const char *name, size_t length, struct dt_fold_type *type) {
    static const char opening[] = "vector<";
    const char *end = name + length;
    unsigned lanes = 0;
    if (length >= sizeof opening && memcmp(name, opening, sizeof opening - 1) == 0) {
        if (*--end != '>') return false;
        for (name += sizeof opening - 1; *name >= '0' && *name <= '9'; name++) {
            lanes = lanes * 10 + (unsigned)(*name - '0');
            if (lanes > DT_FOLD_MAX_LANES) return false;
        }
        if (lanes == 0 || *name++ != 'x') return false;
    }
    struct dt_type element;
    if (!dt_type_parse(name, (size_t)(end - name), &element)) return false;
    if (dt_type_is_float(element) || element.bits > 64) return false;
    *type = (struct dt_fold_type){(uint8_t)element.bits, element.format == DT_FORMAT_INDEX,
                                  (uint16_t)lanes};
    return true;
}

const char *dt_fold_op_name(const struct dt_fold_op *op) {
    if (!op->in_index_dialect) return dt_fold_kinds[op->code].name;
    if (op->code == DT_FOLD_CONSTANT && !op->type.is_index) return bool_constant_name;
    return dt_fold_kinds[op->code].index_name;
}

static bool spells(const char *known, const char *name, size_t length) {
    return known != NULL && strlen(known) == length && memcmp(known, name, length) == 0;
}

bool dt_fold_op_named(const char *name, size_t length, struct dt_fold_op *op) {
    for (unsigned code = DT_FOLD_CONSTANT; code <= DT_FOLD_APPLY; code++) {
        const bool in_index =
            spells(dt_fold_kinds[code].index_name, name, length) ||
            (code == DT_FOLD_CONSTANT && spells(bool_constant_name, name, length));
        if (code != DT_FOLD_SECOND &&
            (in_index || spells(dt_fold_kinds[code].name, name, length))) {
            op->code = (uint8_t)code;
            op->in_index_dialect = in_index;
            return true;
        }
    }
    return false;
}

int64_t dt_fold_printed(uint64_t bits, struct dt_fold_type type) {
    const unsigned spare = type.bits == 1 ? 0 : 64u - type.bits;
    return (int64_t)(bits << spare) >> spare;
}

size_t dt_fold_argument_count(const struct dt_fold_function *function) {
    size_t count = 0;
    while (count < function->count && function->ops[count].code == DT_FOLD_ARGUMENT)
        count++;
    return count;
}

uint64_t dt_fold_needs(const struct dt_fold_op *op) {
    uint64_t needs = dt_fold_kinds[op->code].needs;
    if (op->flags & WRAP_FLAGS)
        needs |= op->code == DT_FOLD_TRUNC ? DT_FOLD_HAS_TRUNC_FLAGS : DT_FOLD_HAS_WRAP_FLAGS;
    if (op->flags & DT_FOLD_EXACT) needs |= DT_FOLD_HAS_EXACT;
    if (op->in_index_dialect) needs |= DT_FOLD_HAS_INDEX_DIALECT;
    if (op->type.is_index) needs |= DT_FOLD_HAS_INDEX;
    if (op->type.lanes != 0) needs |= DT_FOLD_HAS_VECTORS;
    return needs;
}

bool dt_fold_expression_read(const json_t *json, struct dt_fold_expression *expression,
                             struct dt_arena *arena, struct dt_error *error) {
    static const char *const keys[] = {"ops", NULL};
    struct dt_fold_function function;
    if (!dt_json_keys(json, keys, error)) return false;
    if (!dt_fold_read(json_object_get(json, "ops"), DT_FOLD_MAX_EXPRESSION_OPS, &function, arena,
                      error))
        return DT_FAIL_IN(error, "ops");
    if (dt_fold_argument_count(&function) > 0)
        return DT_FAIL(error, "an expression takes no argument");
    if (function.result_count != 1 || function.ops[function.results[0]].type.lanes != 0)
        return DT_FAIL(error, "an expression gives one scalar");
    *expression = (struct dt_fold_expression){.count = (uint16_t)function.count,
                                              .result = function.results[0]};
    memcpy(expression->ops, function.ops, function.count * sizeof *function.ops);
    return true;
}

json_t *dt_fold_expression_write(const struct dt_fold_expression *expression) {
    const struct dt_fold_function function = dt_fold_expression_function(expression);
    return json_pack("{so}", "ops", dt_fold_write(&function));
}

static bool read_case_ops(const json_t *json, void *holder, struct dt_arena *arena,
                          struct dt_error *error) {
    struct dt_fold_case *fold = holder;
    struct dt_fold_function function;
    if (!dt_fold_read(json, DT_FOLD_MAX_CASE_OPS, &function, arena, error)) return false;
    if (function.result_count > DT_FOLD_MAX_RESULTS)
        return DT_FAIL(error, "more than %d results", DT_FOLD_MAX_RESULTS);
    fold->count = function.count;
    fold->result_count = function.result_count;
    memcpy(fold->ops, function.ops, function.count * sizeof *function.ops);
    memcpy(fold->results, function.results, function.result_count * sizeof *function.results);
    return true;
}

static json_t *write_case_ops(const void *holder) {
    const struct dt_fold_function function = dt_fold_case_function(holder);
    return dt_fold_write(&function);
}

static const struct dt_field case_fields[] = {
    {DT_FIELD(struct dt_fold_case, passes, TEXT), .max_count = DT_MAX_PIPELINE_BYTES},
    {DT_FIELD(struct dt_fold_case, ops, CUSTOM), .flags = DT_REQUIRED, .read = read_case_ops,
     .write = write_case_ops},
};

static bool complete(struct dt_case *any, struct dt_error *error) {
    struct dt_fold_case *fold = (struct dt_fold_case *)any;
    if (fold->passes[0] == '\0')
        memcpy(fold->passes, DT_FOLD_USUAL_PASSES, sizeof DT_FOLD_USUAL_PASSES);
    const struct dt_fold_function function = dt_fold_case_function(fold);
    return dt_fold_check(&function, error);
}

static bool read_program_ops(const json_t *json, void *holder, struct dt_arena *arena,
                             struct dt_error *error) {
    return dt_fold_read(json, DT_FOLD_MAX_PROGRAM_OPS, holder, arena, error);
}

static json_t *write_program_ops(const void *holder) {
    return dt_fold_write(holder);
}

static const struct dt_field program_fields[] = {
    {DT_FIELD(struct dt_fold_function, ops, CUSTOM), .flags = DT_REQUIRED, .read = read_program_ops,
     .write = write_program_ops},
};

const struct dt_family dt_fold_family = {
    .id = DT_FAMILY_fold,
    .name = "fold",
    .summary = "folding and rewriting of integer arithmetic (MLIR's arith, index and affine)",
    .case_record = DT_RECORD(struct dt_fold_case, case_fields),
    .program_record = DT_RECORD(struct dt_fold_function, program_fields),
    .complete = complete,
};
