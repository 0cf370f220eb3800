/* Bodies for a test_program_row that apply one operation to constants. */
#ifndef DT_TESTS_SUPPORT_ROWS_H
#define DT_TESTS_SUPPORT_ROWS_H

#include "tests/support/interpret.h"

#define LET(name, value, type) "%" name " = arith.constant " value " : " type "\n"
#define GIVE(line, type) "%r = " line "\nreturn %r : " type
#define UNARY(op, a, type) LET("a", a, type) GIVE(op " %a : " type, type)
#define CAST(op, a, from, to) LET("a", a, from) GIVE(op " %a : " from " to " to, to)
/* `flags` goes between the operands and the type. */
#define FLAGGED(op, a, b, flags, type) \
    LET("a", a, type) LET("b", b, type) GIVE(op " %a, %b " flags " : " type, type)
#define BINARY(op, a, b, type) FLAGGED(op, a, b, "", type)

#define F32_NAN "0x7FC00000"
#define F32_INFINITY "0x7F800000"

#endif
