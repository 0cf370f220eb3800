#include "oracle/judge/kernel/roles.h"

#include <string.h>

enum { MAX_ROUNDS = 8, MAX_EXTENTS = 64, LOOP_BOUNDS = 3 };

/* The arguments that a value is made from. */
struct dt_sources {
    uint64_t scalars, pointers, contents;
};

static void merge(struct dt_sources *to, struct dt_sources from) {
    to->scalars |= from.scalars;
    to->pointers |= from.pointers;
    to->contents |= from.contents;
}

static struct dt_sources of_operands(const struct dt_kernel_roles *roles, const struct dt_ir_op *op,
                                     size_t first, size_t end) {
    struct dt_sources all = {0};
    for (size_t i = first; i < DT_MIN(end, op->operands.count); i++)
        merge(&all, roles->sources[op->operands.at[i]->id]);
    return all;
}

static bool has_part(const struct dt_ir_op *op, const char *part) {
    return strstr(op->name, part) != NULL;
}

static bool is_access(const struct dt_ir_op *op) {
    return has_part(op, "load") || has_part(op, "store") || has_part(op, "atomic") ||
           has_part(op, "copy") || has_part(op, "descriptor_");
}

/* ---- Where values come from ---- */

static void flow_into(struct dt_kernel_roles *roles, const struct dt_ir_op *op, size_t first,
                      const struct dt_ir_value *to, size_t count) {
    for (size_t i = 0; i < count; i++)
        merge(&roles->sources[to[i].id], of_operands(roles, op, first + i, first + i + 1));
}

static void flow_into_regions(struct dt_kernel_roles *roles, const struct dt_ir_op *op) {
    const struct dt_ir_block *body = dt_ir_entry(op, 0);
    if (dt_ir_is(op, "scf.for") && body && body->arguments.count > 0) {
        merge(&roles->sources[body->arguments.at[0].id], of_operands(roles, op, 0, 1));
        flow_into(roles, op, LOOP_BOUNDS, body->arguments.at + 1, body->arguments.count - 1);
        if (body->last)
            flow_into(roles, body->last, 0, body->arguments.at + 1, body->arguments.count - 1);
        return;
    }
    for (size_t r = 0; r < op->regions.count; r++)
        if ((body = dt_ir_entry(op, r)))
            flow_into(roles, op, 0, body->arguments.at, body->arguments.count);
}

static void flow_through(struct dt_kernel_roles *roles, const struct dt_ir_op *op) {
    struct dt_sources from = of_operands(roles, op, 0, SIZE_MAX);
    if (is_access(op) && from.pointers != 0) from = (struct dt_sources){.contents = from.pointers};
    for (size_t i = 0; i < op->results.count && !dt_starts_with(op->name, "scf."); i++)
        merge(&roles->sources[op->results.at[i].id], from);
    flow_into_regions(roles, op);
    const struct dt_ir_op *parent = dt_ir_parent(op);
    if (parent && !op->next && dt_starts_with(op->name, "scf."))
        flow_into(roles, op, dt_ir_is(op, "scf.condition"), parent->results.at,
                  parent->results.count);
    const char *callee = dt_ir_attribute(op, "callee");
    const struct dt_ir_op *function = callee ? dt_ir_lookup(op, callee) : NULL;
    const struct dt_ir_block *entry = function ? dt_ir_entry(function, 0) : NULL;
    if (entry) flow_into(roles, op, 0, entry->arguments.at, entry->arguments.count);
}

uint64_t dt_arguments_behind(const struct dt_kernel_roles *roles, const struct dt_ir_op *op) {
    const struct dt_sources from = of_operands(roles, op, 0, SIZE_MAX);
    return from.scalars | from.contents;
}

/* ---- What they are used for ---- */

static void add_extent(struct dt_ir_numbers *list, int64_t number) {
    for (size_t i = 0; i < list->count; i++)
        if (list->at[i] == number) return;
    if (list->count < MAX_EXTENTS) list->at[list->count++] = number;
}

static void note_shapes(struct dt_kernel_roles *roles, const struct dt_ir_op *op) {
    if (dt_ir_is(op, "tt.get_program_id") || dt_ir_is(op, "tt.get_num_programs"))
        roles->uses_axis[(size_t)dt_ir_op_int(op, "axis", 0) % DT_COUNT(roles->uses_axis)] = true;
    if (op->results.count == 0) return;
    const struct dt_ir_type *type = op->results.at[0].type;
    for (size_t d = 0; d < type->shape.count; d++)
        if (type->shape.at[d] > 1 && type->shape.at[d] <= DT_MAX_ELEMENTS)
            add_extent(&roles->extents, type->shape.at[d]);
}

static bool is_assumed(const struct dt_ir_op *op) {
    return op->next && dt_ir_is(op->next, "llvm.intr.assume");
}

struct uses {
    uint64_t factors, bounds, offsets;
};

static void note_uses(struct dt_kernel_roles *roles, const struct dt_ir_op *op, size_t arguments,
                      struct uses *uses) {
    const struct dt_sources all = of_operands(roles, op, 0, SIZE_MAX);
    const bool is_block = has_part(op, "tt.make_tensor_");
    const size_t rank = is_block ? (op->operands.count - 1) / (has_part(op, "_ptr") ? 3 : 2) : 0;
    if (dt_ir_is(op, "arith.muli")) uses->factors |= all.scalars;
    uses->factors |= of_operands(roles, op, 1 + rank, 1 + 2 * rank).scalars;
    uses->bounds |= of_operands(roles, op, 1, 1 + rank).scalars;
    if ((dt_ir_is(op, "arith.cmpi") && !is_assumed(op)) || has_part(op, "arith.div") ||
        has_part(op, "arith.rem"))
        uses->bounds |= all.scalars;
    if (dt_ir_is(op, "scf.for")) {
        uses->bounds |= of_operands(roles, op, 0, LOOP_BOUNDS).scalars;
        roles->indices |= of_operands(roles, op, 0, LOOP_BOUNDS).contents;
    }
    if (dt_ir_is(op, "tt.histogram")) roles->indices |= of_operands(roles, op, 0, 1).contents;
    if (has_part(op, "gather")) roles->indices |= of_operands(roles, op, 1, 2).contents;
    if (!dt_ir_is(op, "tt.addptr") && !is_block && !has_part(op, ".buffer_load")) return;
    roles->indices |= all.contents;
    uses->offsets |= all.scalars;
    for (size_t i = 0; i < arguments; i++)
        if (all.scalars & dt_argument_bit(i)) roles->served[i] |= all.pointers;
}

struct dt_kernel_roles dt_kernel_roles_of(const struct dt_ir_op *kernel, struct dt_arena *arena) {
    const struct dt_ir_module *module = kernel->module;
    const struct dt_ir_block *entry = dt_ir_entry(kernel, 0);
    struct dt_kernel_roles roles = {.served = DT_NEW(arena, uint64_t, entry->arguments.count + 1),
                                    .extents.at = DT_NEW(arena, int64_t, MAX_EXTENTS),
                                    .sources =
                                        DT_NEW(arena, struct dt_sources, module->value_count + 1)};
    for (size_t i = 0; i < entry->arguments.count; i++) {
        struct dt_sources *own = &roles.sources[entry->arguments.at[i].id];
        *(entry->arguments.at[i].type->pointee ? &own->pointers : &own->scalars) =
            dt_argument_bit(i);
    }
    for (size_t round = 0; round < MAX_ROUNDS; round++)
        for (const struct dt_ir_op *op = module->first; op; op = dt_ir_walk(op, NULL))
            flow_through(&roles, op);
    struct uses uses = {0};
    for (const struct dt_ir_op *op = module->first; op; op = dt_ir_walk(op, NULL)) {
        note_shapes(&roles, op);
        note_uses(&roles, op, entry->arguments.count, &uses);
    }
    roles.strides = uses.factors & uses.offsets & ~uses.bounds;
    if (roles.extents.count == 0) add_extent(&roles.extents, 4);
    dt_gather_landmarks(&roles.landmarks, kernel);
    return roles;
}
