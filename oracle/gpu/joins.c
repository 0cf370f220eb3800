/* Post-dominators, by the iteration of Cooper, Harvey and Kennedy. A block that ends the run, as
 * `unreachable` does, is no way out: lanes that may yet fail an assertion still meet again. */
#include "oracle/gpu/wave.h"

#include <string.h>

/* Of one region. Its blocks go by their places, and the way out is one more. */
struct dt_joins {
    const struct dt_ir_block *blocks;
    size_t count;
    size_t *rank; /* from 1 at the way out, in an order of search from there; 0 if never found */
    size_t *join;
    struct dt_joins *next;
};

static bool leaves(const struct dt_ir_block *block) {
    return block->last && block->last->successors.count == 0 &&
           !strstr(block->last->name, "unreachable");
}

static size_t common_join(const struct dt_joins *joins, size_t a, size_t b) {
    while (a != b)
        if (joins->rank[a] > joins->rank[b])
            a = joins->join[a];
        else
            b = joins->join[b];
    return a;
}

/* SIZE_MAX if no successor is known to lead out. */
static size_t join_of_successors(const struct dt_joins *joins, size_t place) {
    const struct dt_ir_op *last = joins->blocks[place].last;
    size_t join = leaves(&joins->blocks[place]) ? joins->count : SIZE_MAX;
    for (size_t i = 0; last && i < last->successors.count; i++) {
        const size_t successor = (size_t)(last->successors.at[i].block - joins->blocks);
        if (joins->rank[successor] != 0)
            join = join == SIZE_MAX ? successor : common_join(joins, join, successor);
    }
    return join;
}

static struct dt_joins *find_joins(struct dt_thread *thread, const struct dt_ir_region *region) {
    const size_t count = region->blocks.count;
    struct dt_joins *joins = dt_run_memory(thread, sizeof *joins);
    *joins = (struct dt_joins){region->blocks.at, count};
    joins->rank = dt_run_memory(thread, (int64_t)((count + 1) * sizeof *joins->rank));
    joins->join = dt_run_memory(thread, (int64_t)((count + 1) * sizeof *joins->join));
    size_t found = joins->rank[count] = 1;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        dt_spend(thread, (int64_t)count);
        for (size_t place = count; place-- > 0;) {
            const size_t join = join_of_successors(joins, place);
            if (join == SIZE_MAX || (joins->rank[place] != 0 && joins->join[place] == join))
                continue;
            if (joins->rank[place] == 0) joins->rank[place] = ++found;
            joins->join[place] = join;
            has_changed = true;
        }
    }
    return joins;
}

const struct dt_ir_block *dt_join_of(struct dt_wave *wave, const struct dt_ir_block *block) {
    const struct dt_ir_region *region = &block->owner->regions.at[block->region];
    struct dt_joins *joins = wave->gpu->joins;
    while (joins && joins->blocks != region->blocks.at)
        joins = joins->next;
    if (!joins) {
        joins = find_joins(wave->thread, region);
        joins->next = wave->gpu->joins;
        wave->gpu->joins = joins;
    }
    const size_t place = (size_t)(block - joins->blocks);
    return joins->rank[place] != 0 && joins->join[place] != joins->count
               ? &joins->blocks[joins->join[place]]
               : NULL;
}
