#include "core/case.h"
#include "core/families/vector.h"
#include "core/json.h"
#include "tests/support/support.h"

#include <stdlib.h>

#define ARGUMENT(type) "{'op':'argument','type':'" type "'},"

static const char *case_of(const char *ops) {
    return dt_arena_printf(test_arena(), "{'family':'vector','ops':[%s]}", ops);
}

static void a_case_is_written_as_it_was_read(void **state) {
    (void)state;
    const char *text =
        "{'family':'vector','passes':'cse','ops':[{'op':'argument','type':'tensor<?3x2xf16>'},"
        "{'op':'arith.constant','values':[15360],'type':'f16'},{'op':'tensor.pad','of':[0,1],"
        "'low':['?1',0],'high':[0,'%2'],'type':'tensor<?4x4xf16>'}]}";
    char *written = dt_json_dump(dt_case_write(test_case(text)));
    assert_string_equal(written, test_json(text));
    free(written);
}

static void the_pipeline_defaults_to_canonicalize(void **state) {
    (void)state;
    assert_string_equal(dt_case_pipeline(test_case(case_of("{'op':'argument','type':'i8'}"))),
                        "canonicalize");
}

/* Each row is well formed with `good` in the middle, and not with `bad`. */
static void each_rule_holds_up_to_its_limit(void **state) {
    (void)state;
    static const struct {
        const char *before, *good, *bad, *after, *error;
    } rows[] = {
        {"{'op':'argument','type':'vector<64x", "64", "65", "xi8>'}", "1 to 4096 elements"},
        {"{'op':'argument','type':'i", "64", "65", "'}", "at most 64 bits"},
        {"{'op':'argument','type':'", "tensor", "vector", "<?2xi8>'}", "no dynamic extent"},
        {"{'op':'argument','type':'", "tensor", "memref", "<2xi8>'}", "cannot return a memref"},
        {"{'op':'arith.constant','type':'vector<3xi8>','values':[1,2", ",3", "", "]}", "one value"},
        {ARGUMENT("i8") "{'op':'vector.", "broadcast", "broadcats",
         "','of':[0],'type':'vector<i8>'}", "did you mean \"vector.broadcast\""},
        {ARGUMENT("i8") "{'op':'vector.broadcast','type':'vector<2xi8>','of':[", "0", "1", "]}",
         "no earlier value"},
        {ARGUMENT("vector<2x1xi8>") "{'op':'vector.broadcast','of':[0],'type':'vector<", "2x3",
         "4x3", "xi8>'}", "only an extent of 1"},
        {ARGUMENT("vector<2x3xi8>") "{'op':'vector.transpose','of':[0],'type':'vector<3x2xi8>',"
                                    "'permutation':[1,",
         "0", "1", "]}", "no permutation"},
        {ARGUMENT("vector<4xi4>") "{'op':'vector.bitcast','of':[0],'type':'vector<", "2", "3",
         "xi8>'}", "number of bits"},
        {ARGUMENT(
             "vector<2xi8>") "{'op':'vector.shuffle','of':[0,0],'type':'vector<2xi8>','mask':[-1,",
         "3", "4", "]}", "past its operands"},
        {ARGUMENT("vector<2xi8>") "{'op':'vector.extract','of':[0],'type':'i8','position':[", "1",
         "2", "]}", "out of bounds"},
        {ARGUMENT("tensor<6xi8>") "{'op':'tensor.extract_slice','of':[0],'type':'tensor<3xi8>',"
                                  "'sizes':[3],'strides':[2],'offsets':[",
         "1", "2", "]}", "out of bounds"},
        {ARGUMENT("tensor<2xi8>") ARGUMENT("i8") "{'op':'tensor.pad','of':[0,1],"
                                                 "'type':'tensor<?3xi8>','low':[0],'high':[",
         "'?1'", "1", "]}", "must be static"},
        {ARGUMENT("tensor<2xi8>")
             ARGUMENT("i8") "{'op':'vector.transfer_read','of':[0,1],"
                            "'type':'vector<4xi8>','map':[0],'in_bounds':[0],'indices':[",
         "0", "-1", "]}", "negative"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        test_case(case_of(
            dt_arena_printf(test_arena(), "%s%s%s", rows[i].before, rows[i].good, rows[i].after)));
        const char *bad =
            dt_arena_printf(test_arena(), "%s%s%s", rows[i].before, rows[i].bad, rows[i].after);
        assert_contains(test_case_error(case_of(bad)), rows[i].error);
    }
}

static void a_case_has_at_most_16_operations(void **state) {
    (void)state;
    const char *ops = "{'op':'argument','type':'i8'}";
    for (int count = 1; count < 16; count++)
        ops = dt_arena_printf(test_arena(), ARGUMENT("i8") "%s", ops);
    test_case(case_of(ops));
    assert_contains(
        test_case_error(case_of(dt_arena_printf(test_arena(), ARGUMENT("i8") "%s", ops))),
        "at most 16 operations");
}

static void the_inputs_of_a_run_tell_single_bits_apart(void **state) {
    (void)state;
    const struct dt_vector_function function =
        dt_vector_function_of((const struct dt_vector_case *)test_case(
            case_of("{'op':'argument','type':'vector<256xi1>'}")));
    assert_int_equal(dt_vector_rounds(&function), 32);
    uint64_t histories[256] = {0};
    for (int32_t element = 0; element < 256; element++) {
        for (int64_t round = 0; round < 32; round++)
            histories[element] |= dt_vector_input(&function, 0, element, round) << round;
        for (int32_t other = 0; other < element; other++)
            assert_int_not_equal(histories[element], histories[other]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_case_is_written_as_it_was_read),
        cmocka_unit_test(the_pipeline_defaults_to_canonicalize),
        cmocka_unit_test(each_rule_holds_up_to_its_limit),
        cmocka_unit_test(a_case_has_at_most_16_operations),
        cmocka_unit_test(the_inputs_of_a_run_tell_single_bits_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
