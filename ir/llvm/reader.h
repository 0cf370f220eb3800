/* What the files of the LLVM IR reader share. A failure jumps straight out of all of them. */
#ifndef DT_IR_LLVM_READER_H
#define DT_IR_LLVM_READER_H

#include "ir/llvm/llvm.h"
#include "ir/scan.h"

#include <setjmp.h>

struct dt_llvm_reader {
    const char *text, *at;
    size_t line; /* of the statement that is being read */
    size_t depth;
    struct dt_arena *arena;
    struct dt_ir_module *module;
    struct dt_table types;       /* by their text in LLVM IR */
    struct dt_table definitions; /* the text after `%name = type` and `!7 =` */
    struct dt_ir_op **link;      /* where the next operation goes */
    /* Of the function that is being read. Plain numbers are made once, at its start. */
    struct dt_table locals, numbers;
    struct dt_ir_op **numbers_link;
    const char *expected;
    jmp_buf exit;
};

/* ---- Words and types (words.c). None passes the end of a line. ---- */

_Noreturn void dt_llvm_fail(struct dt_llvm_reader *reader, const char *expected);
char dt_llvm_peek(struct dt_llvm_reader *reader);
/* A token that ends in a letter must be a whole word. */
bool dt_llvm_take(struct dt_llvm_reader *reader, const char *token);
void dt_llvm_expect(struct dt_llvm_reader *reader, const char *token);
/* The place of the next word among those of `words`, which have a space after each; or -1. */
int dt_llvm_take_one_of(struct dt_llvm_reader *reader, const char *words);
/* A bare word, or one in quotes, which it keeps. */
const char *dt_llvm_word(struct dt_llvm_reader *reader);
int64_t dt_llvm_number(struct dt_llvm_reader *reader);
/* Passes over space, comments and the ends of lines. */
void dt_llvm_next_statement(struct dt_llvm_reader *reader);
/* Guards a recursion; the caller lowers `depth` again. */
void dt_llvm_descend(struct dt_llvm_reader *reader);

/* Never NULL; `void` is an opaque type of that text. */
const struct dt_ir_type *dt_llvm_type(struct dt_llvm_reader *reader);
const struct dt_ir_type *dt_llvm_type_named(struct dt_llvm_reader *reader, const char *mlir);
bool dt_llvm_is_void(const struct dt_ir_type *type);
/* i1, or a vector of as many. */
const struct dt_ir_type *dt_llvm_truth_type(struct dt_llvm_reader *reader,
                                            const struct dt_ir_type *like);

/* What attributes and metadata promise of a value. */
struct dt_llvm_promises {
    const char *range; /* the text after `range(` or `!{` */
    bool is_defined;
    bool is_kernel;
    const char *fast_math; /* as the attribute's text; NULL for none */
};

/* Reads all the words up to a type or a value. */
struct dt_llvm_promises dt_llvm_attributes(struct dt_llvm_reader *reader);

/* ---- Operations and values (values.c) ---- */

/* `result` may be NULL or void. */
struct dt_ir_op *dt_llvm_emit(struct dt_llvm_reader *reader, const char *name,
                              const struct dt_ir_type *result, size_t count,
                              const struct dt_ir_value *const *operands);
void dt_llvm_add_operand(struct dt_llvm_reader *reader, struct dt_ir_op *op,
                         const struct dt_ir_value *operand);
void dt_llvm_add_attribute(struct dt_llvm_reader *reader, struct dt_ir_op *op, const char *name,
                           const char *text);
void dt_llvm_add_number(struct dt_llvm_reader *reader, struct dt_ir_op *op, const char *name,
                        int64_t number);

const struct dt_ir_value *dt_llvm_value(struct dt_llvm_reader *reader,
                                        const struct dt_ir_type *type);
/* A type, attributes and a value. */
const struct dt_ir_value *dt_llvm_operand(struct dt_llvm_reader *reader);

/* A constant that is all plain numbers, as the text of an attribute; else NULL, and nothing is
 * read.
 */
const char *dt_llvm_numbers(struct dt_llvm_reader *reader, const struct dt_ir_type *type);

/* The value as its promises leave it: poison outside its range, and checked if it is `noundef`. */
const struct dt_ir_value *dt_llvm_promised(struct dt_llvm_reader *reader,
                                           const struct dt_ir_value *value,
                                           const struct dt_llvm_promises *promises);

/* Puts the definition in the place of each use that came before it. */
void dt_llvm_resolve(struct dt_llvm_reader *reader, struct dt_ir_op *op);

/* ---- Instructions (instructions.c) ---- */

/* Any but a phi, to the end of its line. NULL if it gives no value. */
const struct dt_ir_value *dt_llvm_instruction(struct dt_llvm_reader *reader);

/* A constant expression, such as `ptrtoint (ptr @a to i32)`; NULL if none is next. */
const struct dt_ir_value *dt_llvm_expression(struct dt_llvm_reader *reader);

/* From after the word `call` (calls.c). */
const struct dt_ir_value *dt_llvm_call(struct dt_llvm_reader *reader);

#endif
