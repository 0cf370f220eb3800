/* Index arithmetic of the affine dialect. */
#include "lowering/mlir/kernel/operations/operation.h"

#include <string.h>

enum { LEAST, GREATEST };

bool dt_apply_map(const struct dt_ir_affine_map *map, const struct dt_value *operands, size_t count,
                  struct dt_ints *results) {
    if (count != map->dimension_count + map->symbol_count || count > DT_KERNEL_MAX_OPERANDS ||
        !dt_are_numbers(operands, count) || map->results.count == 0 ||
        map->results.count > DT_MAX_RANK)
        return false;
    int64_t numbers[DT_KERNEL_MAX_OPERANDS];
    for (size_t i = 0; i < count; i++)
        numbers[i] = operands[i].number;
    results->count = map->results.count;
    for (size_t i = 0; i < results->count; i++)
        if (!dt_ir_affine_evaluate(map->results.at[i], numbers, &results->at[i])) return false;
    return true;
}

struct read_map {
    struct dt_ir_affine_map map;
    size_t steps; /* to apply it once */
};

static const struct read_map *map_of(struct dt_step *step) {
    if (step->memo == NULL) {
        const char *text = dt_ir_attribute(step->op, "map");
        struct read_map *read = DT_NEW(&step->wave->scratch, struct read_map, 1);
        if (dt_ir_affine_map(text, &read->map, &step->wave->scratch))
            read->steps = strlen(text) / 32;
        else
            read->map = (struct dt_ir_affine_map){0};
        step->memo = read;
    }
    return step->memo;
}

static bool apply(struct dt_step *step) {
    const struct read_map *read = map_of(step);
    struct dt_ints results;
    if (!dt_wave_spend(step->wave, read->steps) ||
        !dt_apply_map(&read->map, step->in, step->op->operands.count, &results))
        return false;
    int64_t chosen = results.at[0];
    for (size_t i = 1; i < results.count; i++)
        if ((results.at[i] > chosen) == (step->row->variant == GREATEST)) chosen = results.at[i];
    step->out[0] = dt_number_value(chosen);
    return true;
}

/* The basis follows the first `skipped` operands. Its outermost entry may be left out. */
static bool read_basis(struct dt_step *step, size_t skipped, size_t rank, struct dt_ints *basis) {
    struct dt_operands operands = {step->in + skipped, step->in + step->op->operands.count};
    if (skipped > step->op->operands.count || !dt_are_numbers(step->in, skipped) ||
        !dt_mixed_list(dt_step_numbers(step, "static_basis"), &operands, basis))
        return false;
    for (size_t i = 0; i < basis->count; i++)
        if (basis->at[i] <= 0) return false;
    return basis->count == rank || basis->count + 1 == rank;
}

static bool delinearize(struct dt_step *step) {
    const size_t rank = step->op->results.count;
    struct dt_ints basis;
    if (!read_basis(step, 1, rank, &basis)) return false;
    int64_t rest = step->in[0].number;
    for (size_t k = rank - 1; k > 0; k--) {
        const int64_t size = basis.at[k + basis.count - rank];
        const bool borrows = rest % size < 0;
        step->out[k] = dt_number_value(rest % size + (borrows ? size : 0));
        rest = rest / size - borrows;
    }
    step->out[0] = dt_number_value(rest);
    return true;
}

static bool linearize(struct dt_step *step) {
    const struct dt_ir_numbers segments = dt_step_numbers(step, "operandSegmentSizes");
    const size_t rank = segments.count > 0 ? (size_t)segments.at[0] : 0;
    struct dt_ints basis;
    if (rank == 0 || !read_basis(step, rank, rank, &basis)) return false;
    int64_t sum = step->in[0].number;
    for (size_t k = 1; k < rank; k++)
        sum = dt_add_product(step->in[k].number, sum, basis.at[k + basis.count - rank]);
    step->out[0] = dt_number_value(sum);
    return true;
}

const struct dt_operation dt_affine_operations[] = {
    {" affine.apply affine.min ", apply, .variant = LEAST},
    {" affine.max ", apply, .variant = GREATEST},
    {" affine.delinearize_index ", delinearize, 1},
    {" affine.linearize_index ", linearize, 1},
    {NULL},
};
