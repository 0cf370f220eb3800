/* function: any MLIR function as it is written, and the passes to put its module through. */
#ifndef DT_CORE_FAMILIES_FUNCTION_H
#define DT_CORE_FAMILIES_FUNCTION_H

#include "core/arguments.h"
#include "core/family.h"

#define DT_FUNCTION_USUAL_PASSES "canonicalize"
#define DT_FUNCTION_NO_PASSES "builtin.module()"

/* What is known of argument N only at run time may be in the function's attribute of this name and
 * N: the value of an integer, the shape of a tensor or memref that has a `?`, or else its elements.
 */
#define DT_RUN_TIME_ATTRIBUTE "difftest.arg"

/* For a scope's `lacks`: the operations and the syntax that came with these releases of MLIR. */
enum { DT_FUNCTION_HAS_19 = 1 << 0, DT_FUNCTION_HAS_22 = 1 << 1 };

struct dt_function_case {
    struct dt_case head;
    const char *ir;    /* the functions of one file share theirs, and so are compiled once */
    const char *entry; /* NULL for the first public function; "a::f" for one in module @a */
    char passes[DT_MAX_PIPELINE_BYTES];
    struct dt_arguments arguments;
    /* Not part of its JSON. */
    size_t lines_before;          /* of its file, before `ir` */
    size_t place;                 /* among the functions of `ir`, from 1; 0 to go by `entry` */
    struct dt_ir_module *generic; /* what the target's tool reads `ir` as, if that is known */
};

/* Both texts are in generic form by the time that they are judged. */
struct dt_function_program {
    const char *mlir;         /* the module that came out */
    const char *source;       /* the case's */
    const char *unregistered; /* the names of its operations that the tool does not know: "a,b" */
    int64_t release;          /* of the MLIR that printed them, which numbers some enums; or 0 */
    struct dt_ir_module *before, *after; /* the two texts, where they have been read already */
};

#endif
