/* Most changes to bytes only break the syntax. Two times in three this changes a number instead,
 * which gets past the parser to the arithmetic behind it. */
#include "fuzz/choices.h"
#include "fuzz/libfuzzer/hooks.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static int64_t draw_number(struct dt_choices *choices) {
    static const int64_t limits[] = {8, 300, UINT32_MAX, DT_MAX_NUMBER, INT64_MAX};
    const int64_t limit = DT_PICK(choices, limits);
    const int64_t number = dt_chance(choices, 1, 4) ? limit : dt_edge(choices, limit);
    return dt_chance(choices, 1, 6) ? ~number : number;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t capacity, unsigned seed) {
    struct dt_choices choices = dt_choices_seeded(seed, 0);
    size_t start = dt_draw(&choices, count + 1);
    while (start < count && !isdigit(bytes[start]))
        start++;
    if (start == count || dt_chance(&choices, 1, 3))
        return LLVMFuzzerMutate(bytes, count, capacity);
    size_t end = start;
    while (start > 0 && (isdigit(bytes[start - 1]) || bytes[start - 1] == '-'))
        start--;
    while (end < count && isdigit(bytes[end]))
        end++;
    char text[sizeof "-9223372036854775808"];
    const size_t length = (size_t)snprintf(text, sizeof text, "%" PRId64, draw_number(&choices));
    if (start + length + count - end > capacity) return LLVMFuzzerMutate(bytes, count, capacity);
    memmove(bytes + start + length, bytes + end, count - end);
    memcpy(bytes + start, text, length);
    return start + length + count - end;
}
