#include "core/families/vector.h"
#include "tests/support/support.h"

/* The width of a unit, then the units that the program's last operation picks. */
static const char *folded(const char *ops) {
    struct dt_arena *arena = test_arena();
    const struct dt_case *any = test_case(dt_arena_printf(arena, "{'family':'vector',%s}", ops));
    const struct dt_answer answer = test_lower(test_target("engine"), any);
    assert_int_equal(answer.kind, DT_ANSWER_PROGRAM);
    const struct dt_vector_function *function =
        &((const struct dt_vector_program *)answer.program)->function;
    struct dt_error error;
    assert_true(dt_vector_check(function, false, &error));
    const struct dt_vector_op *last = &function->ops[function->count - 1];
    assert_int_equal(last->kind, DT_VECTOR_PERMUTE);
    const char *text = dt_arena_printf(arena, "%" PRId32 ":", last->unit_bits.at[0]);
    for (size_t i = 0; i < last->list.count; i++)
        text =
            dt_arena_printf(arena, "%s %" PRId64, text, dt_vector_numbers(function, last->list)[i]);
    return text;
}

static void a_chain_becomes_one_shuffle_or_a_splat(void **state) {
    (void)state;
    static const struct {
        const char *ops, *units;
    } rows[] = {
        {"'ops':[{'op':'argument','type':'vector<2x1xi8>'},{'op':'vector.broadcast','of':[0],"
         "'type':'vector<2x2xi8>'},{'op':'vector.shape_cast','of':[1],'type':'vector<2x2x1xi8>'}]",
         "8: 0 0 1 1"},
        {"'ops':[{'op':'argument','type':'vector<2xi8>'},{'op':'vector.broadcast','of':[0],"
         "'type':'vector<2x2xi8>'},{'op':'vector.shape_cast','of':[1],'type':'vector<2x1x2xi8>'}]",
         "8: 0 1 0 1"},
        {"'ops':[{'op':'argument','type':'vector<2x3xi8>'},{'op':'vector.transpose','of':[0],"
         "'permutation':[1,0],'type':'vector<3x2xi8>'}]",
         "8: 0 3 1 4 2 5"},
        {"'ops':[{'op':'argument','type':'vector<3xf16>'},{'op':'vector.extract','of':[0],"
         "'position':[2],'type':'f16'},{'op':'vector.broadcast','of':[1],"
         "'type':'vector<4x4xf16>'}]",
         "16: 2"},
        {"'ops':[{'op':'argument','type':'vector<2xi8>'},{'op':'vector.bitcast','of':[0],"
         "'type':'vector<4xi4>'},{'op':'vector.shuffle','of':[1,1],'mask':[3,-1,4],"
         "'type':'vector<3xi4>'}]",
         "4: 3 -1 0"},
        {"'ops':[{'op':'argument','type':'vector<2xi8>'},{'op':'argument','type':'vector<2xi8>'},"
         "{'op':'vector.interleave','of':[1,0],'type':'vector<4xi8>'}]",
         "8: 2 0 3 1"},
        {"'ops':[{'op':'argument','type':'vector<2xi8>'},{'op':'argument',"
         "'type':'vector<2x3xi8>'},{'op':'vector.insert_strided_slice','of':[0,1],'offsets':[1,1],"
         "'type':'vector<2x3xi8>'}]",
         "8: 2 3 4 5 0 1"},
        {"'ops':[{'op':'argument','type':'tensor<2xi32>'},{'op':'argument','type':'i32'},"
         "{'op':'tensor.pad','of':[0,1],'low':[1],'high':[2],'type':'tensor<5xi32>'}]",
         "32: 2 0 1 2 2"},
        {"'ops':[{'op':'argument','type':'tensor<2xi8>'},{'op':'argument','type':'tensor<3xi8>'},"
         "{'op':'tensor.insert_slice','of':[0,1],'offsets':[0],'sizes':[2],'strides':[2],"
         "'type':'tensor<3xi8>'}]",
         "8: 0 3 1"},
        {"'ops':[{'op':'argument','type':'tensor<2x2xi8>'},{'op':'argument','type':'i8'},"
         "{'op':'vector.constant_mask','sizes':[1,2],'type':'vector<2x2xi1>'},"
         "{'op':'vector.transfer_read','of':[0,1,2],'indices':['%0','%0'],'map':[1,0],"
         "'in_bounds':[1,1],'type':'vector<2x2xi8>'}]",
         "8: 0 4 1 4"},
        {"'ops':[{'op':'argument','type':'vector<3xi8>'},{'op':'argument','type':'tensor<3xi8>'},"
         "{'op':'vector.transfer_write','of':[0,1],'indices':['%1'],'map':[0],'in_bounds':[0],"
         "'type':'tensor<3xi8>'}]",
         "8: 3 0 1"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        assert_string_equal(folded(rows[i].ops), rows[i].units);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_becomes_one_shuffle_or_a_splat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
