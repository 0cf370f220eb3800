#include "fuzz/campaign/backlog.h"

#include "core/json.h"

#include <stdlib.h>

struct dt_range dt_backlog_take(struct dt_backlog *backlog, uint64_t most, uint64_t end) {
    for (size_t i = 0; i < backlog->count; i++) {
        struct dt_range *range = &backlog->returned[i];
        if (range->first >= end) continue;
        const struct dt_range taken = {range->first,
                                       DT_MIN(DT_MIN(most, range->count), end - range->first)};
        *range = (struct dt_range){range->first + taken.count, range->count - taken.count};
        if (range->count == 0) *range = backlog->returned[--backlog->count];
        return taken;
    }
    const struct dt_range taken = {backlog->next,
                                   backlog->next < end ? DT_MIN(most, end - backlog->next) : 0};
    backlog->next += taken.count;
    return taken;
}

bool dt_backlog_is_done(const struct dt_backlog *backlog, uint64_t end) {
    for (size_t i = 0; i < backlog->count; i++)
        if (backlog->returned[i].first < end) return false;
    return backlog->next >= end;
}

void dt_backlog_return(struct dt_backlog *backlog, struct dt_range range) {
    if (range.count == 0) return;
    backlog->returned =
        dt_allocated(reallocarray(backlog->returned, backlog->count + 1, sizeof range));
    backlog->returned[backlog->count++] = range;
}

static void add_ranges(json_t *list, const struct dt_range *ranges, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (ranges[i].count > 0)
            json_array_append_new(
                list, json_pack("[II]", (json_int_t)ranges[i].first, (json_int_t)ranges[i].count));
}

char *dt_backlog_write(const struct dt_backlog *backlog, const struct dt_range *taken,
                       size_t count) {
    json_t *list = json_array();
    add_ranges(list, backlog->returned, backlog->count);
    add_ranges(list, taken, count);
    return dt_json_dump(json_pack("{sIso}", "next", (json_int_t)backlog->next, "ranges", list));
}

bool dt_backlog_read(const char *text, struct dt_backlog *backlog, struct dt_error *error) {
    if (text[0] == '\0') return true; /* the run ended before it tried anything */
    json_t *json = json_loads(text, 0, NULL), *list = NULL;
    json_int_t next = 0;
    bool ok = json_unpack(json, "{sIso}", "next", &next, "ranges", &list) == 0 && next >= 0;
    backlog->next = (uint64_t)next;
    for (size_t i = 0; ok && i < json_array_size(list); i++) {
        json_int_t first = 0, count = 0;
        ok = json_unpack(json_array_get(list, i), "[II]", &first, &count) == 0 && first >= 0 &&
             count >= 0;
        if (ok) dt_backlog_return(backlog, (struct dt_range){(uint64_t)first, (uint64_t)count});
    }
    json_decref(json);
    return ok || DT_FAIL(error, "the run's backlog is damaged");
}

void dt_backlog_free(struct dt_backlog *backlog) {
    free(backlog->returned);
}
