#include "core/families/block.h"
#include "oracle/reference/fold.h"
#include "tests/support/support.h"

static struct dt_answer lower(const char *target, const char *keys) {
    const char *json = test_case_json("block", keys);
    return test_lower(test_target(target), test_case(json));
}

static const struct dt_block_program *program_of(const char *target, const char *keys) {
    return test_program(lower(target, keys));
}

/* Base, width, height, pitch; x, y; element bytes, tile width, height and blocks; layout; `at`. */
static const char *spell(const struct dt_block_load *load) {
    static const char *const layouts[] = {"plain", "transpose", "transform"};
    const int64_t numbers[] = {
        load->base, load->width,         load->height,     load->pitch,       load->x,
        load->y,    load->element_bytes, load->tile_width, load->tile_height, load->blocks};
    const char *text = "";
    for (size_t i = 0; i < DT_COUNT(numbers); i++)
        text = dt_arena_printf(test_arena(), "%s%" PRId64 " ", text, numbers[i]);
    text = dt_arena_printf(test_arena(), "%s%s", text, layouts[load->layout]);
    if (load->at.count == 0) return text;
    return dt_arena_printf(test_arena(), "%s at %" PRId64 ",%" PRId64, text, load->at.at[0],
                           load->at.at[1]);
}

#define F16 "'type':'f16','tile':[8,16],"
#define I8 "'type':'i8','tile':[8,32],"
#define MATRIX "'shape':[40,64],'strides':[128,1],"

static void operands_are_as_known(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        size_t count;
        const char *last_load;
    } rows[] = {
        {F16 "'shape':[40,64],'strides':[96,1],'address':4096,'origin':[24,16]", 1,
         "4096 128 40 192 16 24 2 16 8 1 plain"},
        {F16 MATRIX "'address':4112", 1, "4096 144 40 256 8 0 2 16 8 1 plain"},
        {F16 MATRIX "'offset':2", 1, "0 132 40 256 2 0 2 16 8 1 plain"},
        {F16 MATRIX "'offset':2,'device':'cri'", 1, "4 128 40 256 0 0 2 16 8 1 plain"},
        {F16 "'shape':[3,40,64],'origin':[2,0,0]", 1, "10240 128 40 128 0 0 2 16 8 1 plain"},
        {"'type':'i4','tile':[32,32],'layout':'transform','shape':[64,256],'origin':[0,32]", 1,
         "0 128 64 128 16 0 1 16 32 1 transform"},
        {F16 MATRIX "'blocks':4", 2, "0 128 40 256 32 0 2 16 8 2 plain at 0,32"},
        {MATRIX "'type':'f16','tile':[64,32]", 2, "0 128 40 256 0 32 2 16 32 2 plain at 32,0"},
        {MATRIX "'type':'f16','tile':[16,32],'origin':[0,4],'layout':'transpose'", 2,
         "0 128 40 256 10 0 4 8 16 1 transpose at 0,16"},
        {"'type':'f32','tile':[16,16],'shape':[32,40],'strides':[1,48],'origin':[2,3]", 2,
         "0 128 40 192 10 3 4 8 16 1 transpose at 8,0"},
        {F16 "'shape':[40,64],'strides':[0,1],'origin':[9,0]", 1,
         "0 128 1 16777216 0 0 2 16 8 1 plain"},
        {F16 "'shape':[7,64],'strides':[0,1]", 8, "0 128 1 16777216 0 1 2 16 1 1 plain at 7,0"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_block_program *program = program_of("engine", rows[i].keys);
        assert_int_equal(program->loads.count, rows[i].count);
        assert_string_equal(spell(&program->loads.at[rows[i].count - 1]), rows[i].last_load);
    }
}

static void broadcasts_and_nan_are_finished_after_the_load(void **state) {
    (void)state;
    assert_true(program_of("engine", F16 "'shape':[8,64],'strides':[0,1]")->repeat_row);
    assert_false(program_of("engine", F16 "'shape':[8,64]")->repeat_row);
    assert_int_equal(program_of("engine", F16 MATRIX "'padding':'nan'")->fill, DT_BLOCK_NAN);
    assert_int_equal(program_of("engine", F16 MATRIX "'padding':'zero'")->fill, DT_BLOCK_ZERO);
}

static void each_limit_is_exact(void **state) {
    (void)state;
    static const struct {
        const char *format, *legal, *illegal, *refusal;
    } rows[] = {
        {I8 "'shape':[8,%s],'strides':[128,1]", "64", "60", "too small"},
        {I8 "'shape':[8,%s],'strides':[128,1],'address':16", "48", "44", "too small"},
        {I8 "'shape':[8,%s],'strides':[64,1]", "64", "68", "too small"},
        {I8 "'shape':[8,%s],'strides':[128,1]", "68", "66", "aligned"},
        {I8 "'shape':[8,64],'strides':[%s,1]", "80", "72", "aligned"},
        {I8 "'shape':[8,64],'strides':[%s,1],'device':'pvc'", "80", "72", "aligned"},
        {I8 "'shape':[8,64],'strides':[%s,1]", "16777216", "16777232", "out of range"},
        {I8 "'shape':[8,64],'strides':[%s,1]", "64", "4294967360", "out of range"},
        {I8 "'shape':[8,%s],'strides':[256,1],'device':{'max_width':128}", "128", "132", "range"},
        {I8 "'shape':[%s,64]", "16777216", "16777217", "out of range"},
        {I8 "'shape':[%s,64]", "1", "0", "out of range"},
        {F16 MATRIX "'origin':[0,%s]", "2", "3", "first column"},
        {F16 MATRIX "'origin':[0,%s]", "2147483646", "2147483648", "x does not fit"},
        {F16 MATRIX "'origin':[%s,0]", "-2147483648", "-2147483649", "y does not fit"},
        {F16 MATRIX "'address':%s", "12", "10", "cannot be aligned"},
        {F16 MATRIX "'address':32,'origin':[0,%s]", "0", "-4", "where padding belongs"},
        {F16 "'shape':[40,64],'strides':[128,%s]", "1", "2", "stride 1"},
        {MATRIX "'tile':[32,16],'layout':'transpose','type':'%s'", "i32", "i8", "no load"},
        {MATRIX "'tile':[32,16],'layout':'transform','type':'%s'", "i16", "i32", "packed"},
        {MATRIX "'tile':[8,8],'type':'i64','device':'%s'", "pvc", "portable", "no load"},
        {"'type':'i4','tile':[8,64],'shape':[8,128],'address':64,'offset':%s", "0", "1", "byte"},
        {I8 "'shape':[8,64],'strides':[%s,1],'dynamic':{'strides':[16,null]},'checks_dynamic':true",
         "64", "48", "too small"},
        {I8 "'shape':[%s,64],'dynamic':{'shape':[1,null]},'checks_dynamic':true", "16777216",
         "16777217", "out of range"},
        {F16 MATRIX "'dynamic':{'strides':[%s,null]}", "8", "4", "not known to be aligned"},
        {F16 MATRIX "'dynamic':{'shape':[1,%s]}", "2", "1", "not known to be aligned"},
        {F16 "'shape':[2,8,64],'origin':[1,0,0],'dynamic':{'strides':[%s,null,null]}", "2", "1",
         "batch"},
        {F16 "'shape':[2,8,64],'strides':[-512,64,1],'origin':[1,0,0],'address':%s", "1024", "960",
         "no address"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        (void)program_of("engine", dt_arena_printf(test_arena(), rows[i].format, rows[i].legal));
        const char *illegal = dt_arena_printf(test_arena(), rows[i].format, rows[i].illegal);
        const struct dt_answer answer = lower("engine", illegal);
        if (answer.kind != DT_ANSWER_REFUSED) fail_msg("accepted: %s", illegal);
        assert_contains(answer.text, rows[i].refusal);
    }
}

/* A matrix whose number of columns is behind two casts. */
#define CHAINED(columns)                                                      \
    F16 "'strides':[64,1],'shape':[40,{'ops':["                               \
        "{'id':'a','op':'arith.constant','value':" #columns ",'type':'i32'}," \
        "{'id':'b','op':'arith.extsi','args':['a'],'type':'i64'},"            \
        "{'id':'c','op':'arith.trunci','args':['b'],'type':'i32'}]}]"

static void an_unfolded_width_is_scaled_and_compensated(void **state) {
    (void)state;
    const char *keys = CHAINED(40) ",'address':16";
    assert_int_equal(program_of("engine", keys)->loads.at->width, 96);
    const struct dt_fold_expression *width =
        program_of("fault:fold-04", keys)->loads.at->width_expression;
    int64_t width_bytes = 0;
    assert_non_null(width);
    assert_true(dt_fold_expression_value(width, &width_bytes));
    assert_int_equal(width_bytes, 96);
}

static void a_folder_that_gives_up_lets_an_illegal_load_through(void **state) {
    (void)state;
    assert_contains(lower("engine", CHAINED(16)).text, "too small");
    assert_non_null(program_of("fault:fold-04", CHAINED(16))->loads.at->width_expression);
    const struct dt_case *narrow = test_case("{'family':'block'," CHAINED(16) "}");
    assert_int_equal(test_try(test_target("fault:fold-04"), narrow).verdict.outcome,
                     DT_ACCEPTED_ILLEGAL);
}

static void ill_formed_cases_are_errors(void **state) {
    (void)state;
    static const struct {
        const char *keys, *error;
    } rows[] = {
        {I8 "'padding':'nan'", "has no NaN"},
        {F16 "'shape':[8,64],'strides':[1,64,1]", "one length"},
        {"'type':'f16','tile':[2048,2048],'blocks':2", "limit"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        assert_contains(
            test_case_error(dt_arena_printf(test_arena(), "{'family':'block',%s}", rows[i].keys)),
            rows[i].error);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operands_are_as_known),
        cmocka_unit_test(broadcasts_and_nan_are_finished_after_the_load),
        cmocka_unit_test(each_limit_is_exact),
        cmocka_unit_test(an_unfolded_width_is_scaled_and_compensated),
        cmocka_unit_test(a_folder_that_gives_up_lets_an_illegal_load_through),
        cmocka_unit_test(ill_formed_cases_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
