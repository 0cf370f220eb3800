#include "fuzz/generators/fold/passes.h"

#include <stdlib.h>
#include <string.h>

enum { CASES_A_PIPELINE = 1000, MAX_PASSES_WEIGHED = 64 };

static const struct {
    const char *name;
    enum dt_fold_method method;
    uint8_t share; /* of the cases, by how much the pass does; its option values divide it */
} known_passes[] = {
    {DT_FOLD_USUAL_PASSES, DT_FOLD_REWRITES, 96},
    {"sccp", DT_FOLD_REWRITES, 8},
    {"arith-expand", DT_FOLD_EXPANDS, 12},
    {"lower-affine", DT_FOLD_LOWERS_AFFINE, 8},
    {DT_FOLD_RANGE_PASS, DT_FOLD_INFERS_RANGES, 64},
    {"arith-unsigned-when-equivalent", DT_FOLD_INFERS_RANGES, 16},
    {"arith-int-narrowing", DT_FOLD_NARROWS_CASTS, 24},
    {"arith-int-range-narrowing", DT_FOLD_NARROWS_RANGES, 24},
    {"arith-emulate-wide-int", DT_FOLD_SPLITS_INTEGERS, 12},
};
enum { UNKNOWN_PASS_SHARE = 16 };

static const uint64_t splittable_codes = DT_FOLD_CODES(ARGUMENT, CONSTANT) |
                                         DT_FOLD_CODES(ADD, MUL) | DT_FOLD_CODES(SHL, SELECT) |
                                         DT_FOLD_CODES(TRUNC, INDEX_CASTS);

size_t dt_fold_pass_length(const char *passes) {
    size_t length = 0;
    for (int depth = 0; passes[length] != '\0' && (passes[length] != ',' || depth > 0); length++) {
        depth += passes[length] == '{' || passes[length] == '(';
        depth -= passes[length] == '}' || passes[length] == ')';
    }
    return length;
}

void dt_fold_add_pass(char *passes, const char *pass, size_t length) {
    size_t end = strlen(passes);
    if (end + 1 + length >= DT_MAX_PIPELINE_BYTES) return;
    if (end > 0) passes[end++] = ',';
    memcpy(passes + end, pass, length);
    passes[end + length] = '\0';
}

static uint64_t widths_named(const char *text) {
    uint64_t widths = 0;
    for (char *end; (text = strpbrk(text, "123456789")) != NULL; text = end) {
        const unsigned long width = strtoul(text, &end, 10);
        if (width <= 64) widths |= UINT64_C(1) << (width - 1);
    }
    return widths;
}

struct dt_fold_pipeline dt_fold_pipeline_of(const char *passes, uint64_t lacks) {
    struct dt_fold_pipeline pipeline = {
        .widths = widths_named(passes), .codes = UINT64_MAX, .is_unknown = true};
    for (size_t i = 0; i < DT_COUNT(known_passes); i++) {
        if (!pipeline.is_unknown && known_passes[i].method <= pipeline.method) continue;
        const char *pass = strstr(passes, known_passes[i].name);
        if (pass == NULL) continue;
        pipeline.is_unknown = false;
        pipeline.method = known_passes[i].method;
        if (pipeline.method != DT_FOLD_SPLITS_INTEGERS) continue;
        const char *option = pass + strcspn(pass, "=,)");
        const unsigned long half_bits = *option == '=' ? strtoul(option + 1, NULL, 10) : 32;
        pipeline.half_bits = half_bits <= 32 ? (unsigned)half_bits : 0;
        pipeline.codes = splittable_codes & ~(lacks & DT_FOLD_HAS_WIDE_SUB ? DT_FOLD_CODE(SUB) : 0);
    }
    return pipeline;
}

bool dt_fold_pipeline_takes_type(const struct dt_fold_pipeline *pipeline,
                                 struct dt_fold_type type) {
    if (pipeline->half_bits == 0) return true;
    /* Splitting is for targets whose index is narrower than ours. */
    return type.lanes == 0 && !type.is_index &&
           (type.bits <= pipeline->half_bits || type.bits == 2 * pipeline->half_bits);
}

static bool scope_takes_type(const struct dt_family_scope *scope, struct dt_fold_type type) {
    for (size_t i = 0; i < scope->types.count; i++)
        if (scope->types.at[i].bits == type.bits &&
            scope->types.at[i].format == (type.is_index ? DT_FORMAT_INDEX : DT_FORMAT_INTEGER))
            return true;
    return scope->types.count == 0 || type.bits == 1;
}

bool dt_fold_is_taken(const struct dt_fold_case *fold, const struct dt_family_scope *scope) {
    const struct dt_fold_pipeline pipeline = dt_fold_pipeline_of(fold->passes, scope->lacks);
    for (size_t at = 0; at < fold->count; at++) {
        const struct dt_fold_op *op = &fold->ops[at];
        if (dt_fold_needs(op) & scope->lacks || !(pipeline.codes >> op->code & 1) ||
            !dt_fold_pipeline_takes_type(&pipeline, op->type) || !scope_takes_type(scope, op->type))
            return false;
    }
    return true;
}

static uint8_t share_of(const struct dt_family_scope *scope, const char *pass) {
    const size_t length = strcspn(pass, "{");
    unsigned share = UNKNOWN_PASS_SHARE, namesakes = 0;
    for (size_t i = 0; i < DT_COUNT(known_passes); i++)
        if (strncmp(known_passes[i].name, pass, length) == 0) share = known_passes[i].share;
    for (size_t i = 0; i < scope->passes.count; i++)
        namesakes += strncmp(scope->passes.at[i], pass, length) == 0;
    return (uint8_t)(share / DT_MAX(namesakes, 1) + 1);
}

void dt_fold_draw_passes(struct dt_choices *choices, const struct dt_family_scope *scope,
                         char *passes) {
    static const uint8_t lengths[] = {12, 3, 1};
    if (scope->pipeline != NULL || scope->passes.count == 0) {
        const char *fixed = scope->pipeline != NULL ? scope->pipeline : DT_FOLD_USUAL_PASSES;
        dt_fold_add_pass(passes, fixed, strlen(fixed));
        return;
    }

    const size_t count = DT_MIN(scope->passes.count, MAX_PASSES_WEIGHED);
    uint8_t shares[MAX_PASSES_WEIGHED];
    for (size_t i = 0; i < count; i++)
        shares[i] = share_of(scope, scope->passes.at[i]);
    struct dt_choices storage, *stretch = dt_stretch(choices, CASES_A_PIPELINE, &storage);
    const size_t length = 1 + dt_weighted(stretch, lengths, DT_COUNT(lengths));
    for (size_t i = 0; i < length; i++) {
        /* The passes that prepare another's input are all as likely. */
        const char *pass =
            scope->passes
                .at[i + 1 < length ? dt_draw(stretch, count) : dt_weighted(stretch, shares, count)];
        /* Another pass may make operations that cannot be split. */
        if (i == 0 || dt_fold_pipeline_of(pass, 0).method != DT_FOLD_SPLITS_INTEGERS)
            dt_fold_add_pass(passes, pass, strlen(pass));
    }
}
