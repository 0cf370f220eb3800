#include "oracle/judge/reads.h"

#include "oracle/judge/reach.h"
#include "oracle/reference/tensor.h"

enum { MAX_LDS_BYTES = 1 << 20 };

static const int64_t *sources_by_byte(struct dt_trial *trial, const struct dt_comparison *frame) {
    int64_t *sources = DT_NEW(trial->arena, int64_t, (size_t)(frame->end - frame->first));
    for (int64_t at = frame->first; at < frame->end; at++)
        sources[at - frame->first] = DT_SOURCE_UNTOUCHED;
    for (size_t i = 0; i < frame->actual.count; i++) {
        const struct dt_run *run = &frame->actual.at[i];
        for (int64_t at = DT_MAX(run->destination, frame->first);
             at < DT_MIN(run->destination + run->length, frame->end); at++)
            sources[at - frame->first] = dt_run_source(run, at);
    }
    return sources;
}

/* Of the element with this row-major number in the tile; false if it is outside the tensor. */
static bool find_offset(const struct dt_window *window, int64_t number, uint64_t *offset) {
    bool is_inside = true;
    for (size_t k = window->tile.count; k-- > 0; number /= window->tile.at[k])
        is_inside &= dt_step_along(window, k, number % window->tile.at[k], offset);
    return is_inside;
}

static const char *name_of(struct dt_trial *trial, const struct dt_comparison *comparison,
                           int64_t source) {
    const char *element = dt_is_address(source) ? comparison->name_source(trial, source) : NULL;
    if (element) return dt_arena_printf(trial->arena, "part of element %s", element);
    return source == DT_SOURCE_ZERO ? "zero" : "nothing of the tensor";
}

void dt_judge_reads(struct dt_trial *trial, const struct dt_comparison *comparison,
                    const struct dt_window *window, int64_t address, const int64_t *reads,
                    size_t count) {
    const int64_t lds_bytes = comparison->end - comparison->first;
    const int64_t element_bytes = comparison->element_length;
    if (lds_bytes > MAX_LDS_BYTES || dt_ints_product(&window->tile) == 0) {
        dt_too_large(trial);
        return;
    }
    const int64_t *sources = sources_by_byte(trial, comparison);
    for (size_t i = 0; i < count; i++) {
        uint64_t offset = 0;
        if (reads[i] == DT_NONE || !find_offset(window, (int64_t)i, &offset)) continue;
        const int64_t first = (int64_t)((uint64_t)address + offset * (uint64_t)element_bytes);
        for (int64_t n = 0, at = reads[i]; n < element_bytes; n++, at++) {
            const int64_t got = at >= 0 && at < lds_bytes ? sources[at] : DT_SOURCE_UNTOUCHED;
            if (got == (dt_wide)first + n) continue;
            dt_conclude(trial, DT_WRONG_VALUE, "reader",
                        "a reader that wants %s reads byte %" PRId64 " of the tile, which holds %s",
                        name_of(trial, comparison, first), at, name_of(trial, comparison, got));
            return;
        }
    }
    static const char no_layout[] = "readers that follow no one layout";
    dt_conclude(trial, DT_UNSUPPORTED, no_layout, no_layout);
}
