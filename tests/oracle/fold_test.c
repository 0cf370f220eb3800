#include "oracle/reference/fold.h"

#include "tests/support/support.h"

#include <string.h>

enum { NSW = DT_FOLD_NSW, NUW = DT_FOLD_NUW, EXACT = DT_FOLD_EXACT };

/* As an operand, it stands for poison. */
#define BAD 7777

/* One operation on two constants; of an *_extended one, both results. */
static const char *outcome_of(struct dt_fold_op op, unsigned bits, int64_t a, int64_t b) {
    const struct dt_fold_type type = dt_fold_int(bits);
    struct dt_fold_op ops[4] = {
        {a == BAD ? DT_FOLD_POISON : DT_FOLD_CONSTANT, .type = type,
         .constant = (uint64_t)a & dt_fold_mask(bits)},
        {b == BAD ? DT_FOLD_POISON : DT_FOLD_CONSTANT, .type = type,
         .constant = (uint64_t)b & dt_fold_mask(bits)},
        op,
        {DT_FOLD_SECOND, .type = op.code == DT_FOLD_ADDU_EXTENDED ? dt_fold_int(1) : type,
         .operands = {2}},
    };
    ops[2].operands[1] = 1;
    const struct dt_fold_function function = {.ops = ops,
                                              .count = dt_fold_is_extended(&op) ? 4 : 3};
    struct dt_fold_value values[4];
    const enum dt_fold_ending ending = dt_fold_evaluate(&function, values).ending;
    if (ending != DT_FOLD_DEFINED) return ending == DT_FOLD_OPEN ? "open" : "undefined";
    if (values[2].is_poison) return "poison";
    const char *text =
        dt_arena_printf(test_arena(), "%" PRId64, dt_fold_printed(values[2].bits, op.type));
    if (function.count == 3) return text;
    return dt_arena_printf(test_arena(), "%s %" PRId64, text,
                           dt_fold_printed(values[3].bits, ops[3].type));
}

#define OP(name) DT_FOLD_##name

static void operations_give_their_documented_values(void **state) {
    (void)state;
    static const struct {
        uint8_t code, flags, bits;
        int64_t a, b;
        const char *want;
        uint64_t to_bits;
    } rows[] = {
        {OP(MULS_EXTENDED), 0, 8, 57, -13, "27 -3", 8},
        {OP(MULU_EXTENDED), 0, 8, 57, 133, "-99 29", 8},
        {OP(MULS_EXTENDED), 0, 1, 1, 1, "1 0", 1},
        {OP(MULU_EXTENDED), 0, 64, -1, -1, "1 -2", 64},
        {OP(ADDU_EXTENDED), 0, 32, 4294967295, 1, "0 1", 32},
        {OP(ADDU_EXTENDED), 0, 32, 1, 2, "3 0", 32},
        {OP(ADD), 0, 8, 127, 1, "-128", 8},
        {OP(ADD), NSW, 8, 126, 1, "127", 8},
        {OP(ADD), NSW, 8, 127, 1, "poison", 8},
        {OP(ADD), NUW, 8, 254, 1, "-1", 8},
        {OP(ADD), NUW, 8, 255, 1, "poison", 8},
        {OP(SUB), NUW, 8, 5, 5, "0", 8},
        {OP(SUB), NUW, 8, 5, 6, "poison", 8},
        {OP(SUB), NSW, 8, -1, -128, "127", 8},
        {OP(SUB), NSW, 8, 0, -128, "poison", 8},
        {OP(MUL), NSW, 8, -64, 2, "-128", 8},
        {OP(MUL), NSW, 64, INT64_MIN, -1, "poison", 64},
        {OP(MUL), NUW, 64, -1, -1, "poison", 64},
        {OP(DIVU), 0, 8, 5, 0, "undefined", 8},
        {OP(DIVU), EXACT, 8, 200, 8, "25", 8},
        {OP(DIVU), EXACT, 8, 201, 8, "poison", 8},
        {OP(DIVU), 0, 8, BAD, 0, "undefined", 8},
        {OP(DIVU), 0, 8, 5, BAD, "open", 8},
        {OP(DIVS), 0, 8, -7, 2, "-3", 8},
        {OP(DIVS), EXACT, 8, -7, 2, "poison", 8},
        {OP(DIVS), 0, 8, -127, -1, "127", 8},
        {OP(DIVS), 0, 8, -128, -1, "undefined", 8},
        {OP(DIVS), 0, 1, 1, 1, "undefined", 1},
        {OP(DIVS), 0, 8, BAD, 2, "poison", 8},
        {OP(DIVS), 0, 8, BAD, -1, "open", 8},
        {OP(CEILDIVS), 0, 32, 7, -2, "-3", 32},
        {OP(CEILDIVS), 0, 8, -128, 3, "-42", 8},
        {OP(CEILDIVS), 0, 8, -7, -2, "4", 8},
        {OP(CEILDIVS), 0, 64, INT64_MIN, -1, "undefined", 64},
        {OP(FLOORDIVS), 0, 32, 5, -2, "-3", 32},
        {OP(FLOORDIVS), 0, 8, -128, -1, "undefined", 8},
        {OP(CEILDIVU), 0, 16, 6, -2, "1", 16},
        {OP(REMU), 0, 16, 6, -2, "6", 16},
        {OP(REMS), 0, 16, 6, -2, "0", 16},
        {OP(REMS), 0, 8, -7, 3, "-1", 8},
        {OP(REMS), 0, 64, INT64_MIN, -1, "open", 64},
        {OP(SHL), 0, 8, 5, 3, "40", 8},
        {OP(SHL), 0, 8, 1, 7, "-128", 8},
        {OP(SHL), 0, 8, 1, 8, "poison", 8},
        {OP(SHL), NSW, 8, 1, 7, "poison", 8},
        {OP(SHL), NSW, 8, -1, 7, "-128", 8},
        {OP(SHL), NUW, 8, 2, 7, "poison", 8},
        {OP(SHRU), 0, 8, 160, 3, "20", 8},
        {OP(SHRS), 0, 8, 160, 3, "-12", 8},
        {OP(SHRU), EXACT, 8, 4, 2, "1", 8},
        {OP(SHRU), EXACT, 8, 5, 1, "poison", 8},
        {OP(AND), 0, 8, BAD, 0, "poison", 8},
        {OP(AND), 0, 8, 12, 10, "8", 8},
        {OP(OR), 0, 8, 12, 10, "14", 8},
        {OP(XOR), 0, 8, 12, 10, "6", 8},
        {OP(MINU), 0, 8, -1, 1, "1", 8},
        {OP(MAXU), 0, 8, -1, 1, "-1", 8},
        {OP(MINS), 0, 8, -1, 1, "-1", 8},
        {OP(MAXS), 0, 8, -1, 1, "1", 8},
        {OP(TRUNC), 0, 64, 4294967312, 0, "16", 32},
        {OP(TRUNC), NUW, 16, 255, 0, "-1", 8},
        {OP(TRUNC), NUW, 16, 256, 0, "poison", 8},
        {OP(TRUNC), NSW, 16, -128, 0, "-128", 8},
        {OP(TRUNC), NSW, 16, 128, 0, "poison", 8},
        {OP(EXTU), 0, 8, 200, 0, "200", 32},
        {OP(EXTS), 0, 8, 200, 0, "-56", 32},
        {OP(EXTS), 0, 1, 1, 0, "-1", 8},
        {OP(INDEX_CASTS), 0, 64, 300, 0, "44", 8},
        {OP(INDEX_CASTU), 0, 8, -1, 0, "255", 64},
        {OP(TERM_FLOORDIV), 0, 64, -7, 2, "-4", 64},
        {OP(TERM_CEILDIV), 0, 64, -7, 2, "-3", 64},
        {OP(TERM_MOD), 0, 64, -1, 8, "7", 64},
        {OP(TERM_MOD), 0, 64, 1, 0, "undefined", 64},
        {OP(TERM_FLOORDIV), 0, 64, 1, -1, "undefined", 64},
        {OP(TERM_ADD), 0, 64, INT64_MAX, 1, "open", 64},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_fold_op op = {rows[i].code, .flags = rows[i].flags,
                                      .type = dt_fold_int((unsigned)rows[i].to_bits)};
        const char *got = outcome_of(op, rows[i].bits, rows[i].a, rows[i].b);
        if (strcmp(got, rows[i].want) != 0)
            fail_msg("row %zu, %s: got %s, not %s", i, dt_fold_op_name(&op), got, rows[i].want);
    }
}

static void predicates_are_numbered_as_in_mlir(void **state) {
    (void)state;
    for (unsigned predicate = 0; predicate < DT_FOLD_PREDICATE_COUNT; predicate++) {
        const struct dt_fold_op op = {OP(CMP), .predicate = (uint8_t)predicate,
                                      .type = dt_fold_int(1)};
        assert_int_equal(*outcome_of(op, 8, -1, 1), "0111000011"[predicate]);
        assert_int_equal(*outcome_of(op, 8, 1, 1), "1001010101"[predicate]);
    }
}

#define X(type) "{'id':'x','op':'argument','type':'" type "'}"
#define K(id, value, type) \
    ",{'id':'" id "','op':'arith.constant','value':" #value ",'type':'" type "'}"
#define DO(id, op, flags, args, type) \
    ",{'id':'" id "','op':'arith." op "','flags':[" flags "],'args':[" args "],'type':'" type "'}"
#define IS(id, args) \
    ",{'id':'" id "','op':'arith.cmpi','predicate':'eq','args':[" args "],'type':'i1'}"
#define APPLY(expr) ",{'op':'affine.apply','expr':" expr ",'type':'index'}"
#define RETURN(args) ",{'op':'func.return','args':[" args "]}"
#define ADD_ONE(flags) X("i8") K("k", 1, "i8") DO("r", "addi", flags, "'x','k'", "i8")

static struct dt_trial judged(const char *ops, const char *program_ops, struct dt_terms terms) {
    struct dt_arena *arena = test_arena();
    const struct dt_case *any =
        test_case(dt_arena_printf(arena, "{'family':'fold','ops':[%s]}", ops));
    const struct dt_answer answer =
        test_answer(any, dt_arena_printf(arena, "{'program':{'ops':[%s]}}", program_ops));
    return dt_judge(any, &answer, dt_arena_copy(arena, &terms, sizeof terms), arena);
}

static void a_program_must_refine_its_case(void **state) {
    (void)state;
    static const struct {
        const char *why, *ops, *program_ops;
        enum dt_outcome want;
    } rows[] = {
        {"a flag dropped", ADD_ONE("'nsw'"), ADD_ONE(""), DT_AGREE},
        {"a flag added", ADD_ONE(""), ADD_ONE("'nsw'"), DT_NEW_POISON},
        {"another value", ADD_ONE(""), X("i8"), DT_WRONG_VALUE},
        {"x / x is 1 where it is defined", X("i8") DO("r", "divui", "", "'x','x'", "i8"),
         X("i8") K("r", 1, "i8"), DT_AGREE},
        {"1 is not x / x", X("i8") K("r", 1, "i8"), X("i8") DO("r", "divui", "", "'x','x'", "i8"),
         DT_UNDEFINED},
        {"an unused division", X("i8"), X("i8") DO("r", "divui", "", "'x','x'", "i8") RETURN("'x'"),
         DT_UNDEFINED},
        {"poison in the arm that is not chosen", X("i8"),
         ADD_ONE("'nsw'") K("c", 0, "i1") DO("s", "select", "", "'c','r','x'", "i8"), DT_AGREE},
        {"remsi(MIN, -1) in the program is 0", X("i8") K("r", 0, "i8"),
         X("i8") K("k", -1, "i8") DO("r", "remsi", "", "'x','k'", "i8"), DT_AGREE},
        {"a 32-bit value beside a constant",
         X("i32") K("k", 123456789, "i32") K("n", 1, "i32") DO("s", "subi", "", "'x','n'", "i32")
             IS("r", "'s','k'"),
         X("i32") K("r", 0, "i1"), DT_WRONG_VALUE},
        {"regrouping that differs only by overflow",
         X("index") APPLY("['floordiv',['*',['+',['dim','x'],-4611686018427387904],2],3]"),
         X("index") APPLY("['floordiv',['+',['+',['*',['dim','x'],2],-4611686018427387904],-"
                          "4611686018427387904],3]"),
         DT_AGREE},
        {"an overflow that no regrouping of the case has",
         X("index") APPLY("['*',['floordiv',['dim','x'],4],1]"),
         X("index") APPLY("['floordiv',['*',['dim','x'],2],8]"), DT_WRONG_VALUE},
        {"an affine mistake", X("index") APPLY("['floordiv',['dim','x'],4]"),
         X("index") APPLY("['ceildiv',['dim','x'],4]"), DT_WRONG_VALUE},
        {"a vector lane by lane", X("vector<2xi8>"), X("i8") RETURN("'x','x'"), DT_AGREE},
        {"one lane wrong", X("vector<2xi8>"), ADD_ONE("") RETURN("'x','r'"), DT_WRONG_VALUE},
        {"one lane missing", X("vector<2xi8>"), X("i8"), DT_CRASH},
        {"another argument", X("i8"), X("i16") K("r", 0, "i8"), DT_CRASH},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_verdict got =
            judged(rows[i].ops, rows[i].program_ops, (struct dt_terms){0}).verdict;
        if (got.outcome != rows[i].want)
            fail_msg("%s: %s, %s", rows[i].why, dt_outcome_names[got.outcome], got.detail);
    }
}

static void the_witness_gives_the_assignment_and_both_results(void **state) {
    (void)state;
    const struct dt_trial trial = judged(ADD_ONE(""), ADD_ONE("'nsw'"), (struct dt_terms){0});
    const struct dt_fold_witness *witness = trial.witness;
    assert_string_equal(trial.verdict.detail, "with x0 = 127, result 0 must be -128 but is poison");
    assert_int_equal(witness->expected.values[0].bits, 127);
    assert_int_equal(witness->expected.values[2].bits, 128);
    assert_true(witness->actual.values[2].is_poison);
}

static void only_a_thorough_search_tries_all_of_sixteen_bits(void **state) {
    (void)state;
    static const char needle[] = X("i16") K("m", 12345, "i16") K("k", 4321, "i16")
        DO("p", "muli", "", "'x','m'", "i16") IS("r", "'p','k'");
    static const char never[] = X("i16") K("r", 0, "i1");
    assert_int_equal(judged(needle, never, (struct dt_terms){0}).verdict.outcome, DT_AGREE);
    assert_int_equal(judged(needle, never, (struct dt_terms){.thorough = true}).verdict.outcome,
                     DT_WRONG_VALUE);
}

static enum dt_outcome left_unfolded(const char *ops, int32_t fold_depth) {
    return judged(ops, ops, (struct dt_terms){.fold_depth = fold_depth}).verdict.outcome;
}

static void constants_within_the_fold_depth_must_be_folded(void **state) {
    (void)state;
    static const char two_deep[] = X("i8") K("k", 3, "i8") DO("a", "addi", "", "'k','k'", "i8")
        DO("r", "muli", "", "'a','k'", "i8");
    assert_int_equal(left_unfolded(two_deep, 0), DT_AGREE);
    assert_int_equal(left_unfolded(two_deep, 2), DT_AGREE);
    assert_int_equal(left_unfolded(two_deep, 3), DT_WASTEFUL);
    assert_int_equal(left_unfolded(ADD_ONE(""), 8), DT_AGREE);
    assert_int_equal(left_unfolded(X("i8") K("k", 8, "i8") DO("r", "shli", "", "'k','k'", "i8"), 8),
                     DT_AGREE);
}

static void a_waived_rule_lets_the_others_be_judged(void **state) {
    (void)state;
    struct dt_terms terms = {0};
    struct dt_error error;
    assert_true(dt_waive(&terms, "fold.poison", &error));
    const struct dt_verdict verdict = judged(ADD_ONE(""), ADD_ONE("'nsw'"), terms).verdict;
    assert_int_equal(verdict.outcome, DT_AGREE);
    assert_string_equal(verdict.waived->id, "poison");
    assert_int_equal(judged(ADD_ONE(""), X("i8"), terms).verdict.outcome, DT_WRONG_VALUE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_give_their_documented_values),
        cmocka_unit_test(predicates_are_numbered_as_in_mlir),
        cmocka_unit_test(a_program_must_refine_its_case),
        cmocka_unit_test(the_witness_gives_the_assignment_and_both_results),
        cmocka_unit_test(only_a_thorough_search_tries_all_of_sixteen_bits),
        cmocka_unit_test(constants_within_the_fold_depth_must_be_folded),
        cmocka_unit_test(a_waived_rule_lets_the_others_be_judged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
