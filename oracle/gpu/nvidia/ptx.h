/* Inline PTX: its statements, and the registers that they run on. */
#ifndef DT_ORACLE_GPU_NVIDIA_PTX_H
#define DT_ORACLE_GPU_NVIDIA_PTX_H

#include "oracle/gpu/memory.h"

#define NVVM(name) "llvm.nvvm." name

/* `$k` is register k. Those that a text declares come after all of these. */
enum { DT_PTX_OPERAND_REGISTERS = 320, DT_PTX_REGISTERS = 352, DT_PTX_MAX_OPERANDS = 8 };

struct dt_ptx_term {
    int reg; /* -1 for a number */
    uint64_t number;
};

/* One term, several in braces, or an address in brackets. */
struct dt_ptx_operand {
    DT_LIST(struct dt_ptx_term) terms;
    int64_t offset;
};

struct dt_ptx_statement {
    const char *opcode; /* with a dot at the end: "ld.global.b32." */
    int predicate;      /* a register, or -1 */
    bool is_negated;
    size_t count;
    struct dt_ptx_operand operands[DT_PTX_MAX_OPERANDS];
};

struct dt_ptx_text {
    DT_LIST(struct dt_ptx_statement) statements;
    bool is_whole; /* else the last statement is one that could not be read */
};

/* A reader for dt_ir_op_read, of `asm_string` (ptx_read.c). */
const void *dt_ptx_read(const char *quoted, struct dt_ir_module *module);

/* One statement, as it runs in the wave's active lanes: those whose predicate holds. */
struct dt_ptx {
    struct dt_wave *wave;
    const struct dt_ptx_statement *statement;
    uint16_t homes[DT_PTX_REGISTERS]; /* an input that is tied to an output lives in that */
    uint64_t carries;                 /* a bit a lane */
};

void dt_ptx_run(struct dt_wave *wave);

_Noreturn void dt_ptx_not_modelled(const struct dt_ptx *ptx);
/* Whether the opcode has this part, which is written with a dot on each side. */
bool dt_ptx_has(const struct dt_ptx *ptx, const char *part);
const struct dt_ptx_operand *dt_ptx_operand(const struct dt_ptx *ptx, size_t place);
struct dt_element dt_ptx_get(const struct dt_ptx *ptx, size_t place, size_t term, unsigned lane);
void dt_ptx_set(const struct dt_ptx *ptx, size_t place, size_t term, unsigned lane,
                struct dt_element element);
/* Where an operand in brackets leads, aligned to `bytes`. */
uint64_t dt_ptx_address(const struct dt_ptx *ptx, size_t place, unsigned lane, bool is_shared,
                        int64_t bytes);

/* ---- Numbers (ptx_numbers.c) ---- */

static inline struct dt_element dt_ptx_cut(struct dt_element element, unsigned low,
                                           unsigned width) {
    element.bits = dt_wrapped(element.bits >> low, width);
    return element;
}

struct dt_ptx_type {
    struct dt_type type;
    bool is_signed;
    unsigned count; /* 2 for a pair, such as `f16x2` */
};

/* The opcode's last part, or one before it. */
struct dt_ptx_type dt_ptx_type_of(const struct dt_ptx *ptx, size_t from_end);

/* Runs the statement as a `scalar` row of the interpreter. */
void dt_ptx_apply(struct dt_ptx *ptx, const char *row);
void dt_ptx_compute(struct dt_ptx *ptx);
void dt_ptx_combine_words(struct dt_ptx *ptx);
void dt_ptx_set_if_nan(struct dt_ptx *ptx);
void dt_ptx_convert(struct dt_ptx *ptx);
void dt_ptx_round_to_tf32(struct dt_ptx *ptx);
void dt_ptx_pick_bytes(struct dt_ptx *ptx);
uint32_t dt_nvidia_picked_bytes(uint32_t low, uint32_t high, uint32_t choices);

/* ---- Matrices (matrix.c) ---- */

void dt_ptx_multiply(struct dt_ptx *ptx);
void dt_ptx_multiply_in_group(struct dt_ptx *ptx);
void dt_ptx_move_matrices(struct dt_ptx *ptx);
/* The same as an intrinsic. */
void dt_nvidia_move_matrices(struct dt_wave *wave);

#endif
