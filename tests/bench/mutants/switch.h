/* Put before each mutated file. A program holds all the mutants of a sample, and $DT_MUTANT turns
 * one on. If $DT_MUTANTS_REACHED names a file, its byte n is set once mutant n would take effect.
 */
#ifndef DT_TESTS_BENCH_MUTANTS_SWITCH_H
#define DT_TESTS_BENCH_MUTANTS_SWITCH_H

#include <stdbool.h>
#include <stdint.h>

enum { NO_MUTANT = -1 };

extern int32_t mutant_chosen;
extern uint8_t *mutants_reached;

static inline bool mutant_is_on(int32_t number) {
    if (mutants_reached) mutants_reached[number] = 1;
    return number == mutant_chosen;
}

static inline bool mutant_forces(int32_t number, bool forced, bool condition) {
    return condition != forced && mutant_is_on(number) ? forced : condition;
}

/* Does not compile unless the two have one type. */
#define MUTANT_EXCHANGES(number, own, other) \
    _Generic((own), __typeof__((void)0, (other)) : mutant_is_on(number))

#endif
