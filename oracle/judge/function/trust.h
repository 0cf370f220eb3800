/* Transforms that are right only where their caller has seen to it. The author of a test has; a
 * mutation has not, so what it breaks there is no bug. */
#ifndef DT_ORACLE_JUDGE_FUNCTION_TRUST_H
#define DT_ORACLE_JUDGE_FUNCTION_TRUST_H

#include "ir/ir.h"

bool dt_trusts_its_caller(const char *pipeline, const struct dt_ir_op *function);

#endif
