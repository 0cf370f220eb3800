/* Pins the meaning of operations: small functions with no argument, and what each must give. */
#ifndef DT_TESTS_SUPPORT_INTERPRET_H
#define DT_TESTS_SUPPORT_INTERPRET_H

#include "tests/support/support.h"

#define TEST_INDICES                                                   \
    "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n" \
    "%c2 = arith.constant 2 : index\n%c3 = arith.constant 3 : index\n" \
    "%c4 = arith.constant 4 : index\n"

struct test_program_row {
    /* The lines of a function's body, in any form. The last is `return %a, %b : i8, f32`, which
     * also gives the function its type. Text before a line "BODY" goes outside the function. */
    const char *body;
    /* Each result, between "; ": "3", "poison", "unspecified", or the elements of a vector, tensor
     * or memref, as "[1, 2]". A float with slack has a `~` before it. Or how the run ends:
     * "undefined", "out of bounds", "open", "limit", or "unsupported: CAUSE". */
    const char *gives;
    bool is_program; /* run as what a compiler made, not as a source */
};

/* One mlir-opt of that release, such as "mlir-22", reads all the rows. */
void test_interpret(const char *target, const struct test_program_row *rows, size_t count);

#endif
