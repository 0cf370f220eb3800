#include "core/families/tdm.h"

#include "tests/support/support.h"

static struct dt_case *tdm_case(const char *keys) {
    return test_case(test_case_json("tdm", keys));
}

static const struct dt_tdm_program *lower(const struct dt_case *any) {
    return test_program(test_lower(test_target("engine"), any));
}

/* Words as "1,480,0", in hexadecimal. */
static const char *spell(const uint32_t *words, size_t count) {
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = dt_arena_printf(test_arena(), "%s,%" PRIx32, text, words[i]);
    return text + 1;
}

static void descriptors_have_the_known_words(void **state) {
    (void)state;
    static const struct {
        const char *keys, *group1, *group2, *group3;
    } rows[] = {
        {"'type':'f32','tile':[128,64]", "20000,400000,800000,400000,80,40,0,0", "0,0,0,0",
         "0,0,0,0"},
        {"'type':'f32','tile':[64,64,64,128,64],'strides':[64,64,64,64,1]",
         "20000,400000,800000,400000,400080,40,400000,0", "40,40,40,400000", "40,400000,400000,0"},
        {"'type':'f16','shape':[56,56],'strides':[64,1],'origin':[48,32],'tile':[16,32],'pad':8",
         "2d10000,180000,80000,200000,10,40,0,0", "0,0,0,0", "0,0,0,0"},
        {"'type':'i8','shape':[100],'tile':[64],'pad':4,'pad_every':8",
         "100000,640000,0,400000,0,0,0,0", "0,0,0,0", "0,0,0,0"},
        {"'type':'i64','shape':[70000,100000],'strides':[4294967312,1],'tile':[2,128],'pad':512",
         "ffd30000,86a00000,11700001,800001,2,10,1,0", "0,0,0,0", "0,0,0,0"},
        {"'type':'f16','shape':[70001,3,4,5,6],'tile':[2,3,3,5,8],"
         "'strides':[1250999896491,78187493530,305419896,70000,1]",
         "10000,60000,50000,80000,30005,11170,56780000,1234", "4,3,3456789a,30012",
         "456789ab,11710123,20001,0"},
        {"'type':'f32','tile':[2,3,4]", "20000,40000,30000,40000,20003,4,c0000,0", "2,0,0,0",
         "0,0,0,0"},
        {"'type':'f32','tile':[3,2,2,4]", "20000,40000,20000,40000,20002,4,80000,0", "2,3,10,30000",
         "0,0,0,0"},
        {"'type':'f32','tile':[16]", "20000,100000,0,100000,0,0,0,0", "0,0,0,0", "0,0,0,0"},
        {"'type':'f32','tile':[4],'pad':4,'pad_every':8", "120000,40000,0,40000,0,0,0,0", "0,0,0,0",
         "0,0,0,0"},
        {"'type':'f32','shape':[2,2,2],'strides':[6,2,1],'tile':[2,3,2]",
         "20000,20000,20000,20000,20003,2,60000,0", "2,0,0,0", "0,0,0,0"},
        {"'type':'f32','shape':[0,2],'tile':[2,2]", "20000,20000,0,20000,2,2,0,0", "0,0,0,0",
         "0,0,0,0"},
        {"'type':'f32','shape':[8],'tile':[16]", "20000,80000,0,100000,0,0,0,0", "0,0,0,0",
         "0,0,0,0"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        struct dt_case *any = tdm_case(rows[i].keys);
        /* The tile of MLIR's rank-5 test fits no real LDS. */
        ((struct dt_tdm_case *)any)->device.lds_bytes = INT64_C(1) << 40;
        const uint32_t *words = lower(any)->descriptors.at[0].words;
        assert_string_equal(spell(words + 4, 8), rows[i].group1);
        assert_string_equal(spell(words + 12, 4), rows[i].group2);
        assert_string_equal(spell(words + 16, 4), rows[i].group3);
    }
}

static void each_wave_gets_the_addresses_and_extents_of_its_piece(void **state) {
    (void)state;
    const struct dt_tdm_program *program = lower(
        tdm_case("'type':'f16','shape':[56,56],'strides':[64,1],'origin':[48,32],'tile':[16,32],"
                 "'pad':8,'waves':2,'global_address':'0x1234567000','lds_address':1152"));
    assert_int_equal(program->descriptors.count, 2);
    assert_string_equal(spell(program->descriptors.at[0].words, 9),
                        "1,480,34568840,80000012,2d10000,180000,80000,200000,8");
    assert_string_equal(spell(program->descriptors.at[1].words, 9),
                        "1,6c0,34568c40,80000012,2d10000,180000,0,200000,8");
}

static void padding_is_kept_exactly_when_it_can_be_encoded(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        int64_t pad, lds_bytes;
        uint32_t word;
    } rows[] = {
        {"'type':'f16','tile':[16,32],'pad':8", 8, 1152, 0x2d10000},
        {"'type':'f16','tile':[16,48],'pad':8", 0, 1536, 0x10000},
        {"'type':'f32','tile':[2,256],'pad':512", 512, 3072, 0xffd20000},
        {"'type':'f32','tile':[2,256],'pad':516", 0, 2048, 0x20000},
        {"'type':'f16','tile':[4,2],'pad':8", 0, 16, 0x10000},
        {"'type':'i8','tile':[4,8],'pad':6", 0, 32, 0},
        {"'type':'f16','tile':[2,1024],'pad':16,'pad_every':1024", 16, 4160, 0x7d10000},
        {"'type':'f16','tile':[2,1024],'pad':16", 0, 4096, 0x10000},
        {"'type':'f16','tile':[16,32],'pad':8,'dynamic':{'tile':[null,32]}", 0, 1024, 0x10000},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_tdm_program *program = lower(tdm_case(rows[i].keys));
        assert_int_equal(program->pad, rows[i].pad);
        assert_int_equal(program->lds_bytes, rows[i].lds_bytes);
        assert_int_equal(program->descriptors.at[0].words[4], rows[i].word);
    }
}

static void each_limit_is_taken_and_what_lies_past_it_refused(void **state) {
    (void)state;
    static const struct {
        const char *form, *taken, *refused, *why;
    } rows[] = {
        {"'tile':[4],'type':", "'i64'", "'i128'", "element"},
        {"'tile':[4],'type':", "'i8'", "'i4'", "element"},
        {"'type':'i8','tile':", "[1,1,1,1,1]", "[1,1,1,1,1,1]", "rank"},
        {"'type':'i8','tile':", "[65535]", "[65536]", "tile extent"},
        {"'type':'i8','tile':", "[1]", "[0]", "empty"},
        {"'type':'i8','tile':[4],'shape':", "[4294967295]", "[4294967296]", "32 bits"},
        {"'type':'i8','tile':[2,4],'strides':", "['0xffffffffffff',1]", "['0x1000000000000',1]",
         "48 bits"},
        {"'type':'i8','tile':[2,4],'strides':", "[0,1]", "[-1,1]", "negative"},
        {"'type':'i8','tile':[2,4],'strides':", "[8,1]", "[8,2]", "innermost"},
        {"'type':'i8','tile':[2,4],'dynamic':", "{'strides':[1,null]}", "{'strides':[null,1]}",
         "innermost"},
        {"'type':'i8','tile':[4],'origin':", "[0]", "[-1]", "origin"},
        {"'type':'i8','tile':[4],'global_address':", "'0x1fffffffffffffc'", "'0x1fffffffffffffd'",
         "57 bits"},
        {"'type':'i8','tile':[8],'pad':8,'lds_address':", "327664", "327672", "LDS"},
        {"'type':'i8','tile':[6,32],'waves':", "6", "5", "divide"},
        {"'type':'i8','tile':[6,32],'waves':", "12", "4", "unbroken"},
        {"'type':'i8','tile':[2,24],'waves':2,'pad':4,'pad_every':", "8", "16", "interval"},
    };
    struct dt_target *engine = test_target("engine");
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        lower(tdm_case(dt_arena_printf(test_arena(), "%s%s", rows[i].form, rows[i].taken)));
        const char *keys = dt_arena_printf(test_arena(), "%s%s", rows[i].form, rows[i].refused);
        const struct dt_answer answer = test_lower(engine, tdm_case(keys));
        if (answer.kind != DT_ANSWER_REFUSED) fail_msg("not refused: %s", keys);
        assert_contains(answer.text, rows[i].why);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(descriptors_have_the_known_words),
        cmocka_unit_test(each_wave_gets_the_addresses_and_extents_of_its_piece),
        cmocka_unit_test(padding_is_kept_exactly_when_it_can_be_encoded),
        cmocka_unit_test(each_limit_is_taken_and_what_lies_past_it_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
