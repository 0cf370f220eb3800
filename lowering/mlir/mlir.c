#include "lowering/mlir/mlir.h"

#include "core/case.h"
#include "ir/scan.h"
#include "lowering/mlir/adapter.h"
#include "lowering/mlir/modules.h"

enum { CASES_A_BATCH = 2000, MAX_MAJOR = 999 };

const struct dt_mlir_adapter *const dt_mlir_adapters[DT_FAMILY_COUNT] = {
    [DT_FAMILY_tdm] = &dt_tdm_mlir,       [DT_FAMILY_gather] = &dt_gather_mlir,
    [DT_FAMILY_block] = &dt_block_mlir,   [DT_FAMILY_fold] = &dt_fold_mlir,
    [DT_FAMILY_vector] = &dt_vector_mlir, [DT_FAMILY_function] = &dt_function_mlir,
};

/* Whether the case's family and its pipeline may go to the tool. */
static bool admits(const struct dt_mlir_target *mlir, const struct dt_case *any,
                   struct dt_error *why) {
    enum dt_family_id family = any->family->id;
    const struct dt_mlir_adapter *adapter = dt_mlir_adapters[family];
    if (!adapter || mlir->missing[family]) return DT_FAIL(why, "%s", mlir->missing[family]);
    const char *pipeline = dt_case_pipeline(any);
    return !pipeline || (dt_mlir_pipeline_runs(&mlir->tool, pipeline, why) &&
                         dt_mlir_pipeline_allowed(pipeline, adapter->passes, &mlir->named, why));
}

static bool share_pipeline(const struct dt_case *a, const struct dt_case *b) {
    const char *pipeline = dt_case_pipeline(a);
    return !pipeline || strcmp(pipeline, dt_case_pipeline(b)) == 0;
}

static bool lower_family(struct dt_mlir_target *mlir, enum dt_family_id family,
                         const struct dt_case *const *cases, size_t count,
                         struct dt_answer *answers, struct dt_arena *arena,
                         struct dt_error *error) {
    const struct dt_case **taken = DT_NEW(arena, const struct dt_case *, count);
    size_t *places = DT_NEW(arena, size_t, count);
    size_t taken_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (cases[i]->family->id != family) continue;
        struct dt_error why;
        if ((taken_count > 0 && share_pipeline(taken[taken_count - 1], cases[i])) ||
            admits(mlir, cases[i], &why)) {
            places[taken_count] = i;
            taken[taken_count++] = cases[i];
        } else {
            answers[i] = dt_unsupported(dt_arena_printf(arena, "%s", why.text));
        }
    }
    if (taken_count == 0 || !dt_mlir_adapters[family]) return true;
    struct dt_answer *given = DT_NEW(arena, struct dt_answer, taken_count);
    if (!dt_mlir_adapters[family]->lower(mlir, taken, taken_count, given, arena, error))
        return false;
    for (size_t i = 0; i < taken_count; i++)
        answers[places[i]] = given[i];
    return true;
}

static bool lower(struct dt_target *target, const struct dt_case *const *cases, size_t count,
                  struct dt_answer *answers, struct dt_arena *arena, struct dt_error *error) {
    for (enum dt_family_id family = 0; family < DT_FAMILY_COUNT; family++)
        if (!lower_family((struct dt_mlir_target *)target, family, cases, count, answers, arena,
                          error))
            return false;
    return true;
}

static const char *respell(struct dt_target *target, const char *text, struct dt_arena *arena) {
    return dt_mlir_custom_form(&((struct dt_mlir_target *)target)->tool, text, arena);
}

static void close_adapters(struct dt_target *target) {
    for (size_t family = 0; family < DT_FAMILY_COUNT; family++)
        if (dt_mlir_adapters[family] && dt_mlir_adapters[family]->close)
            dt_mlir_adapters[family]->close((struct dt_mlir_target *)target);
}

static void set_scope(struct dt_mlir_target *mlir) {
    for (size_t family = 0; family < DT_FAMILY_COUNT; family++) {
        const struct dt_mlir_adapter *adapter = dt_mlir_adapters[family];
        struct dt_family_scope *scope = &mlir->base.scope.of[family];
        if (adapter && adapter->passes) scope->pipeline = mlir->base.options.pipeline;
        mlir->missing[family] =
            adapter ? adapter->scope(mlir, scope) : "MLIR has no lowering for this family";
        scope->included = !mlir->missing[family];
    }
}

/* Gives a path, or a major version, or neither for the newest. */
static bool read_spec(const char *spec, const char **path, int *major) {
    dt_wide number = 0;
    if (!dt_scan_take(&spec, "mlir")) return false;
    if (dt_scan_take(&spec, ":")) {
        *path = spec;
        return *spec != '\0';
    }
    if (dt_scan_take(&spec, "-") &&
        (!dt_scan_number(&spec, &number) || number < 1 || number > MAX_MAJOR))
        return false;
    *major = (int)number;
    return *spec == '\0';
}

enum dt_opening dt_mlir_open(const struct dt_target_options *options, struct dt_target **target,
                             struct dt_error *error) {
    const char *path = NULL;
    int major = 0;
    if (!read_spec(options->spec, &path, &major)) {
        dt_error_set(error, "unknown target \"%s\"; MLIR is mlir, mlir-MAJOR or mlir:PATH",
                     options->spec);
        return DT_NO_SUCH_TARGET;
    }
    struct dt_mlir_target *mlir = dt_target_new(options, sizeof *mlir);
    struct dt_target *base = &mlir->base;
    if (!(path ? dt_mlir_tool_probe(path, &mlir->tool, &base->arena, error)
               : dt_mlir_tool_find(major, &mlir->tool, &base->arena, error))) {
        dt_target_close(base);
        return DT_TARGET_CANNOT_RUN;
    }
    base->name =
        options->name ? options->name : dt_arena_printf(&base->arena, "mlir-%d", mlir->tool.major);
    base->version = mlir->tool.version;
    base->batch = options->batch ? options->batch : CASES_A_BATCH;
    base->lower = lower;
    base->respell = respell;
    base->close = close_adapters;
    if (options->pipeline) dt_mlir_name_passes(&mlir->named, options->pipeline, &base->arena);
    set_scope(mlir);
    *target = base;
    return DT_OPENED;
}

bool dt_target_is_mlir(const struct dt_target *target) {
    return target->lower == lower;
}

bool dt_mlir_has_dialect_of(const struct dt_target *target, const char *operation) {
    char dialect[64];
    snprintf(dialect, sizeof dialect, "%.*s", (int)strcspn(operation, "."), operation);
    return dt_target_is_mlir(target) && strchr(operation, '.') &&
           dt_mlir_has_dialect(&((const struct dt_mlir_target *)target)->tool, dialect);
}

bool dt_mlir_write_reproducer(const struct dt_target *target, const struct dt_case *any, FILE *out,
                              struct dt_arena *arena, struct dt_error *error) {
    if (!dt_target_is_mlir(target)) return DT_FAIL(error, "%s is not an MLIR target", target->name);
    const struct dt_mlir_target *mlir = (const struct dt_mlir_target *)target;
    return admits(mlir, any, error) &&
           dt_mlir_adapters[any->family->id]->write_reproducer(mlir, any, out, arena, error);
}
