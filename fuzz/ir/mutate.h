/* Changes a function or a kernel a little, so that it still reaches the rewrites that it was
 * written for. Most results are valid; the tool that reads the text decides. */
#ifndef DT_FUZZ_IR_MUTATE_H
#define DT_FUZZ_IR_MUTATE_H

#include "fuzz/choices.h"
#include "ir/ir.h"

/* Edits the module's functions, and the sizes in its transform scripts. Print it afterwards. */
void dt_mutate(struct dt_ir_module *module, struct dt_choices *choices);

#endif
