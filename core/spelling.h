/* Names the known word that a user most likely meant. */
#ifndef DT_CORE_SPELLING_H
#define DT_CORE_SPELLING_H

#include "core/error.h"

/* Starts as {.typed = word}. */
struct dt_guess {
    const char *typed, *nearest;
    size_t distance;
};

void dt_guess_offer(struct dt_guess *guess, const char *known);

/* Sets `unknown NOUN "typed"; did you mean "nearest"?` */
void dt_guess_report(const struct dt_guess *guess, const char *noun, struct dt_error *error);
#define DT_FAIL_UNKNOWN(guess, noun, error) (dt_guess_report(guess, noun, error), false)

#endif
