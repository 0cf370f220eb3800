#include "oracle/interp/library.h"

#include <string.h>

enum { WORD_BYTES = 8 };

void dt_load_descriptor(struct dt_thread *thread, struct dt_value *value,
                        const struct dt_ir_type *type, const struct dt_element *unranked) {
    const int64_t rank = dt_steer(thread, unranked[0], 64);
    const uint64_t address = (uint64_t)dt_steer(thread, unranked[1], 64);
    DT_UNDEFINED_IF(rank < 0, thread, "a memref has a negative rank");
    if (rank > DT_MAX_RANK) dt_not_modelled(thread, "too high a rank");
    dt_define_row(thread, value, type, 3 + 2 * rank);
    for (size_t i = 0; i < value->count; i++)
        value->at[i] = dt_load(thread, address + i * WORD_BYTES, 64);
}

/* The size is the last operand, and every buffer is aligned. */
static void allocate(struct dt_thread *thread, const struct dt_ir_op *call) {
    const int64_t bytes = dt_index(thread, call, call->operands.count - 1);
    dt_set_element(thread, call->results.at,
                   dt_exact(dt_allocate(thread, bytes, DT_BUFFER_HEAP)->address, 64));
}

static void release(struct dt_thread *thread, const struct dt_ir_op *call) {
    const uint64_t address = (uint64_t)dt_index(thread, call, 0);
    if (address != 0) dt_deallocate(thread, address);
}

static void end_process(struct dt_thread *thread, const struct dt_ir_op *call) {
    (void)call;
    dt_stop(thread, DT_END_UNDEFINED, "it aborts");
}

static struct dt_memref memref_at(struct dt_thread *thread, uint64_t address) {
    static const struct dt_ir_type unranked = {"memref<*>", DT_IR_MEMREF, .is_unranked = true};
    const struct dt_element pair[] = {dt_load(thread, address, 64),
                                      dt_load(thread, address + WORD_BYTES, 64)};
    struct dt_value descriptor = {0};
    dt_load_descriptor(thread, &descriptor, &unranked, pair);
    return dt_memref_of(thread, &descriptor);
}

static uint64_t item_address(const struct dt_memref *memref, const struct dt_ints *index,
                             int64_t item_bytes) {
    uint64_t items = (uint64_t)memref->offset;
    for (size_t d = 0; d < index->count; d++)
        items += (uint64_t)index->at[d] * (uint64_t)memref->strides.at[d];
    return memref->aligned + items * (uint64_t)item_bytes;
}

static void copy_memref(struct dt_thread *thread, const struct dt_ir_op *call) {
    if (call->operands.at[0]->type->element.bits != 64)
        dt_not_modelled(thread, "a runtime whose index is not 64 bits");
    const int64_t item_bytes = dt_index(thread, call, 0);
    const struct dt_memref from = memref_at(thread, (uint64_t)dt_index(thread, call, 1));
    const struct dt_memref to = memref_at(thread, (uint64_t)dt_index(thread, call, 2));
    DT_UNDEFINED_IF(from.sizes.count != to.sizes.count, thread, "it copies between two ranks");
    for (struct dt_place at = dt_first_place(&from.sizes); !at.is_past; dt_next_place(&at)) {
        dt_spend(thread, 1);
        dt_copy_bytes(thread, item_address(&to, &at.index, item_bytes),
                      item_address(&from, &at.index, item_bytes), item_bytes);
    }
}

/* Types are spelt as in a meaning's row, with p for a pointer. A function of libm takes doubles,
 * or floats if its name has an `f` added, and is run as the row named. */
static const struct function {
    const char *name, *types, *row;
    void (*run)(struct dt_thread *thread, const struct dt_ir_op *call);
} functions[] = {
    {"malloc", "i>p", NULL, allocate},
    {"aligned_alloc", "ii>p", NULL, allocate},
    {"free", "p>", NULL, release},
    {"_mlir_memref_to_llvm_alloc", "i>p", NULL, allocate},
    {"_mlir_memref_to_llvm_aligned_alloc", "ii>p", NULL, allocate},
    {"_mlir_memref_to_llvm_free", "p>", NULL, release},
    {"memrefCopy", "ipp>", NULL, copy_memref},
    {"abort", ">", NULL, end_process},
#define SAME(name, types) \
    { #name, types, "math." #name }
    SAME(acos, "f>f"),
    SAME(acosh, "f>f"),
    SAME(asin, "f>f"),
    SAME(asinh, "f>f"),
    SAME(atan, "f>f"),
    SAME(atan2, "ff>f"),
    SAME(atanh, "f>f"),
    SAME(cbrt, "f>f"),
    SAME(ceil, "f>f"),
    SAME(copysign, "ff>f"),
    SAME(cos, "f>f"),
    SAME(cosh, "f>f"),
    SAME(erf, "f>f"),
    SAME(erfc, "f>f"),
    SAME(exp, "f>f"),
    SAME(exp2, "f>f"),
    SAME(expm1, "f>f"),
    SAME(floor, "f>f"),
    SAME(fma, "fff>f"),
    SAME(log, "f>f"),
    SAME(log10, "f>f"),
    SAME(log1p, "f>f"),
    SAME(log2, "f>f"),
    SAME(round, "f>f"),
    SAME(roundeven, "f>f"),
    SAME(rsqrt, "f>f"),
    SAME(sin, "f>f"),
    SAME(sinh, "f>f"),
    SAME(sqrt, "f>f"),
    SAME(tan, "f>f"),
    SAME(tanh, "f>f"),
    SAME(trunc, "f>f"),
    {"fabs", "f>f", "math.absf"},
    {"pow", "ff>f", "math.powf"},
    {"fmod", "ff>f", "arith.remf"},
    {"fmax", "ff>f", "arith.maxnumf"},
    {"fmin", "ff>f", "arith.minnumf"},
    {"cabs", "c>f", "complex.abs"},
    {"carg", "c>f", "complex.angle"},
    {"conj", "c>c", "complex.conj"},
    {"ccos", "c>c", "complex.cos"},
    {"clog", "c>c", "complex.log"},
    {"cpow", "cc>c", "complex.pow"},
    {"csin", "c>c", "complex.sin"},
    {"csqrt", "c>c", "complex.sqrt"},
    {"ctan", "c>c", "complex.tan"},
    {"ctanh", "c>c", "complex.tanh"},
};

static bool is_spelt(char letter, const struct dt_ir_type *type, unsigned float_bits) {
    if (type->container != DT_IR_SCALAR) return false;
    if (type->scalar == DT_IR_POINTER) return letter == 'p';
    if (!dt_type_is_float(type->element)) return letter == 'i' && type->scalar == DT_IR_NUMBER;
    return type->element.bits == float_bits &&
           letter == (type->scalar == DT_IR_COMPLEX ? 'c' : 'f');
}

static bool has_types(const struct dt_ir_op *call, const char *letters, unsigned float_bits) {
    for (size_t i = 0; i < call->operands.count; i++)
        if (!is_spelt(*letters++, call->operands.at[i]->type, float_bits)) return false;
    if (*letters++ != '>') return false;
    for (size_t i = 0; i < call->results.count; i++)
        if (!is_spelt(*letters++, call->results.at[i].type, float_bits)) return false;
    return *letters == '\0';
}

bool dt_call_library(struct dt_thread *thread, const struct dt_ir_op *call, const char *name) {
    for (const struct function *known = functions; known < functions + DT_COUNT(functions);
         known++) {
        if (name[0] != '@' || !dt_starts_with(name + 1, known->name)) continue;
        const char *rest = name + 1 + strlen(known->name);
        const bool is_single = known->row && strcmp(rest, "f") == 0;
        if ((*rest && !is_single) || !has_types(call, known->types, is_single ? 32 : 64)) continue;
        if (known->run)
            known->run(thread, call);
        else
            dt_run_elementwise(thread, call, dt_meaning_named(known->row));
        return true;
    }
    return false;
}
