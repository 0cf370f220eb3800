#include "core/families/dma.h"
#include "tests/support/support.h"

static struct dt_answer lower(const char *target, const char *keys) {
    const char *json = test_case_json("dma", keys);
    return test_lower(test_target(target), test_case(json));
}

static const char *words_of(const char *target, const char *keys) {
    const struct dt_dma_program *program = test_program(lower(target, keys));
    const struct dt_descriptors *descriptors = &program->descriptors;
    assert_int_equal(descriptors->count, 1);
    const char *text = "";
    for (size_t i = 0; i < descriptors->at->word_count; i++)
        text = dt_arena_printf(test_arena(), "%s %08" PRIX32, text, descriptors->at->words[i]);
    return text + 1;
}

/* corpus/dma/known-answers.jsonl has the same cases, with the source of each. */
static void words_are_those_of_the_vendors_tools(void **state) {
    (void)state;
    static const struct {
        const char *keys, *words;
    } rows[] = {
        {"'type':'i8','elements':3416,'dims':[[61,56],[56,1]],'pads':[[2,1],[4,4]],'len':4096,"
         "'next_bd':0,'locks':[1,-1,0,1]",
         "00000400 040A0000 001C0000 107A000D 00000000 00820000 00000000 8140FF41"},
        {"'type':'i8','elements':8,'dims':[[8,1]],'pads':[[4,4]],'len':16,'next_bd':1,"
         "'locks':[1,-1,0,1]",
         "00000004 041A0000 00040000 00000000 00000000 00020000 00000000 8140FF41"},
        {"'type':'i32','elements':13,'dims':[[13,1]],'pads':[[2,1]],'len':16,'next_bd':1,"
         "'locks':[1,-1,0,1]",
         "00000010 081A0000 001A0000 00000000 00000000 00020000 00000000 8140FF41"},
        {"'type':'i32','address':64,'elements':13,'dims':[[13,1]],'pads':[[2,1]],'len':16,"
         "'locks':[1,-1,0,1]",
         "00000010 08020010 001A0000 00000000 00000000 00020000 00000000 8140FF41"},
        {"'type':'bf16','elements':4096,'len':4096,'next_bd':0,'locks':[1,-1,0,1]",
         "00000800 000A0000 00000000 00000000 00000000 00000000 00000000 8140FF41"},
        {"'type':'bf16','elements':4096,'dims':[[8,8],[64,64],[8,1]],'next_bd':1,"
         "'locks':[0,-1,1,1]",
         "00000800 001A0000 00080000 0080001F 00100003 00000000 00000000 8141FF40"},
        {"'type':'f32','tile_kind':'core','address':17408,'elements':4096,"
         "'dims':[[64,4],[16,256],[4,1]],'next_bd':2,'locks':[0,-1,1,1]",
         "04401000 00000000 001FE000 02008003 00000000 16043FE0"},
        {"'type':'i32','address':32768,'elements':8192,'dims':[[8,1024],[8,4],[32,32],[4,1]],"
         "'next_bd':6,'locks':[4,-1,5,1]",
         "00002000 006A2000 00080000 0040001F 00100003 000003FF 00000000 8145FF44"},
        {"'type':'i32','address':131072,'elements':4032,'dims':[[32,128],[32,1]],'offset':32,"
         "'next_bd':26,'locks':[9,-1,8,1]",
         "00000400 01AA8020 00400000 0040007F 00000000 00000000 00000000 8148FF49"},
        {"'type':'bf16','tile_kind':'shim','elements':16384,'dims':[[4,64],[64,256],[64,1]]",
         "00002000 00000000 00000000 02000000 8400007F 0000001F 00000000 02000000"},
        {"'type':'i32','elements':6,'dims':[[2,4],[2,1]],'pads':[[1,0],[1,1]],'len':12",
         "0000000C 04020000 00040000 08040003 00000000 00020000 00000000 80000000"},
        {"'type':'i32','address':4096,'elements':65,'dims':[[2,40],[3,10],[5,1]],"
         "'pads':[[5,6],[3,4],[1,2]],'len':1040",
         "00000410 04020400 000A0000 18060009 28040027 62040000 00000000 80000000"},
        {"'type':'i32','elements':2,'dims':[[1,2],[1,2],[1,1]],'pads':[[15,15],[31,31],[63,2]],"
         "'len':128898",
         "0001F782 FC020000 00020000 F8020001 78020001 FF840000 00000000 80000000"},
        {"'type':'i8','address':256,'elements':52,'dims':[[3,16],[12,1]],'pads':[[0,0],[252,252]],"
         "'offset':8,'len':1548",
         "00000183 FC020042 00060000 00060003 00000000 007E0000 00000000 80000000"},
        {"'type':'i16','address':65536,'elements':2408,'dims':[[3,1024],[2,256],[4,32],[6,1]],"
         "'pads':[[0,0],[1,0],[0,2],[2,4]],'offset':2,'len':648,'next_bd':47,'locks':[63,-2,5,3]",
         "00000144 06FA4001 00060000 0008000F 0804007F 010401FF 00000000 8345FE7F"},
        {"'type':'i32','elements':131072,'dims':[[1,131072],[1023,100],[3,7]],'len':3069",
         "00000BFD 00020000 00060006 07FE0063 0003FFFF 00000000 00000000 80000000"},
        {"'type':'i64','address':8,'elements':32000,'dims':[[3,5],[2,1]],'pads':[[2,0],[1,3]],"
         "'len':30,'packet':[19,5],'iteration':[64,1000,7],'out_of_order_id':42,"
         "'tlast_suppress':true",
         "D9D4003C 08020002 80080000 10060009 00000000 000C0000 03FE03E7 80000000"},
        {"'type':'i32','tile_kind':'shim','address':20016819159840,'elements':1052667,"
         "'dims':[[2,1048576],[1023,4],[3,1]],'len':6138,'next_bd':15",
         "000017FA 87654320 00001234 00300000 BFF00003 000FFFFF 00000000 7E000000"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        assert_string_equal(words_of("engine", rows[i].keys), rows[i].words);
}

#define MEM "'type':'i32','elements':131072,"
#define BYTES "'type':'i8','elements':4096,"
#define CORE "'tile_kind':'core','type':'i32','elements':16384,"
#define SHIM "'tile_kind':'shim','type':'i32','elements':'0x200000000',"

static void each_limit_is_exact(void **state) {
    (void)state;
    static const struct {
        const char *format, *legal, *illegal, *refusal;
    } rows[] = {
        {BYTES "'len':%s", "4", "6", "len is not whole words"},
        {BYTES "'len':4,'address':2,'offset':%s", "2", "4", "does not start a word"},
        {MEM "'dims':[%s[1,1],[1,1],[1,1],[1,1]]", "", "[1,1],", "too many dimensions"},
        {CORE "'dims':[%s[1,1],[1,1],[1,1]]", "", "[1,1],", "too many dimensions"},
        {MEM "'dims':[[%s,1]]", "1", "0", "less than 1"},
        {MEM "'dims':[[2,%s]]", "1", "0", "step"},
        {BYTES "'dims':[[4,%s]]", "1", "4", "innermost stride"},
        {BYTES "'dims':[[2,8],[%s,1]]", "4", "6", "innermost size"},
        {BYTES "'dims':[[2,%s],[4,1]]", "4", "6", "outer stride"},
        {BYTES "'dims':[[%s,1]]", "4092", "4096", "wrap"},
        {CORE "'dims':[[%s,1],[1,1]]", "255", "256", "wrap"},
        {SHIM "'dims':[[2000,1],[%s,1],[1,1]]", "1023", "1024", "wrap"},
        {MEM "'dims':[[%s,1]]", "1", "4294967297", "wrap"},
        {MEM "'dims':[[1,%s]]", "131072", "131073", "step"},
        {CORE "'dims':[[1,%s]]", "8192", "8193", "step"},
        {SHIM "'dims':[[1,%s]]", "1048576", "1048577", "step"},
        {MEM "'len':%s", "131071", "131072", "length"},
        {CORE "'len':%s", "16383", "16384", "length"},
        {SHIM "'len':%s", "4294967295", "4294967296", "length"},
        {BYTES "'len':8,'offset':%s", "4088", "4092", "leaves its buffer"},
        {CORE "'dims':[[2,8192],[2,%s]]", "8191", "8192", "leaves its buffer"},
        {CORE "'len':2,'iteration':[3,%s,0]", "8191", "8192", "leaves its buffer"},
        {CORE "'len':1,'address':%s", "0", "4", "does not fit its memory"},
        {MEM "'dims':[[1,1]],'pads':[%s[0,0]]", "", "[0,0],", "one pair"},
        {"'tile_kind':'%s','type':'i32','elements':1,'dims':[[1,1]],'pads':[[0,0]]", "mem", "core",
         "only a memory tile"},
        {MEM "'direction':'s2mm','dims':[[1,1]],'pads':[[0,%s]]", "0", "1", "MM2S"},
        {BYTES "'dims':[[2,4],[4,1]],'pads':[[0,0],[%s,0]]", "4", "2", "innermost pad"},
        {BYTES "'dims':[[4,1]],'pads':[[0,%s]]", "252", "256", "too long"},
        {MEM "'dims':[[1,1],[1,1]],'pads':[[%s,0],[0,0]]", "31", "32", "too long"},
        {MEM "'dims':[[1,1],[1,1],[1,1]],'pads':[[0,%s],[0,0],[0,0]]", "15", "16", "too long"},
        {MEM "'dims':[[1,1],[1,1],[1,1],[1,1]],'pads':[[%s,0],[0,0],[0,0],[0,0]]", "0", "1",
         "too long"},
        {MEM "'dims':[[2,1]],'pads':[[1,1]],'len':%s", "4", "5", "padded product"},
        {MEM "'len':1,'next_bd':%s", "47", "48", "no such descriptor"},
        {CORE "'len':1,'next_bd':%s", "15", "16", "no such descriptor"},
        {MEM "'len':1,'packet':[%s,0]", "31", "32", "packet id"},
        {MEM "'len':1,'packet':[0,%s]", "7", "8", "packet type"},
        {MEM "'len':%s,'packet':[0,0]", "1", "0", "needs data"},
        {MEM "'len':1,'locks':[%s,0,0,0]", "63", "64", "no such lock"},
        {CORE "'len':1,'locks':[0,0,%s,0]", "15", "16", "no such lock"},
        {MEM "'len':1,'locks':[0,%s,0,0]", "-64", "-65", "lock value"},
        {MEM "'len':1,'locks':[0,0,0,%s]", "63", "64", "lock value"},
        {MEM "'len':1,'iteration':[%s,1,0]", "64", "65", "wrap"},
        {MEM "'len':1,'iteration':[4,1,%s]", "3", "4", "below its wrap"},
        {MEM "'len':1,'pad_value':7,'device':'%s'", "npu2", "npu1", "pad value"},
        {MEM "'dims':[[%s,1]],'device':{'mem':{'max_wrap':9}}", "9", "10", "wrap"},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++) {
        const char *legal = dt_arena_printf(test_arena(), rows[i].format, rows[i].legal);
        const char *illegal = dt_arena_printf(test_arena(), rows[i].format, rows[i].illegal);
        if (lower("engine", legal).kind != DT_ANSWER_PROGRAM) fail_msg("refused: %s", legal);
        const struct dt_answer answer = lower("engine", illegal);
        if (answer.kind != DT_ANSWER_REFUSED) fail_msg("accepted: %s", illegal);
        assert_contains(answer.text, rows[i].refusal);
    }
}

static void faults_write_the_words_that_the_driver_did(void **state) {
    (void)state;
    assert_string_equal(words_of("fault:dma-06", CORE "'dims':[[2,512],[256,1]]"),
                        "00000200 00000000 003FE000 00400000 00000000 02000000");
    assert_string_equal(words_of("fault:dma-12", MEM "'dims':[[2,0],[4,1]]"),
                        "00000008 00020000 00080000 0005FFFF 00000000 00000000 00000000 80000000");
}

static void ill_formed_cases_are_errors(void **state) {
    (void)state;
    assert_contains(test_case_error("{'family':'dma','type':'i4'}"), "whole bytes");
    assert_contains(test_case_error("{'family':'dma','type':'i8','locks':[1,2]}"), "locks");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_are_those_of_the_vendors_tools),
        cmocka_unit_test(each_limit_is_exact),
        cmocka_unit_test(faults_write_the_words_that_the_driver_did),
        cmocka_unit_test(ill_formed_cases_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
