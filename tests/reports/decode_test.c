#include "tests/support/shell.h"

#define DMA_WORDS "0x400 0x040a0000 0x001c0000 0x107a000d 0 0x00820000 0 0x8140ff41"

static void every_form_gives_the_same_descriptor(void **state) {
    (void)state;
    static const char *const forms[] = {
        "00000400 040A0000 001c0000 107a000d 00000000 00820000 00000000 8140ff41",
        "1024 67764224 1835008 276430861 0 8519680 0 -2126446783",
        "'[1024, 67764224, 1835008, 276430861, 0, 8519680, 0, 2168520513]'",
        ("'<8 x i32> <i32 1024, i32 67764224, i32 1835008, i32 276430861, i32 0, i32 8519680, "
         "i32 0, i32 -2126446783>'"),
        "'dense<[1024, 67764224, 1835008, 276430861, 0, 8519680, 0, -2126446783]> : vector<8xi32>'",
        "'0x1000:\t0x400\t0x040a0000\t0x001c0000\t0x107a000d\n0x1010:\t0 0x820000 0 0x8140ff41'",
        "'$1 = {0x400, 0x40a0000, 0x1c0000, 0x107a000d, 0x0, 0x820000, 0x0, 0x8140ff41}'",
    };
    const char *text = test_expect(0, "difftest decode dma " DMA_WORDS);
    assert_contains(text, "D1_WRAP    61      (rows; 0 never wraps)\n");
    assert_contains(text, "stream bytes 132 to 187  from memory byte 0\n");
    for (size_t i = 0; i < DT_COUNT(forms); i++)
        assert_string_equal(test_expect(0, "difftest decode dma %s", forms[i]), text);
}

static void tdm_takes_two_groups_or_four(void **state) {
    (void)state;
    const char *words = "1 0x40 0x1000 0x80000000 0x110000 0x30000 0x20000 0x40000 2 8 0 0";
    const char *text = test_expect(0, "difftest decode tdm %s", words);
    assert_contains(text, "the tile <2x4> at [0, 0] of a tensor<2x3xi16> with strides [8, 1] from "
                          "global byte 0x1000 to LDS byte 64, skipping 4 bytes after every 8.\n"
                          "          LDS bytes 64 to 69  from global byte 4096\n"
                          "          LDS bytes 70 to 71  zero\n"
                          "          LDS bytes 76 to 81  from global byte 4112\n");
    const json_t *json =
        test_last_json(test_expect(0, "difftest decode tdm --json %s 0 0 0 0 0 0 0 1", words));
    assert_int_equal(test_number(json_object_get(json, "fields"), "lds_addr"), 64);
    assert_string_equal(json_string_value(json_array_get(json_object_get(json, "flaws"), 0)),
                        "a bit outside every field is set");
}

static void the_tile_kind_and_the_device_count(void **state) {
    (void)state;
    assert_contains(test_expect(0, "difftest decode dma --tile-kind core 0x4002 0 0 0 0 0"),
                    "flaw      VALID is 0, ");
    assert_contains(test_expect(0, "difftest decode dma --tile-kind shim -1 0 0 0 0 0 0 0x2000000"),
                    "sends 4294967295 words");
    test_write("small.json", test_json("{'family':'dma','base':'npu1','mem':{'max_wrap':60}}"));
    assert_contains(test_expect(0, "difftest decode dma --device small.json " DMA_WORDS),
                    "D1_WRAP is 61, past the longest wrap");
}

static void bad_words_get_their_cause(void **state) {
    (void)state;
    static const struct {
        const char *arguments, *cause;
    } rows[] = {
        {"dma 10000000 0 0 0 0 0 0 0", "\"10000000\" is ambiguous: write 0x"},
        {"dma 0000000a 12", "\"0000000a\" is bare hex, but \"12\" looks decimal"},
        {"dma 0400", "hex needs 0x, or exactly 8 digits"},
        {"dma 0xg", "\"0xg\" is not a number"},
        {"dma 4294967296", "does not fit a word"},
        {"dma -2147483649", "does not fit a word"},
        {"dma 4294967295 -2147483648", "has 8 words, not 2"},
        {"dma ,", "found no word"},
        {"tdm $(seq 21)", "more than 20 words"},
        {"tdm 1 --tile-kind mem", "tdm has no kinds of tile"},
        {"tdm 1 --device npu1", "--device"},
        {"fold 1", "fold has no descriptor words"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const struct test_result result = test_shell("difftest decode %s", rows[i].arguments);
        assert_contains(result.errors, rows[i].cause);
        assert_int_equal(result.status, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FRESH_TEST(every_form_gives_the_same_descriptor),
        FRESH_TEST(tdm_takes_two_groups_or_four),
        FRESH_TEST(the_tile_kind_and_the_device_count),
        FRESH_TEST(bad_words_get_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
