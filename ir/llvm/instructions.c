/* A function for each form of instruction. Each starts after the instruction's name. */
#include "ir/llvm/reader.h"

#include <stdio.h>

/* The operation is put in its block last, after those that make its constants. */
struct instruction {
    struct dt_llvm_reader *reader;
    struct dt_ir_op op;
    const struct dt_ir_type *result;
    bool is_expression; /* a constant, whose operands are in brackets */
};

static const char orderings[] = "not_atomic unordered monotonic consume acquire release acq_rel "
                                "seq_cst ";

static void set(struct instruction *made, const char *name, const char *text) {
    dt_llvm_add_attribute(made->reader, &made->op, name, text);
}

static void set_choice(struct instruction *made, const char *name, const char *words) {
    const int place = dt_llvm_take_one_of(made->reader, words);
    if (place < 0) dt_llvm_fail(made->reader, name);
    dt_llvm_add_number(made->reader, &made->op, name, place);
}

static const struct dt_ir_type *add_operand(struct instruction *made) {
    if (made->op.operands.count > 0) dt_llvm_expect(made->reader, ",");
    const struct dt_ir_value *operand = dt_llvm_operand(made->reader);
    dt_llvm_add_operand(made->reader, &made->op, operand);
    return operand->type;
}

/* Whether a comma and another operand follow, and not metadata or an alignment. */
static bool has_more(struct dt_llvm_reader *reader) {
    const char *start = reader->at;
    const bool more = dt_llvm_take(reader, ",") && dt_llvm_peek(reader) != '!' &&
                      dt_llvm_take_one_of(reader, "align addrspace ") < 0;
    reader->at = start;
    return more;
}

static void read_flags(struct instruction *made) {
    static const char *const units[] = {NULL, NULL, "isExact", "isDisjoint", "nonNeg", "samesign"};
    int overflow = 0, flag;
    while ((flag = dt_llvm_take_one_of(made->reader, "nsw nuw exact disjoint nneg samesign ")) >= 0)
        if (units[flag])
            set(made, units[flag], "unit");
        else
            overflow |= 1 << flag;
    if (overflow)
        set(made, "overflowFlags", (const char *[]){"1 : i32", "2 : i32", "3 : i32"}[overflow - 1]);
}

static void read_fast_math(struct instruction *made) {
    set(made, "fastmathFlags", dt_llvm_attributes(made->reader).fast_math);
}

static void open_operands(struct instruction *made) {
    read_flags(made);
    read_fast_math(made);
    if (made->is_expression) dt_llvm_expect(made->reader, "(");
}

static const struct dt_ir_type *add_pair(struct instruction *made) {
    const struct dt_ir_type *type = dt_llvm_type(made->reader);
    dt_llvm_add_operand(made->reader, &made->op, dt_llvm_value(made->reader, type));
    dt_llvm_expect(made->reader, ",");
    if (made->is_expression) dt_llvm_type(made->reader);
    dt_llvm_add_operand(made->reader, &made->op, dt_llvm_value(made->reader, type));
    return type;
}

static void read_unary(struct instruction *made) {
    open_operands(made);
    made->result = add_operand(made);
}

static void read_binary(struct instruction *made) {
    open_operands(made);
    made->result = add_pair(made);
}

static void read_cast(struct instruction *made) {
    read_unary(made);
    dt_llvm_expect(made->reader, "to");
    made->result = dt_llvm_type(made->reader);
}

static void read_icmp(struct instruction *made) {
    read_flags(made);
    set_choice(made, "predicate", "eq ne slt sle sgt sge ult ule ugt uge ");
    made->result = dt_llvm_truth_type(made->reader, add_pair(made));
}

static void read_fcmp(struct instruction *made) {
    static const char *const flags[] = {"nnan",     "ninf", "nsz",     "arcp",
                                        "contract", "afn",  "reassoc", "fast"};
    const char *all = NULL;
    for (int flag; (flag = dt_llvm_take_one_of(
                        made->reader, "nnan ninf nsz arcp contract afn reassoc fast ")) >= 0;)
        all = all ? dt_arena_printf(made->reader->arena, "%s, %s", all, flags[flag]) : flags[flag];
    if (all)
        set(made, "fastmathFlags", dt_arena_printf(made->reader->arena, "#llvm.fastmath<%s>", all));
    set_choice(made, "predicate",
               "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true ");
    made->result = dt_llvm_truth_type(made->reader, add_pair(made));
}

static void read_select(struct instruction *made) {
    read_unary(made);
    add_operand(made);
    made->result = add_operand(made);
}

static void read_extractelement(struct instruction *made) {
    const struct dt_ir_type *vector = add_operand(made);
    made->result = dt_llvm_type_named(made->reader, vector->item->text);
    add_operand(made);
}

static void read_insertelement(struct instruction *made) {
    made->result = add_operand(made);
    add_operand(made);
    add_operand(made);
}

static void read_shufflevector(struct instruction *made) {
    enum { MAX_LANES = 1024 };
    struct dt_llvm_reader *reader = made->reader;
    const struct dt_ir_type *from = add_operand(made);
    add_operand(made);
    dt_llvm_expect(reader, ",");
    const struct dt_ir_type *type = dt_llvm_type(reader);
    const int64_t count = type->container == DT_IR_VECTOR ? type->shape.at[0] : 0;
    if (count < 1 || count > MAX_LANES) dt_llvm_fail(reader, "a mask of 1 to 1024 lanes");
    const bool is_list = dt_llvm_take(reader, "<"), is_splat = dt_llvm_take(reader, "splat (");
    char *mask = dt_arena_take(reader->arena, 16 + 13 * (size_t)count);
    char *end = stpcpy(mask, "array<i32:");
    int32_t lane = 0;
    for (int64_t i = 0; i < count; i++) {
        if (is_list && i > 0) dt_llvm_expect(reader, ",");
        if (is_list || (is_splat && i == 0)) dt_llvm_type(reader);
        if (is_list || i == 0) {
            const int word = dt_llvm_take_one_of(reader, "zeroinitializer poison undef ");
            lane = word < 0 ? (int32_t)dt_llvm_number(reader) : -(word > 0);
        }
        end += sprintf(end, " %" PRId32 "%c", lane, i + 1 < count ? ',' : '>');
    }
    set(made, "mask", mask);
    made->result = dt_llvm_type_named(
        reader, dt_arena_printf(reader->arena, "vector<%" PRId64 "x%s>", count, from->item->text));
}

/* Returns the type of the member. */
static const struct dt_ir_type *read_position(struct instruction *made,
                                              const struct dt_ir_type *type) {
    struct dt_llvm_reader *reader = made->reader;
    const char *position = "array<i64";
    for (size_t depth = 0; has_more(reader); depth++) {
        dt_llvm_expect(reader, ",");
        const int64_t place = dt_llvm_number(reader);
        if (depth == DT_MAX_NESTING ||
            (type->container == DT_IR_STRUCT && (uint64_t)place >= type->fields.count))
            dt_llvm_fail(reader, "a member of the struct");
        type = type->container == DT_IR_STRUCT ? type->fields.at[place] : type->item;
        position =
            dt_arena_printf(reader->arena, "%s%c %" PRId64, position, depth ? ',' : ':', place);
    }
    set(made, "position", dt_arena_printf(reader->arena, "%s>", position));
    return dt_llvm_type_named(reader, type->text);
}

static void read_extractvalue(struct instruction *made) {
    made->result = read_position(made, add_operand(made));
}

static void read_insertvalue(struct instruction *made) {
    made->result = add_operand(made);
    add_operand(made);
    read_position(made, made->result);
}

/* Only an index into a struct is kept as a number. */
static void read_getelementptr(struct instruction *made) {
    static const int wrap_flags[] = {3, 2, 4};
    struct dt_llvm_reader *reader = made->reader;
    int flags = 0;
    for (int flag; (flag = dt_llvm_take_one_of(reader, "inbounds nusw nuw ")) >= 0;)
        flags |= wrap_flags[flag];
    open_operands(made);
    const struct dt_ir_type *type = dt_llvm_type(reader);
    set(made, "elem_type", type->text);
    set(made, "noWrapFlags", dt_arena_printf(reader->arena, "%d : i32", flags));
    dt_llvm_expect(reader, ",");
    made->result = add_operand(made);
    const char *indices = "array<i32";
    for (size_t depth = 0; has_more(reader); depth++) {
        if (depth > DT_MAX_NESTING) dt_llvm_fail(reader, "fewer indices");
        int64_t index = INT32_MIN;
        if (depth > 0 && type->container == DT_IR_STRUCT) {
            dt_llvm_expect(reader, ",");
            dt_llvm_type(reader);
            index = dt_llvm_number(reader);
            if ((uint64_t)index >= type->fields.count)
                dt_llvm_fail(reader, "a member of the struct");
            type = type->fields.at[index];
        } else {
            const struct dt_ir_type *steps = add_operand(made);
            if (steps->container == DT_IR_VECTOR && made->result->container != DT_IR_VECTOR)
                made->result = dt_llvm_type_named(
                    reader, dt_arena_printf(reader->arena, "vector<%" PRId64 "x%s>",
                                            steps->shape.at[0], made->result->text));
            if (depth > 0) type = type->item;
        }
        indices =
            dt_arena_printf(reader->arena, "%s%c %" PRId64, indices, depth ? ',' : ':', index);
    }
    set(made, "rawConstantIndices", dt_arena_printf(reader->arena, "%s>", indices));
}

/* ---- Memory ---- */

static void read_ordering(struct instruction *made, const char *name) {
    if (dt_llvm_take(made->reader, "syncscope(")) {
        set(made, "syncscope", dt_llvm_word(made->reader));
        dt_llvm_expect(made->reader, ")");
    }
    set_choice(made, name, orderings);
}

static void read_alloca(struct instruction *made) {
    struct dt_llvm_reader *reader = made->reader;
    set(made, "elem_type", dt_llvm_type(reader)->text);
    const bool has_count = has_more(reader) && dt_llvm_take(reader, ",");
    const char *after = reader->at;
    if (!has_count) reader->at = "i32 1";
    add_operand(made);
    if (!has_count) reader->at = after;
    const char *space = memmem(after, strcspn(after, "\n"), "addrspace(", strlen("addrspace("));
    made->result =
        dt_llvm_type_named(reader, space ? dt_arena_printf(reader->arena, "!llvm.ptr<%.1s>",
                                                           space + strlen("addrspace("))
                                         : "!llvm.ptr");
}

static void read_load(struct instruction *made) {
    const bool is_atomic = dt_llvm_take(made->reader, "atomic");
    dt_llvm_take(made->reader, "volatile");
    made->result = dt_llvm_type(made->reader);
    dt_llvm_expect(made->reader, ",");
    add_operand(made);
    if (is_atomic) read_ordering(made, "ordering");
}

static void read_store(struct instruction *made) {
    const bool is_atomic = dt_llvm_take(made->reader, "atomic");
    dt_llvm_take(made->reader, "volatile");
    add_operand(made);
    add_operand(made);
    if (is_atomic) read_ordering(made, "ordering");
}

static void read_atomicrmw(struct instruction *made) {
    dt_llvm_take(made->reader, "volatile");
    dt_llvm_take(made->reader, "elementwise");
    set_choice(made, "bin_op",
               "xchg add sub and nand or xor max min umax umin fadd fsub fmax fmin uinc_wrap "
               "udec_wrap usub_cond usub_sat fmaximum fminimum fmaximumnum fminimumnum ");
    add_operand(made);
    made->result = add_operand(made);
    read_ordering(made, "ordering");
}

static void read_cmpxchg(struct instruction *made) {
    struct dt_llvm_reader *reader = made->reader;
    dt_llvm_attributes(reader);
    add_operand(made);
    add_operand(made);
    made->result = dt_llvm_type_named(
        reader, dt_arena_printf(reader->arena, "!llvm.struct<(%s, i1)>", add_operand(made)->text));
    read_ordering(made, "success_ordering");
    read_ordering(made, "failure_ordering");
}

static void read_fence(struct instruction *made) {
    read_ordering(made, "ordering");
}

/* ---- Control. The values that a branch passes are added once the phis are known. ---- */

static void add_successor(struct instruction *made) {
    struct dt_llvm_reader *reader = made->reader;
    if (made->op.operands.count > 0) dt_llvm_expect(reader, ",");
    dt_llvm_expect(reader, "label");
    dt_llvm_expect(reader, "%");
    *DT_APPEND(reader->arena, made->op.successors.at, made->op.successors.count) =
        (struct dt_ir_successor){dt_arena_printf(reader->arena, "^%s", dt_llvm_word(reader))};
}

static void read_br(struct instruction *made) {
    if (dt_llvm_peek(made->reader) != 'l') {
        made->op.name = "llvm.cond_br";
        add_operand(made);
        add_successor(made);
    }
    add_successor(made);
}

static void read_switch(struct instruction *made) {
    enum { MAX_CASES = 1024 };
    struct dt_llvm_reader *reader = made->reader;
    const struct dt_ir_type *type = add_operand(made);
    add_successor(made);
    dt_llvm_expect(reader, "[");
    const char *cases = NULL;
    for (dt_llvm_next_statement(reader); !dt_llvm_take(reader, "]");
         dt_llvm_next_statement(reader)) {
        if (made->op.successors.count > MAX_CASES) dt_llvm_fail(reader, "at most 1024 cases");
        dt_llvm_type(reader);
        const char *value = dt_llvm_word(reader);
        cases = cases ? dt_arena_printf(reader->arena, "%s, %s", cases, value) : value;
        add_successor(made);
    }
    if (cases)
        set(made, "case_values",
            dt_arena_printf(reader->arena, "dense<[%s]> : vector<%zux%s>", cases,
                            made->op.successors.count - 1, type->text));
}

static void read_ret(struct instruction *made) {
    made->op.name = "llvm.return";
    if (!dt_llvm_take(made->reader, "void")) add_operand(made);
}

static void read_nothing(struct instruction *made) {
    (void)made;
}

/* ---- Any ---- */

static const struct form {
    const char *names;
    void (*read)(struct instruction *made);
    bool may_be_expression;
} forms[] = {
    {"add sub mul shl xor and or lshr ashr udiv sdiv urem srem fadd fsub fmul fdiv frem ",
     read_binary, true},
    {"trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr "
     "bitcast "
     "addrspacecast ",
     read_cast, true},
    {"getelementptr ", read_getelementptr, true},
    {"icmp ", read_icmp},
    {"select ", read_select},
    {"extractelement ", read_extractelement},
    {"insertelement ", read_insertelement},
    {"shufflevector ", read_shufflevector},
    {"extractvalue ", read_extractvalue},
    {"insertvalue ", read_insertvalue},
    {"load ", read_load},
    {"store ", read_store},
    {"br ", read_br},
    {"fcmp ", read_fcmp},
    {"fneg freeze ", read_unary},
    {"alloca ", read_alloca},
    {"atomicrmw ", read_atomicrmw},
    {"cmpxchg ", read_cmpxchg},
    {"fence ", read_fence},
    {"switch ", read_switch},
    {"ret ", read_ret},
    {"unreachable ", read_nothing},
};

/* NULL if the next word names none. */
static const struct form *take_form(struct instruction *made) {
    struct dt_llvm_reader *reader = made->reader;
    dt_llvm_peek(reader);
    const char *start = reader->at;
    for (size_t i = 0; i < DT_COUNT(forms); i++) {
        if ((made->is_expression && !forms[i].may_be_expression) ||
            dt_llvm_take_one_of(reader, forms[i].names) < 0)
            continue;
        made->op.name =
            dt_arena_printf(reader->arena, "llvm.%.*s", (int)(reader->at - start), start);
        return &forms[i];
    }
    return NULL;
}

static const struct dt_ir_value *finish(struct instruction *made) {
    struct dt_ir_op *op = dt_llvm_emit(made->reader, made->op.name, made->result, 0, NULL);
    op->operands = made->op.operands;
    op->attributes = made->op.attributes;
    op->successors = made->op.successors;
    return op->results.at;
}

const struct dt_ir_value *dt_llvm_expression(struct dt_llvm_reader *reader) {
    struct instruction made = {reader, .is_expression = true};
    const struct form *form = take_form(&made);
    if (!form) return NULL;
    form->read(&made);
    dt_llvm_expect(reader, ")");
    const struct dt_ir_value *value = finish(&made);
    if (!value) dt_llvm_fail(reader, "a type that has values");
    return value;
}

/* The alignment and the metadata. */
static struct dt_llvm_promises read_rest_of_line(struct instruction *made) {
    struct dt_llvm_reader *reader = made->reader;
    struct dt_llvm_promises promises = {0};
    while (reader->at += strcspn(reader->at, ",;\n"), dt_llvm_take(reader, ",")) {
        if (dt_llvm_take(reader, "align"))
            dt_llvm_add_number(reader, &made->op, "alignment", dt_llvm_number(reader));
        promises.is_defined |= dt_llvm_take(reader, "!noundef");
        if (!dt_llvm_take(reader, "!range") || !dt_llvm_take(reader, "!")) continue;
        const char *name = dt_arena_printf(reader->arena, "!%s", dt_llvm_word(reader));
        promises.range = dt_table_find(&reader->definitions, name, strlen(name));
        if (!promises.range || !dt_scan_take(&promises.range, "!{"))
            dt_llvm_fail(reader, "a range that is defined");
    }
    return promises;
}

const struct dt_ir_value *dt_llvm_instruction(struct dt_llvm_reader *reader) {
    struct instruction made = {reader};
    dt_llvm_take_one_of(reader, "tail musttail notail ");
    const bool is_call = dt_llvm_take(reader, "call");
    const struct dt_ir_value *called = is_call ? dt_llvm_call(reader) : NULL;
    const struct form *form = is_call ? NULL : take_form(&made);
    if (form) {
        form->read(&made);
    } else if (!is_call) {
        made.op.name = dt_arena_printf(reader->arena, "llvm.%s", dt_llvm_word(reader));
        made.result = dt_llvm_type_named(reader, "!llvm.unknown");
    }
    const struct dt_llvm_promises promises = read_rest_of_line(&made);
    return dt_llvm_promised(reader, is_call ? called : finish(&made), &promises);
}
