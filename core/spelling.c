#include "core/spelling.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 48 };

/* The edit distance between the words' starts, letter case aside. */
static size_t distance(const char *a, const char *b) {
    const size_t a_length = strnlen(a, LONGEST_WORD), b_length = strnlen(b, LONGEST_WORD);
    size_t row[LONGEST_WORD + 1];
    for (size_t j = 0; j <= b_length; j++)
        row[j] = j;
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_length; j++) {
            const bool differs = tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]);
            const size_t replaced = diagonal + differs, moved = DT_MIN(row[j], row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = DT_MIN(replaced, moved);
        }
    }
    return row[b_length];
}

void dt_guess_offer(struct dt_guess *guess, const char *known) {
    const size_t apart = distance(guess->typed, known);
    if (guess->nearest != NULL && apart >= guess->distance) return;
    guess->nearest = known;
    guess->distance = apart;
}

void dt_guess_report(const struct dt_guess *guess, const char *noun, struct dt_error *error) {
    dt_error_set(error, "unknown %s \"%.64s\"", noun, guess->typed);
    if (guess->nearest != NULL)
        dt_error_set(error, "%s; did you mean \"%s\"?", error->text, guess->nearest);
}
