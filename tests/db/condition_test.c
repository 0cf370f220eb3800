#include "db/condition.h"
#include "tests/support/support.h"

#define TDM                                                                                       \
    "{'family':'tdm','type':'f16','shape':[9,8],'strides':[70000,1],'origin':[6,0],'tile':[4,8]," \
    "'waves':2,'dynamic':{'tile':[2,null]}}"
#define DMA "{'family':'dma','type':'i32','tile_kind':'core','elements':99,'dims':[[2,30],[3,1]]}"
#define SPLAT "{'family':'splat','type':'f16'}"

static void terms_mean_what_the_manual_says(void **state) {
    (void)state;
    static const struct {
        const char *any, *holds, *does_not;
    } rows[] = {
        {TDM, "rank >= 2", "rank > 2"},
        {TDM, "bits = 16 and type is F16", "type is bf16"},
        {TDM, "strides >= 2^16", "strides[-1] >= 2^16"},
        {TDM, "strides[0] == 0x11170", "strides[2] != 5"},
        {TDM, "origin + tile > shape", "origin[-1] + tile[-1] > shape[-1]"},
        {TDM, "origin > -1 and origin <= 0", "origin < 0"},
        {TDM, "waves is set and shape is set", "pad_every is set"},
        {TDM, "dynamic is set and dynamic.tile = 2", "dynamic.shape is set"},
        {TDM, "device is gfx1250 and nothing else", "device is custom"},
        {TDM, "tile_dim0 differs", "tile_dim1 differs"},
        {TDM, "it says \"this and that\" and waves = 2", "it says \"this or that\""},
        {DMA, "tile_kind is core and tlast_suppress is false", "direction is s2mm"},
        {DMA, "dims.second = 30 and dims.first[-1] = 3", "dims.first = 30"},
        {DMA, "elements is set", "next_bd >= 0"},
        {SPLAT, "count = 1", "requires is set"},
    };
    for (size_t i = 0; i < 2 * DT_COUNT(rows); i++) {
        const char *text = i % 2 == 0 ? rows[i / 2].holds : rows[i / 2].does_not;
        const struct dt_evidence evidence = {test_case(rows[i / 2].any),
                                             "not this and that",
                                             true,
                                             {1, (const char *[]){"tile_dim0"}}};
        struct dt_condition condition;
        struct dt_error error;
        if (!dt_condition_read(evidence.any->family, text, &condition, test_arena(), &error))
            fail_msg("%s: %s", text, error.text);
        if (dt_condition_holds(&condition, &evidence) != (i % 2 == 0)) fail_msg("%s", text);
    }
}

static void a_bad_condition_is_refused_with_its_fault(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"", "expected a key or a number at its end"},
        {"waves > 1 and", "expected a key or a number at its end"},
        {"waves > 1 or pad > 1", "expected \"and\" at \"or pad > 1\""},
        {"wavs > 1", "unknown key \"wavs\""},
        {"waves", "expected \"is\", \"differs\" or a comparison"},
        {"waves is big", "waves cannot be \"big\""},
        {"rank is set", "\"is\" follows one key"},
        {"type > 8", "type is no number"},
        {"pad.first > 1", "pad has no part \"first\""},
        {"pad > 2^63", "a whole number up to 2^62"},
        {"pad > 99999999999999999999", "a whole number up to 2^62"},
        {"tile[1 > 2", "expected ]"},
        {"pad + pad + pad + pad > 1", "at most 3 parts"},
        {"it says \"open", "a text in double quotes"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        struct dt_condition condition;
        struct dt_error error;
        assert_false(
            dt_condition_read(&dt_tdm_family, rows[i][0], &condition, test_arena(), &error));
        assert_contains(error.text, rows[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terms_mean_what_the_manual_says),
        cmocka_unit_test(a_bad_condition_is_refused_with_its_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
