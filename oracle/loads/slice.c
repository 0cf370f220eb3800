/* Works out, before anything runs, which operations the source's loads depend on. The others are
 * cut out, which is sound only if none of them can write the tile. */
#include "oracle/loads/reading.h"

#include <string.h>

#define FROM_LDS (~(uint64_t)(DT_FROM_FIRST_ALLOCATION - 1))

struct entry {
    struct dt_ir_op *op;
    size_t parent; /* the kernel, which is entry 0, is its own */
    bool is_load, is_kept;
};

struct slice {
    struct dt_reading *reading;
    DT_LIST(struct entry) entries; /* in the order of the text */
    bool has_changed;
    unsigned allocations;
    struct dt_table globals; /* the facts of each one's first use */
};

static struct dt_value_facts *facts_of(const struct slice *slice, const struct dt_ir_value *value) {
    return &slice->reading->facts[value->id];
}

/* ---- Kinds of operation ---- */

static bool is_loop(const struct dt_ir_op *op) {
    return dt_ir_is(op, "scf.for") || dt_ir_is(op, "affine.for");
}

/* Whether each of its results comes from the same place of its terminators. */
static bool keeps_places(const struct dt_ir_op *op) {
    return is_loop(op) || dt_ir_is(op, "scf.if") || dt_ir_is(op, "affine.if");
}

static bool is_address(const struct dt_ir_type *type) {
    return type->scalar == DT_IR_POINTER || type->container >= DT_IR_MEMREF;
}

static bool only_reads(const struct dt_ir_op *op) {
    const bool has_such_name =
        strstr(op->name, "load") || strstr(op->name, "read") || dt_ir_is(op, "vector.gather");
    return has_such_name && op->results.count > 0 && op->operands.count > 0 &&
           is_address(op->operands.at[0]->type) && !dt_row_named(dt_kernel_wave_ops, op->name);
}

static bool touches_no_memory(const struct slice *slice, const struct dt_ir_op *op) {
    static const char *const starts[] = {"scf.",           "cf.",      "affine.for",
                                         "affine.yield",   "builtin.", "arith.",
                                         "memref.dealloc", "llvm.br",  "llvm.cond_br"};
    for (size_t i = 0; i < DT_COUNT(starts); i++)
        if (dt_starts_with(op->name, starts[i])) return true;
    if (dt_row_named(slice->reading->family->descriptors, op->name)) return true;
    return op->results.count > 0 && !strstr(op->name, "atomic") && !strstr(op->name, "xchg") &&
           (dt_meaning_named(op->name) || dt_row_named(dt_kernel_wave_ops, op->name));
}

/* ---- Where values start ---- */

/* Past the last bit, allocations share it. */
static uint64_t new_allocation(struct slice *slice) {
    const unsigned number = slice->allocations++;
    return (uint64_t)DT_FROM_FIRST_ALLOCATION << DT_MIN(number, 60U);
}

static void mark_arguments(struct slice *slice) {
    const struct dt_ir_block *entry = dt_ir_entry(slice->reading->kernel, 0);
    int64_t source = 0, copy = DT_NONE;
    dt_told(slice->reading, "difftest.copy", &copy, 1);
    dt_told(slice->reading, "difftest.source", &source, 1);
    for (size_t i = 0; i < entry->arguments.count; i++) {
        const struct dt_ir_type *type = entry->arguments.at[i].type;
        uint64_t *origins = &facts_of(slice, &entry->arguments.at[i])->origins;
        if (type->container == DT_IR_MEMREF && dt_is_in_lds(type))
            *origins = new_allocation(slice);
        else if ((int64_t)i == source)
            *origins = DT_FROM_SOURCE;
        else if ((int64_t)i == copy)
            *origins = DT_FROM_OTHER_TENSOR | DT_FROM_COPY;
        else if (is_address(type))
            *origins = DT_FROM_OTHER_TENSOR;
    }
}

static void mark_allocation(struct slice *slice, const struct dt_ir_op *op) {
    const char *name = dt_ir_is(op, "memref.get_global") ? dt_ir_attribute(op, "name") : NULL;
    if (op->results.count != 1 || !dt_is_in_lds(op->results.at[0].type) ||
        !(name || dt_starts_with(op->name, "memref.alloc")))
        return;
    struct dt_value_facts *facts = facts_of(slice, op->results.at);
    const struct dt_value_facts *first =
        name ? dt_table_find(&slice->globals, name, strlen(name)) : NULL;
    facts->origins = first ? first->origins : new_allocation(slice);
    if (name && !first) dt_table_put(&slice->globals, name, facts, op->module->arena);
}

static void list(struct slice *slice, struct dt_ir_op *op, size_t parent) {
    const size_t own = slice->entries.count;
    *DT_APPEND(op->module->arena, slice->entries.at, slice->entries.count) =
        (struct entry){op, parent, dt_row_named(slice->reading->family->loads, op->name)};
    mark_allocation(slice, op);
    for (size_t r = 0; r < op->regions.count; r++)
        for (size_t b = 0; b < op->regions.at[r].blocks.count; b++)
            for (struct dt_ir_op *in = op->regions.at[r].blocks.at[b].first; in; in = in->next)
                list(slice, in, own);
}

/* ---- How they flow: origins forward, and need backward ---- */

static void set(struct slice *slice, bool *flag) {
    slice->has_changed |= !*flag;
    *flag = true;
}

static void join(struct slice *slice, const struct dt_ir_value *from, const struct dt_ir_value *to,
                 uint64_t passed) {
    struct dt_value_facts *before = facts_of(slice, from), *after = facts_of(slice, to);
    slice->has_changed |= (before->origins & passed & ~after->origins) != 0;
    after->origins |= before->origins & passed;
    if (after->is_needed) set(slice, &before->is_needed);
}

/* The last `places` of the operands go to the last of the values; if that is 0, all go to all. */
static void join_all(struct slice *slice, const struct dt_ir_op *op, const struct dt_ir_value *to,
                     size_t count, size_t places, uint64_t passed) {
    dt_spend(slice->reading->thread, (int64_t)(1 + (places ? places : op->operands.count * count)));
    for (size_t i = 1; i <= DT_MIN(DT_MIN(op->operands.count, count), places); i++)
        join(slice, op->operands.at[op->operands.count - i], &to[count - i], passed);
    for (size_t i = 0; places == 0 && i < op->operands.count * count; i++)
        join(slice, op->operands.at[i / count], &to[i % count], passed);
}

/* From the operands of `op`, which is `owner` or one of its terminators. */
static void join_to_owner(struct slice *slice, const struct dt_ir_op *op,
                          const struct dt_ir_op *owner) {
    const size_t places = keeps_places(owner) ? owner->results.count : 0;
    if (keeps_places(owner) && (places == 0 || (op == owner && !is_loop(op)))) return;
    uint64_t passed = UINT64_MAX;
    if (only_reads(op) || dt_ir_is(op, "memref.dim")) passed = ~FROM_LDS;
    join_all(slice, op, owner->results.at, owner->results.count, places, passed);
    for (size_t r = 0; r < owner->regions.count; r++)
        for (size_t b = 0; b < owner->regions.at[r].blocks.count; b++) {
            const struct dt_ir_block *block = &owner->regions.at[r].blocks.at[b];
            join_all(slice, op, block->arguments.at, block->arguments.count, places, passed);
        }
}

static void flow(struct slice *slice, struct entry *entry) {
    const struct dt_ir_op *op = entry->op;
    struct entry *parent = &slice->entries.at[entry->parent];
    const bool returns = !op->next && entry->parent == 0 && op->successors.count == 0;
    if (returns) return;
    if (op->next || op->successors.count == 0) join_to_owner(slice, op, op->next ? op : parent->op);
    for (size_t i = 0; i < op->successors.count; i++) {
        const struct dt_ir_block *block = op->successors.at[i].block;
        join_all(slice, op, block->arguments.at, block->arguments.count, 0, UINT64_MAX);
    }
    for (size_t i = 0; i < op->results.count; i++)
        if (facts_of(slice, &op->results.at[i])->is_needed) set(slice, &entry->is_kept);
    if (!op->next && parent->is_kept) set(slice, &entry->is_kept);
    if (!entry->is_kept) return;
    set(slice, &parent->is_kept);
    const struct dt_ir_op *owner = op->next ? op : parent->op;
    const size_t carried =
        is_loop(op) || (!op->next && keeps_places(owner)) ? owner->results.count : 0;
    for (size_t i = 0; i < op->operands.count; i++) {
        struct dt_value_facts *facts = facts_of(slice, op->operands.at[i]);
        set(slice, i + carried < op->operands.count ? &facts->is_needed : &facts->is_carried);
    }
}

static void settle(struct slice *slice, bool goes_backward) {
    const size_t count = slice->entries.count;
    do {
        slice->has_changed = false;
        for (size_t i = 1; i < count; i++)
            flow(slice, &slice->entries.at[goes_backward ? count - i : i]);
    } while (slice->has_changed);
}

/* ---- Cutting ---- */

/* Whether it is such an access of the readers', and is given a value with one of these origins. */
static bool is_followed(const struct slice *slice, const struct dt_ir_op *op, enum dt_access access,
                        uint64_t origins) {
    const struct dt_wave_op *row = dt_row_named(dt_reader_wave_ops, op->name);
    if (!slice->reading->reads || !row || row->variant != (int32_t)access) return false;
    for (size_t i = 0; i < op->operands.count; i++)
        if (op->operands.at[i]->type->container == DT_IR_MEMREF)
            return facts_of(slice, op->operands.at[i])->origins & origins;
    return false;
}

static void keep_the_source_loads(struct slice *slice) {
    struct dt_reading *reading = slice->reading;
    bool has_any = false;
    for (struct entry *entry = slice->entries.at; entry < slice->entries.at + slice->entries.count;
         entry++) {
        const struct dt_ir_op *op = entry->op;
        entry->is_kept = is_followed(slice, op, DT_WRITES, DT_FROM_COPY);
        if (!entry->is_load || op->operands.count == 0 ||
            facts_of(slice, op->operands.at[0])->origins & DT_FROM_OTHER_TENSOR)
            continue;
        has_any = entry->is_kept = true;
        for (size_t i = 0; i < op->operands.count; i++)
            reading->destination |= facts_of(slice, op->operands.at[i])->origins & FROM_LDS;
    }
    if (!has_any) dt_give_up(reading, "no load reads the source argument");
    if (reading->destination & (reading->destination - 1))
        dt_give_up(reading, "loads into several allocations");
}

/* LDS of no known allocation may be any. */
static bool is_given_the_tile(const struct slice *slice, const struct dt_ir_op *op) {
    const uint64_t tile = slice->reading->destination;
    for (size_t i = 0; i < op->operands.count; i++) {
        const uint64_t origins = facts_of(slice, op->operands.at[i])->origins & FROM_LDS;
        if ((origins & tile) || (dt_is_in_lds(op->operands.at[i]->type) && (!origins || !tile)))
            return true;
    }
    return false;
}

/* Another tensor may be loaded into its own part of an allocation that the kernel says is shared.
 */
static void check(const struct slice *slice, const struct entry *entry) {
    const struct dt_ir_op *op = entry->op;
    bool is_sound = !dt_ir_attribute(op, "callee");
    if (entry->is_load)
        is_sound = entry->is_kept || !is_given_the_tile(slice, op) ||
                   dt_told_text(slice->reading, "difftest.lds_bytes");
    else if (only_reads(op))
        is_sound &=
            !entry->is_kept || is_followed(slice, op, DT_READS, slice->reading->destination);
    else if (is_given_the_tile(slice, op) && (op->next || entry->parent != 0))
        is_sound &= touches_no_memory(slice, op);
    if (!is_sound) dt_give_up(slice->reading, op->name);
}

/* Arithmetic wraps. */
static void drop_promises(struct dt_ir_op *op) {
    static const char *const names[] = {"overflowFlags", "noWrapFlags", "inbounds",
                                        "isExact",       "isDisjoint",  "nonNeg"};
    for (size_t i = 0; i < op->attributes.count; i++)
        for (size_t n = 0; n < DT_COUNT(names); n++)
            if (strcmp(op->attributes.at[i].name, names[n]) == 0) op->attributes.at[i].name = "-";
}

static void cut(const struct entry *entry) {
    struct dt_ir_op *op = entry->op;
    drop_promises(op);
    if (entry->is_kept) return;
    op->name = op->next ? DT_PASSED_OVER : "func.return";
    op->operands.count = 0;
}

void dt_slice_kernel(struct dt_reading *reading) {
    struct slice slice = {reading};
    const size_t values = reading->kernel->module->value_count;
    reading->facts = dt_run_memory(reading->thread, (int64_t)(values * sizeof *reading->facts));
    mark_arguments(&slice);
    list(&slice, (struct dt_ir_op *)reading->kernel, 0);
    settle(&slice, false);
    keep_the_source_loads(&slice);
    settle(&slice, true);
    for (size_t i = 1; i < slice.entries.count; i++)
        check(&slice, &slice.entries.at[i]);
    for (size_t i = 1; i < slice.entries.count; i++)
        cut(&slice.entries.at[i]);
}
