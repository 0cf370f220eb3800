/* An input is MLIR's generic form. Each function is read as a case, and the whole as a kernel. */
#include "fuzz/libfuzzer/hooks.h"
#include "fuzz/libfuzzer/readers/engine_check.h"
#include "lowering/mlir/adapter.h"

static void read_as_case(const struct dt_ir_op *function, struct dt_arena *arena) {
    for (size_t id = 0; id < DT_FAMILY_COUNT; id++) {
        const struct dt_mlir_adapter *adapter = dt_mlir_adapters[id];
        if (adapter == NULL || adapter->read_function == NULL) continue;
        const char *unsupported = NULL;
        struct dt_case *any = adapter->read_function(function, arena, &unsupported);
        if (any == NULL) continue;
        struct dt_error error;
        snprintf(dt_case_pipeline(any), DT_MAX_PIPELINE_BYTES, "canonicalize");
        if (dt_case_complete(any, &error)) dt_check_on_engine(any, arena);
    }
}

static void read_as_kernel(const char *text, struct dt_arena *arena) {
    static const char *const cases[] = {
        "{\"family\":\"tdm\",\"type\":\"f16\",\"shape\":[56,56],\"tile\":[16,32]}",
        "{\"family\":\"gather\",\"type\":\"f16\",\"shape\":[64,64],\"tile\":[16,32]}",
        "{\"family\":\"block\",\"type\":\"f16\",\"shape\":[40,64],\"tile\":[8,16]}",
    };
    for (size_t i = 0; i < DT_COUNT(cases); i++) {
        struct dt_error error;
        const struct dt_case *any = dt_case_parse(cases[i], arena, &error);
        if (any == NULL) dt_check_fails("a fixed case cannot be read", error.text, cases[i]);
        const struct dt_answer answer = {DT_ANSWER_KERNEL, .text = text};
        dt_judge(any, &answer, &(struct dt_terms){0}, arena);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    struct dt_arena arena = {0};
    struct dt_error error;
    const char *text = dt_arena_text(&arena, (const char *)bytes, count);
    const struct dt_ir_module *parsed = dt_ir_parse(text, &arena, &error);
    if (parsed) {
        const struct dt_ir_op *module = parsed->first;
        const struct dt_ir_functions functions = dt_ir_functions(module, &arena);
        for (size_t i = 0; i < functions.count; i++) {
            dt_ir_symbol(functions.at[i], &arena);
            read_as_case(functions.at[i], &arena);
        }
        read_as_kernel(text, &arena);
    }
    dt_arena_free(&arena);
    return 0;
}
