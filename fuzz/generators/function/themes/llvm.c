/* Operations of the llvm dialect, above all those that no conversion makes. */
#include "fuzz/generators/function/sketch.h"

#include <string.h>

/* In a line, $i is some i32, $f an f32, $b an i1, $y an i8, $s a shift, $l a lane, $2 a 2, $v a
 * vector<4xi32> and $m a mask of it; $p points to four i32 that were written. */
struct line {
    char result;
    const char *text;
};

#define INTEGERS "(i32, i32) -> i32"
#define FLOATS "(f32, f32) -> f32"
#define FOUR "vector<4xi32>"

static const struct line arithmetic[] = {
    {'i', "llvm.`add|sub|mul|and|or|xor` $i, $i : i32"},
    {'i', "llvm.`shl|lshr|ashr` $i, $s : i32"},
    {'i', "llvm.intr.`smin|smax|umin|umax|uadd.sat|sadd.sat|usub.sat|ssub.sat|ucmp|scmp`($i, $i) "
          ": " INTEGERS},
    {'i', "llvm.intr.`uadd.sat|sadd.sat|usub.sat|ssub.sat|ucmp|scmp`($i, $i) : " INTEGERS},
    {'i', "llvm.intr.`bitreverse|bswap|ctpop`($i) : (i32) -> i32"},
    {'i', "llvm.intr.`fshl|fshr`($i, $i, $i) : (i32, i32, i32) -> i32"},
    {'i', "llvm.freeze $i : i32"},
    {'i', "llvm.intr.expect $i, $i : i32"},
    {'i', "llvm.select $b, $i, $i : i1, i32"},
    {'i', "\"llvm.intr.abs\"($i) <{is_int_min_poison = false}> : (i32) -> i32"},
    {'b', "llvm.icmp \"`eq|ne|slt|sle|ugt|uge`\" $i, $i : i32"},
    {'b', "\"llvm.intr.is.fpclass\"($f) <{bit = `3|96|516|264|144` : i32}> : (f32) -> i1"},
    {'f', "llvm.intr.`minnum|maxnum|minimum|maximum|copysign`($f, $f) : " FLOATS},
    {'f', "llvm.intr.`fmuladd|fma`($f, $f, $f) : (f32, f32, f32) -> f32"},
    {'f', "llvm.intr.`ldexp|powi`($f, $l) : (f32, i32) -> f32"},
    {'f', "llvm.intr.`rint|nearbyint|exp10|sinh|cosh|tanh|tan|asin|acos|atan`($f) : (f32) -> f32"},
    {'f', "llvm.intr.atan2($f, $f) : " FLOATS},
    {'v', "llvm.intr.stepvector : " FOUR},
    {'v', "llvm.shufflevector $v, $v [`0|5`, `1|7`, `2|4`, `3|0`] : " FOUR},
    {'v', "llvm.insertelement $i, $v[$l : i32] : " FOUR},
    {'i', "llvm.extractelement $v[$l : i32] : " FOUR},
    {'v',
     "llvm.intr.matrix.transpose $v {rows = 2 : i32, columns = 2 : i32} : " FOUR " into " FOUR},
    {'v', "llvm.intr.matrix.multiply $v, $v {lhs_rows = 2 : i32, lhs_columns = 2 : i32, "
          "rhs_columns = 2 : i32} : (" FOUR ", " FOUR ") -> " FOUR},
    {'m', "llvm.intr.get.active.lane.mask $s, $s : i32, i32 to vector<4xi1>"},
    {'v', "llvm.intr.vector.insert $v, $v[0] : " FOUR " into " FOUR},
    {'v', "llvm.intr.vector.extract $v[0] : " FOUR " from " FOUR},
};

static const struct line memory[] = {
    {'i',
     "llvm.atomicrmw `add|sub|xchg|max|umin|_and|nand|_xor` $p, $i monotonic : !llvm.ptr, i32"},
    {'v', "llvm.intr.matrix.column.major.load $p, <stride = $2> {isVolatile = false, rows = 2 : "
          "i32, columns = 2 : i32} : " FOUR " from !llvm.ptr stride i32"},
    {0, "llvm.intr.matrix.column.major.store $v, $p, <stride = $2> {isVolatile = false, rows = 2 : "
        "i32, columns = 2 : i32} : " FOUR " to !llvm.ptr stride i32"},
    {0, "\"llvm.intr.memmove\"($p, $p, $l) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> "
        "()"},
    {0, "\"llvm.intr.memset\"($p, $y, $l) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()"},
    {0, "llvm.store $i, $p : i32, !llvm.ptr"},
    {0, "llvm.fence seq_cst"},
};

static const struct dt_form *form_named(struct dt_builder *b, char letter) {
    const struct dt_extents four = {strchr("vm", letter) != NULL, {4}};
    const struct dt_type element = letter == 'f' ? (struct dt_type)DT_FLOAT(32)
                                                 : (struct dt_type)DT_INT(strchr("bm", letter) ? 1
                                                                          : letter == 'y'      ? 8
                                                                                          : 32);
    return dt_shaped_form(b, four.rank ? DT_IR_VECTOR : DT_IR_SCALAR, element, &four);
}

static const char *filled(struct dt_builder *b, const char *text, const char *pointer) {
    for (const char *hole; (hole = strchr(text, '$')) != NULL;) {
        const char letter = hole[1];
        const struct dt_form *form = form_named(b, letter);
        const char *name = letter == 'p'   ? pointer
                           : letter == '2' ? dt_integer(b, form, 2)->name
                           : strchr("sl", letter)
                               ? dt_some_within(b, form, 0, letter == 's' ? 31 : 3)->name
                               : dt_some(b, form)->name;
        text = dt_phrase(b, "%.*s%s%s", (int)(hole - text), text, name, hole + 2);
    }
    return text;
}

static void write_line(struct dt_builder *b, const struct line *line, const char *pointer) {
    const char *text = filled(b, dt_phrase(b, "%s", line->text), pointer);
    if (line->result)
        dt_make(b, form_named(b, line->result), "%s", text);
    else
        dt_say(b, "%s", text);
}

static void compute(struct dt_builder *b) {
    write_line(b, &DT_PICK(b->choices, arithmetic), NULL);
}

static void take_apart(struct dt_builder *b, const char *pair, const char *type,
                       const char *letters) {
    for (int i = 0; i < 2; i++)
        dt_make(b, form_named(b, letters[i]), "llvm.extractvalue %s[%d] : %s", pair, i, type);
}

static const char *hidden_name(struct dt_builder *b) {
    return dt_name_value(b, form_named(b, 'i'))->name;
}

static void overflow(struct dt_builder *b) {
    const char *pair = hidden_name(b), *operands = filled(b, "$i, $i", NULL);
    dt_say(b,
           "%s = \"llvm.intr.`s|u``add|sub|mul`.with.overflow\"(%s) : (i32, i32) -> "
           "!llvm.struct<(i32, i1)>",
           pair, operands);
    take_apart(b, pair, "!llvm.struct<(i32, i1)>", "ib");
}

static void interleave(struct dt_builder *b) {
    const char *both = hidden_name(b), *pair = hidden_name(b),
               *type = "!llvm.struct<(" FOUR ", " FOUR ")>";
    dt_say(b, "%s = \"llvm.intr.vector.interleave2\"(%s) : (" FOUR ", " FOUR ") -> vector<8xi32>",
           both, filled(b, "$v, $v", NULL));
    dt_make(b, form_named(b, 'v'), "llvm.shufflevector %s, %s [0, 1, `2|7`, 3] : vector<8xi32>",
            both, both);
    dt_say(b, "%s = \"llvm.intr.vector.deinterleave2\"(%s) : (vector<8xi32>) -> %s", pair, both,
           type);
    take_apart(b, pair, type, "vv");
}

static void build_vector(struct dt_builder *b) {
    const char *undefined = hidden_name(b), *first = hidden_name(b);
    dt_say(b, "%s = llvm.mlir.undef : " FOUR, undefined);
    const char *item = filled(b, "$i", NULL);
    dt_say(b, "%s = llvm.insertelement %s, %s[%s] : " FOUR, first, item, undefined,
           dt_integer(b, form_named(b, 'i'), 0)->typed);
    dt_make(b, form_named(b, 'v'), "llvm.shufflevector %s, %s [0, 0, 0, 0] : " FOUR, first,
            undefined);
}

static void use_memory(struct dt_builder *b) {
    const char *pointer = hidden_name(b), *pair = hidden_name(b);
    dt_say(b, "%s = llvm.alloca %s x " FOUR " : (i32) -> !llvm.ptr", pointer,
           dt_integer(b, form_named(b, 'i'), 1)->name);
    dt_say(b, "llvm.intr.lifetime.start %s : !llvm.ptr", pointer);
    write_line(b, &(struct line){0, "llvm.store $v, $p : " FOUR ", !llvm.ptr"}, pointer);
    for (int left = dt_roll(b, 1, 3); left > 0; left--)
        write_line(b, &DT_PICK(b->choices, memory), pointer);
    if (dt_one_in(b, 4)) {
        dt_say(b, "%s = llvm.cmpxchg %s monotonic monotonic : !llvm.ptr, i32", pair,
               filled(b, "$p, $i, $i", pointer));
        take_apart(b, pair, "!llvm.struct<(i32, i1)>", "ib");
    }
    const char *far = hidden_name(b);
    dt_say(b, "%s = llvm.addrspacecast %s : !llvm.ptr to !llvm.ptr<1>", far, pointer);
    if (dt_one_in(b, 4))
        write_line(b, &(struct line){'v', "llvm.load $p : !llvm.ptr<1> -> " FOUR}, far);
    else
        write_line(b, &(struct line){'v', "llvm.load $p : !llvm.ptr -> " FOUR}, pointer);
    dt_say(b, "llvm.intr.lifetime.end %s : !llvm.ptr", pointer);
}

static const struct dt_step steps[] = {
    {"intrinsics.compute", compute, 22},       {"intrinsics.overflow", overflow, 22},
    {"intrinsics.interleave", interleave, 22}, {"intrinsics.vector", build_vector, 22},
    {"intrinsics.memory", use_memory, 22},     {NULL},
};

static const struct dt_recipe recipes[] = {
    {"convert-arith-to-llvm,`canonicalize|mem2reg|sroa`", "intrinsics.", "intrinsics.compute", 22,
     3, .types = "i32 f32"},
    {NULL},
};

const struct dt_theme dt_llvm_theme = {steps, recipes};
