/* Finds the row of an operation, or of the intrinsic that it calls. */
#include "ir/llvm/llvm.h"
#include "oracle/gpu/wave.h"

#include <string.h>

#define TABLES(TABLE) \
    TABLE(llvm)       \
    TABLE(amd_lanes)  \
    TABLE(amd_memory) \
    TABLE(amd_matrix) \
    TABLE(amd_numbers) TABLE(amd_bytes) TABLE(nvidia_lanes) TABLE(nvidia_numbers)

#define DECLARE(name) extern const struct dt_wave_op dt_##name##_wave_ops[];
#define LIST(name) dt_##name##_wave_ops,
TABLES(DECLARE)

/* Made once, for the life of the process. */
static const struct dt_table *rows_by_name(void) {
    static const struct dt_wave_op *const tables[] = {TABLES(LIST)};
    static struct dt_arena arena;
    static struct dt_table rows;
    if (rows.count > 0) return &rows;
    for (size_t i = 0; i < DT_COUNT(tables); i++)
        for (const struct dt_wave_op *row = tables[i]; row->name; row++)
            dt_table_put(&rows, row->name, row, &arena);
    return &rows;
}

static const void *row_of_callee(const char *callee, struct dt_ir_module *module) {
    char *name = dt_arena_printf(module->arena, "%s ", callee + 1);
    size_t length = dt_llvm_untyped_length(callee + 1);
    const struct dt_wave_op *row = dt_table_find(rows_by_name(), name, length);
    for (length = DT_MIN(strlen(callee + 1), 128U); !row && length > 0; length--) {
        name[length] = '*';
        row = dt_table_find(rows_by_name(), name, length + 1);
    }
    return row;
}

const struct dt_wave_op *dt_wave_op_of(const struct dt_ir_op *op) {
    const struct dt_wave_op *row = dt_ir_op_read(op, "callee", row_of_callee);
    return row ? row : dt_table_find(rows_by_name(), op->name, strlen(op->name));
}
