#include "oracle/machine/tdm.h"
#include "tests/oracle/rulings.h"

#include <stdlib.h>

#define PROGRAM(bytes, fields) "{'program':{'lds_bytes':" #bytes ",'descriptors':[{" fields "}]}}"
#define PADDED(bytes, pad, every, fields)                                   \
    "{'program':{'lds_bytes':" #bytes ",'pad':" #pad ",'pad_every':" #every \
    ",'descriptors':[{" fields "}]}}"

/* Words are hex, group by group; those left out of the last group are 0. */
static struct dt_tdm_fields decode(const char *words) {
    struct dt_descriptor descriptor = {.word_count = 20};
    for (size_t i = 0; *words != '\0'; i++) {
        char *end = NULL;
        descriptor.words[i] = (uint32_t)strtoul(words, &end, 16);
        words = end;
    }
    struct dt_tdm_fields fields;
    struct dt_error error;
    assert_true(dt_tdm_decode(&descriptor, &fields, &error));
    return fields;
}

#define G0 "1 0 0 80000000 "

static void known_words_decode_to_their_fields(void **state) {
    (void)state;
    /* The fields that are not 0, in the order of enum dt_tdm_field. */
    static const char *const rows[][2] = {
        {G0 "20000 400000 800000 400000 80 40", "1 2 2 64 128 64 128 64"},
        {G0 "20000 400000 800000 400000 400080 40 400000 0 40 40 40 400000 40 400000 400000",
         "1 2 2 64 128 64 64 64 64 128 64 64 64 64 64 64 64"},
        {"1 480 34568840 80000012 2d10000 180000 80000 200000 10 40",
         "1 2 78187497536 1152 1 1 3 1 32 16 24 8 64"},
        {G0 "100000 640000 0 400000", "1 2 1 64 100"},
        {G0 "ffd30000 86a00000 11700001 800001 2 10 1",
         "1 2 3 1 7 127 128 2 100000 70000 4294967312"},
        {G0 "10000 60000 50000 80000 30005 11170 56780000 1234 4 3 3456789a 30012 456789ab "
            "11710123 20001",
         "1 2 1 8 5 3 3 2 6 5 4 3 70001 70000 305419896 78187493530 1250999896491"},
        {G0 "20000 40000 30000 40000 20003 4 c0000 0 2", "1 2 2 4 3 2 4 3 2 4 12"},
        {G0 "20000 40000 20000 40000 20002 4 80000 0 2 3 10 30000", "1 2 2 4 2 2 3 4 2 2 3 4 8 16"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_tdm_fields fields = decode(rows[i][0]);
        const char *values = "";
        for (size_t field = 0; field < DT_TDM_FIELD_COUNT; field++) {
            const int64_t value = dt_tdm_read_field(&fields, field).value;
            if (value != 0) values = dt_arena_printf(test_arena(), "%s %" PRId64, values, value);
        }
        assert_string_equal(values + 1, rows[i][1]);
    }
}

static void known_words_move_the_known_elements(void **state) {
    (void)state;
    /* A character for each dword of LDS: its source in hex, z for zero, - for untouched. */
    static const char *const rows[][2] = {
        {G0 "20000 100000 0 100000", "0123456789abcdef-"},
        {G0 "120000 40000 0 40000", "01-23-"},
        {G0 "20000 20000 20000 20000 20003 2 60000 0 2", "0123zz6789zz-"},
        {G0 "20000 20000 0 20000 2 2", "zzzz-"},
        {"0 0 0 80000000 60000 40008 0 40000", "----"},
        {G0 "20000 80000 0 100000", "01234567zzzzzzzz-"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct dt_tdm_fields fields = decode(rows[i][0]);
        struct dt_runs lds = {.arena = test_arena()};
        dt_tdm_run(&fields, 327680, &lds);
        for (int64_t slot = 0; rows[i][1][slot] != '\0'; slot++) {
            const int64_t source = dt_runs_source(&lds, 4 * slot);
            const int blank = source == DT_SOURCE_ZERO ? 'z' : '-';
            assert_int_equal(dt_is_address(source) ? "0123456789abcdef"[source / 4] : blank,
                             rows[i][1][slot]);
        }
    }
}

#define ROW "'type':'i8','tile':[16]"
#define ROW_FIELDS "'tile_dim0':16,'tensor_dim0':16"
#define GRID "'type':'i8','tile':[2,4]"
#define GRID_FIELDS "'tile_dim0':4,'tile_dim1':2,'tensor_dim1':2,"
#define CUBE_FIELDS                                                                               \
    "'tile_dim0':4,'tile_dim1':3,'tile_dim2':2,'tensor_dim0':4,'tensor_dim1':3,'tensor_dim2':2,'" \
    "tensor_dim0_stride':4,'tensor_dim1_stride':12"
#define PAD ",'pad':4,'pad_every':8"

static void past_bugs_are_told_from_their_fixes(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {GRID, PROGRAM(8, GRID_FIELDS "'tensor_dim0':4,'tensor_dim0_stride':4"), "agree"},
        {GRID, PROGRAM(8, GRID_FIELDS "'tensor_dim0':4,'tensor_dim0_stride':1"),
         "wrong-value wrong-data"},
        {GRID ",'strides':[4294967312,1]",
         PROGRAM(8, GRID_FIELDS "'tensor_dim0':4,'tensor_dim0_stride':4294967312"), "agree"},
        {GRID ",'strides':[4294967312,1]",
         PROGRAM(8, GRID_FIELDS "'tensor_dim0':4,'tensor_dim0_stride':16"),
         "wrong-value wrong-data"},
        {ROW ",'pad':16,'pad_every':2048", PROGRAM(16, ROW_FIELDS), "agree"},
        {ROW ",'pad':16,'pad_every':2048",
         PADDED(32, 16, 2048, ROW_FIELDS ",'pad_enable':1,'pad_amount':3"),
         "wrong-value missing-data"},
        {GRID ",'shape':[2,6],'origin':[0,4]",
         PROGRAM(8, GRID_FIELDS "'global_addr':4,'tensor_dim0':2,'tensor_dim0_stride':6"), "agree"},
        {GRID ",'shape':[2,6],'origin':[0,4]",
         PROGRAM(8, GRID_FIELDS "'global_addr':4,'tensor_dim0':6,'tensor_dim0_stride':6"),
         "wrong-value wrong-data"},
        {"'type':'i8','tile':[4],'origin':[-1],'global_address':8", PROGRAM(4, "'tile_dim0':4"),
         "agree"},
        {"'type':'i8','tile':[4],'origin':[-1],'global_address':8",
         PROGRAM(4, "'tile_dim0':4,'tensor_dim0':5,'global_addr':7"), "accepted-illegal origin"},
        {"'type':'i8','tile':[8],'shape':[16]", PROGRAM(8, ROW_FIELDS),
         "out-of-bounds write-outside"},
        {"'type':'i8','tile':[2,3,4]", PROGRAM(24, CUBE_FIELDS), "agree"},
        {"'type':'i8','tile':[2,3,4]", PROGRAM(24, CUBE_FIELDS ",'tile_dim3':2"),
         "wrong-value missing-data"},
        {ROW ",'shape':[4],'origin':[11]",
         PROGRAM(16, "'tile_dim0':16,'global_addr':11,'tensor_dim0':4294967289"),
         "out-of-bounds read-outside"},
    };
    CHECK_RULINGS("tdm", rulings);
}

static void each_rule_of_a_program_has_its_verdict(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {ROW, PROGRAM(16, ROW_FIELDS ",'early_timeout':1,'pad_amount':9,'tensor_dim3':7"), "agree"},
        {ROW,
         PROGRAM(16, "'tile_dim0':8,'tensor_dim0':8},{'tile_dim0':8,'tensor_dim0':8,'lds_addr':8,'"
                     "global_addr':8"),
         "agree"},
        {ROW, PROGRAM(16, ROW_FIELDS ",'count':2"), "undefined count"},
        {ROW, PROGRAM(16, ROW_FIELDS ",'type':1"), "undefined type"},
        {ROW, PROGRAM(16, ROW_FIELDS ",'reserved1':1"), "undefined reserved"},
        {ROW, PROGRAM(16, ROW_FIELDS ",'tile_dim2':1"), "undefined tile-gap"},
        {ROW, PROGRAM(16, ROW_FIELDS ",'tile_dim1':65536"), "undefined field-width"},
        {ROW, PROGRAM(16, ROW_FIELDS ",'tile':1"), "crash nonsense"},
        {ROW, "{'program':{'lds_bytes':16,'descriptors':[[1,2]]}}", "crash nonsense"},
        {ROW, PROGRAM(16, ROW_FIELDS ",'gather_mode':1"), "unsupported gather mode"},
        {ROW ",'device':{'max_rank':1}", PROGRAM(16, ROW_FIELDS ",'tile_dim1':1"),
         "undefined rank"},
        {ROW ",'device':{'max_tile':15}", PROGRAM(16, ROW_FIELDS), "accepted-illegal tile"},
        {ROW ",'device':{'max_pad':0}", PROGRAM(16, ROW_FIELDS ",'pad_enable':1"),
         "undefined pad-amount"},
        {ROW ",'device':{'max_pad_every':8}",
         PROGRAM(16, ROW_FIELDS ",'pad_enable':1,'pad_interval':1"), "undefined pad-interval"},
        {ROW, PROGRAM(327681, ROW_FIELDS), "out-of-bounds lds"},
        {ROW, PROGRAM(16, ROW_FIELDS ",'tile_dim1':65535,'tile_dim2':65535,'tile_dim3':65535"),
         "wrong-value missing-data"},
        {ROW PAD, PADDED(20, 4, 8, ROW_FIELDS ",'pad_enable':1"), "agree"},
        {ROW PAD, PADDED(24, 4, 8, ROW_FIELDS ",'pad_enable':1"), "agree"},
        {ROW PAD, PADDED(25, 4, 8, ROW_FIELDS ",'pad_enable':1"), "wasteful allocation"},
        {ROW PAD, PADDED(19, 4, 8, ROW_FIELDS ",'pad_enable':1"), "out-of-bounds write-outside"},
        {ROW PAD, PROGRAM(16, ROW_FIELDS), "wasteful pad-kept"},
        {"'type':'i8','tile':[10]" PAD, PROGRAM(10, "'tile_dim0':10,'tensor_dim0':10"), "agree"},
        {"'type':'i8','tile':[10]" PAD,
         PADDED(14, 4, 8, "'tile_dim0':10,'tensor_dim0':10,'pad_enable':1"), "undefined pad-row"},
        {"'type':'i8','tile':[6]" PAD,
         PADDED(6, 4, 8, "'tile_dim0':6,'tensor_dim0':6,'pad_enable':1"), "agree"},
        {ROW PAD ",'dynamic':{'tile':[1]}", PROGRAM(16, ROW_FIELDS), "agree"},
        {ROW, PADDED(20, 4, 8, ROW_FIELDS ",'pad_enable':1"), "wrong-value pad-as-asked"},
        {"'type':'i4','tile':[32]", PROGRAM(16, ROW_FIELDS), "accepted-illegal element"},
        {"'type':'i8','tile':[65535,65535]", PROGRAM(16, ROW_FIELDS), "accepted-illegal lds"},
    };
    CHECK_RULINGS("tdm", rulings);
}

static void limits_are_judged_on_both_sides(void **state) {
    (void)state;
    static const struct ruling rulings[] = {
        {"'type':'i64','tile':[1]", REFUSAL, LEGAL},
        {"'type':'i128','tile':[1]", REFUSAL, "refused element"},
        {"'type':'i8','tile':[1,1,1,1,1]", REFUSAL, LEGAL},
        {"'type':'i8','tile':[1,1,1,1,1,1]", REFUSAL, "refused rank"},
        {"'type':'i8','tile':[65535]", REFUSAL, LEGAL},
        {"'type':'i8','tile':[65536]", REFUSAL, "refused tile"},
        {"'type':'i8','tile':[0]", REFUSAL, "refused tile"},
        {"'type':'i8','tile':[1],'shape':[4294967295]", REFUSAL, LEGAL},
        {"'type':'i8','tile':[1],'shape':[4294967296]", REFUSAL, "refused extent"},
        {"'type':'i8','tile':[1],'strides':[2]", REFUSAL, "refused inner-stride"},
        {"'type':'i8','tile':[1,1],'strides':['0xffffffffffff',1]", REFUSAL, LEGAL},
        {"'type':'i8','tile':[1,1],'strides':['0x1000000000000',1]", REFUSAL, "refused stride"},
        {"'type':'i8','tile':[1],'global_address':'0x1ffffffffffffff'", REFUSAL, LEGAL},
        {"'type':'i8','tile':[2],'global_address':'0x1ffffffffffffff'", REFUSAL, "refused address"},
        {"'type':'i8','tile':[2,6],'waves':4", REFUSAL, LEGAL},
        {"'type':'i8','tile':[2,3],'waves':4", REFUSAL, "refused waves"},
        {"'type':'i8','tile':[6,32],'waves':4", REFUSAL, "refused piece-run"},
        {"'type':'i8','tile':[16],'waves':4,'pad':4,'pad_every':8", REFUSAL, LEGAL},
        {"'type':'i8','tile':[24],'waves':2,'pad':4,'pad_every':8", REFUSAL, "refused piece-pad"},
        {"'type':'i8','tile':[8],'pad':8,'lds_address':327664", REFUSAL, LEGAL},
        {"'type':'i8','tile':[8],'pad':8,'lds_address':327665", REFUSAL, "refused lds"},
        {"'type':'i8','tile':[8],'dynamic':{'tile':[1]}", REFUSAL, MAY_REFUSE},
        {"'type':'i8','tile':[1],'shape':[4294967296],'dynamic':{'shape':[1]}", REFUSAL,
         NOT_JUDGED},
    };
    CHECK_RULINGS("tdm", rulings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_words_decode_to_their_fields),
        cmocka_unit_test(known_words_move_the_known_elements),
        cmocka_unit_test(past_bugs_are_told_from_their_fixes),
        cmocka_unit_test(each_rule_of_a_program_has_its_verdict),
        cmocka_unit_test(limits_are_judged_on_both_sides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
