/* The cause of a finding is its pass and the traits of the operations at fault, as in
 * "canonicalize: addi/subi, flags". One bug should have few causes, and two bugs not the same. */
#include "fuzz/generators/fold/edit.h"
#include "fuzz/generators/fold/parts.h"
#include "fuzz/generators/fold/passes.h"

#include <string.h>

#define CODE DT_FOLD_CODE
#define CODES DT_FOLD_CODES

/* Marks that an operation has beside its code. */
#define FLAGGED (UINT64_C(1) << DT_FOLD_CODE_COUNT)
#define INDEX_DIALECT (FLAGGED << 1)
#define BY_SYMBOL (FLAGGED << 2)
#define BY_CONSTANT (FLAGGED << 3)
#define UNFLAGGED_SHIFT (FLAGGED << 4)
#define SIGNED_CMP (FLAGGED << 5)
#define UNSIGNED_CMP (FLAGGED << 6)

struct trait {
    const char *name;
    uint64_t marks; /* any one of them */
};

/* Compilers handle the operations of one row in one place. */
static const struct trait operations[] = {
    {"addi/subi", CODES(ADD, SUB)},
    {"muli", CODE(MUL)},
    {"divui", CODE(DIVU)},
    {"divsi", CODE(DIVS)},
    {"ceildivui", CODE(CEILDIVU)},
    {"ceildivsi", CODE(CEILDIVS)},
    {"floordivsi", CODE(FLOORDIVS)},
    {"remui", CODE(REMU)},
    {"remsi", CODE(REMS)},
    {"shli", CODE(SHL)},
    {"shrui", CODE(SHRU)},
    {"shrsi", CODE(SHRS)},
    {"andi/ori/xori", CODES(AND, XOR)},
    {"min/max", CODES(MINU, MAXS)},
    {"cmpi", CODE(CMP)},
    {"select", CODE(SELECT)},
    {"addui_extended", CODE(ADDU_EXTENDED)},
    {"mului_extended", CODE(MULU_EXTENDED)},
    {"mulsi_extended", CODE(MULS_EXTENDED)},
    {"trunci", CODE(TRUNC)},
    {"extui/extsi", CODES(EXTU, EXTS)},
    {"index_cast", CODES(INDEX_CASTU, INDEX_CASTS)},
    {"bitcast", CODE(BITCAST)},
    {"broadcast", CODE(BROADCAST)},
    {"poison", CODE(POISON)},
    {"affine.apply", CODE(APPLY)},
    {"floordiv/ceildiv", CODES(TERM_FLOORDIV, TERM_CEILDIV)},
    {"mod", CODE(TERM_MOD)},
    {"symbolic divisor", BY_SYMBOL},
    {"constant divisor", BY_CONSTANT},
    {"flags", FLAGGED},
    {"index dialect", INDEX_DIALECT},
    {NULL, 0},
};

/* A narrowing pass serves many operations with one piece of code, so one bug shows in all that read
 * their operands alike, or in all that can make poison alike. */
static const struct trait readings[] = {
    {"signed operation", CODE(DIVS) | CODES(CEILDIVS, FLOORDIVS) | CODE(REMS) | CODE(SHRS) |
                             CODES(MINS, MAXS) | SIGNED_CMP},
    {"unsigned operation",
     CODE(DIVU) | CODE(CEILDIVU) | CODE(REMU) | CODE(SHRU) | CODES(MINU, MAXU) | UNSIGNED_CMP},
    {"signless operation", CODES(ADD, MUL) | CODE(SHL) | CODES(AND, XOR) | CODE(SELECT)},
    {"cast", CODES(TRUNC, BROADCAST)},
    {NULL, 0},
};

static const struct trait poison_sources[] = {
    {"flags", FLAGGED},
    {"shift amount", UNFLAGGED_SHIFT},
    {NULL, 0},
};

static const struct trait no_traits[] = {{NULL, 0}};

static const struct trait *traits_for(const struct dt_trial *trial, enum dt_fold_method method) {
    const enum dt_outcome outcome = trial->verdict.outcome;
    if (outcome == DT_WASTEFUL) return no_traits;
    if (method != DT_FOLD_NARROWS_RANGES && method != DT_FOLD_NARROWS_CASTS) return operations;
    return outcome == DT_NEW_POISON ? poison_sources : readings;
}

static uint64_t own_marks(const struct dt_fold_op *ops, const struct dt_fold_op *op) {
    uint64_t marks = UINT64_C(1) << op->code;
    if (op->flags != 0)
        marks |= FLAGGED;
    else if (marks & CODES(SHL, SHRS))
        marks |= UNFLAGGED_SHIFT;
    if (op->predicate >= DT_FOLD_SLT)
        marks |= op->predicate < DT_FOLD_ULT ? SIGNED_CMP : UNSIGNED_CMP;
    if (op->in_index_dialect && op->code != DT_FOLD_CONSTANT) marks |= INDEX_DIALECT;
    if (op->code >= DT_FOLD_TERM_FLOORDIV)
        marks |= ops[op->operands[1]].code == DT_FOLD_TERM_CONSTANT ? BY_CONSTANT : BY_SYMBOL;
    return marks;
}

/* The marks of a value's operation, and if `is_deep` of all that lead to it. */
static uint64_t marks_of(const struct dt_fold_case *fold, uint16_t value, bool is_deep) {
    bool counts[DT_FOLD_MAX_CASE_OPS] = {false};
    uint64_t marks = 0;
    counts[value] = true;
    for (size_t at = value + 1u; at-- > 0;) {
        const struct dt_fold_op *op = &fold->ops[at];
        if (!counts[at]) continue;
        marks |= own_marks(fold->ops, op);
        for (size_t i = 0; i < dt_fold_kinds[op->code].operand_count; i++)
            counts[op->operands[i]] |= is_deep || op->code == DT_FOLD_SECOND ||
                                       dt_fold_is_term(&fold->ops[op->operands[i]]);
    }
    return marks;
}

/* The value that went wrong, or the first result if no one value did. */
static uint16_t wrong_result(const struct dt_trial *trial) {
    const struct dt_fold_witness *witness = trial->witness;
    return ((const struct dt_fold_case *)trial->any)
        ->results[witness ? witness->expected_result : 0];
}

/* The names of the passes, without their options. */
static const char *pass_names(const char *passes, struct dt_arena *arena) {
    char *names = dt_arena_text(arena, passes, strlen(passes)), *end = names;
    for (int depth = 0; *passes != '\0'; depth -= *passes++ == '}') {
        depth += *passes == '{';
        if (depth == 0) *end++ = *passes;
    }
    *end = '\0';
    return names;
}

/* A pattern is at fault as a whole. Any other pass works on one operation at a time, and in a
 * shrunk case that is the last, a probe aside: those before it only bound its operands. */
const char *dt_fold_name_cause(const struct dt_trial *trial, const struct dt_answer *answer) {
    (void)answer;
    const struct dt_fold_case *fold = (const struct dt_fold_case *)trial->any;
    const enum dt_fold_method method = dt_fold_pipeline_of(fold->passes, 0).method;
    const uint16_t result = wrong_result(trial);
    const bool is_broken = dt_class_of(trial->verdict.outcome) == DT_CLASS_BROKEN;
    uint64_t marks =
        marks_of(fold, method == DT_FOLD_INFERS_RANGES ? dt_fold_probed(fold, result) : result,
                 method == DT_FOLD_REWRITES && !is_broken);
    /* Shrinking a crash is slow and may stop early, so only its last operation counts. */
    if (is_broken) marks &= CODES(ARGUMENT, APPLY);
    const char *cause = pass_names(fold->passes, trial->arena), *separator = ": ";
    for (const struct trait *trait = traits_for(trial, method); trait->name != NULL; trait++) {
        if (!(marks & trait->marks)) continue;
        cause = dt_arena_printf(trial->arena, "%s%s%s", cause, separator, trait->name);
        separator = ", ";
    }
    return cause;
}

/* Whether the operations have every trait in a list such as "addi/subi, flags". */
static bool has_traits(uint64_t marks, const struct trait *traits, const char *names) {
    for (const struct trait *trait = traits; trait->name != NULL; trait++) {
        const size_t length = strcspn(names, ",");
        if (length != strlen(trait->name) || strncmp(names, trait->name, length) != 0) continue;
        if (!(marks & trait->marks)) return false;
        names += length + strspn(names + length, ", ");
    }
    return *names == '\0';
}

/* The marks of all that could have caused the verdict. */
static uint64_t suspect_marks(const struct dt_trial *trial) {
    const struct dt_fold_case *fold = (const struct dt_fold_case *)trial->any;
    if (trial->witness != NULL && trial->verdict.outcome != DT_UNDEFINED)
        return marks_of(fold, wrong_result(trial), true);
    uint64_t marks = 0;
    for (size_t at = 0; at < fold->count; at++)
        marks |= own_marks(fold->ops, &fold->ops[at]);
    return marks;
}

/* Whether the case could end up under `pass`. Any pass may fold constants, or crash in a folder. */
static bool may_shrink_to(const struct dt_trial *trial, const char *pass, uint64_t marks) {
    const char *passes = ((const struct dt_fold_case *)trial->any)->passes;
    if (strstr(pass_names(passes, trial->arena), pass) != NULL) return true;
    if (dt_class_of(trial->verdict.outcome) == DT_CLASS_BROKEN) return true;
    if (strcmp(pass, DT_FOLD_USUAL_PASSES) == 0) return !(marks & CODE(ARGUMENT));
    return strcmp(pass, DT_FOLD_RANGE_PASS) == 0 &&
           dt_fold_pipeline_of(passes, 0).method == DT_FOLD_INFERS_RANGES;
}

bool dt_fold_resembles(const struct dt_trial *trial, const struct dt_answer *answer,
                       const char *cause) {
    (void)answer;
    const char *colon = strstr(cause, ": ");
    const char *pass =
        dt_arena_text(trial->arena, cause, colon ? (size_t)(colon - cause) : strlen(cause));
    const struct trait *traits = traits_for(trial, dt_fold_pipeline_of(pass, 0).method);
    const uint64_t marks = suspect_marks(trial);
    return may_shrink_to(trial, pass, marks) && has_traits(marks, traits, colon ? colon + 2 : "");
}
