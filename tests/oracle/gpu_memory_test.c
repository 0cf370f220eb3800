/* The machine's memory: bounds, alignment, buffers, copies in flight, and each rule on races. */
#include "tests/oracle/gpu.h"

#define BARRIER "call void @llvm.amdgcn.s.barrier()\n"
/* With two waves of 32 lanes, `%o` is the word of LDS of the same lane in the other wave. */
#define OTHER "%x = xor i32 %t, 32\n%o = getelementptr i32, " LDS " @lds, i32 %x\n"
#define STORE(value, at) "store i32 " value ", " LDS " " at "\n"
#define LOAD(at) "%r = load i32, " LDS " " at "\n"
#define UPDATE(at) "%u = atomicrmw add " LDS " " at ", i32 1 monotonic\n"
#define IN_WAVE(wave, name, body)                                                               \
    "%w" name " = lshr i32 %t, 5\n%c" name " = icmp eq i32 %w" name ", " wave "\nbr i1 %c" name \
    ", label %in" name ", label %past" name "\nin" name ":\n" body "br label %past" name        \
    "\npast" name ":\n"
#define FIRST(body) IN_WAVE("0", "a", body)
#define SECOND(body) IN_WAVE("1", "b", body)
#define PEEK "%v = load i32, " LDS " @lds\n"

static void races_in_lds_name_both_accesses(void **state) {
    (void)state;
    static const struct test_ending rows[] = {
        {{"gfx1250", OTHER STORE("%t", "%s") BARRIER LOAD("%o"), 2}, DT_END_RETURNED},
        {{"gfx1250", FIRST(STORE("1", "@lds")) SECOND(PEEK), 2},
         DT_END_UNDEFINED,
         "wave 1 reads LDS byte 0 (llvm.load, line 18), which wave 0 wrote (llvm.store, line 11) "
         "with no barrier between"},
        /* The order in which our waves run gives the right values here. */
        {{"gfx1250", FIRST(STORE("1", "@lds")) BARRIER PEEK SECOND(STORE("2", "@lds")), 2},
         DT_END_UNDEFINED,
         "wave 1 writes LDS byte 0 (llvm.store, line 20), which wave 0 read"},
        {{"gfx1250", STORE("%t", "@lds"), 2},
         DT_END_UNDEFINED,
         "wave 1 writes LDS byte 0 (llvm.store, line 7), which wave 0 wrote"},
        {{"gfx1250", STORE("7", "@lds") PEEK, 2}, DT_END_RETURNED},
        {{"gfx1250",
          "%f = "
          "call i32 @llvm.amdgcn.readlane.i32(i32 %t, i32 0)\n%g = xor i32 %f, undef\n" STORE(
              "%g", "@lds"),
          2},
         DT_END_RETURNED},
        {{"gfx1250", STORE("%t", "@lds") PEEK, 1}, DT_END_RETURNED},
        {{"gfx1250", UPDATE("@lds"), 2}, DT_END_RETURNED},
        {{"gfx1250", UPDATE("@lds") SECOND(PEEK), 2}, DT_END_UNDEFINED, "which wave 0 updated"},
        {{"gfx1250", FIRST(PEEK) SECOND(UPDATE("@lds")), 2}, DT_END_UNDEFINED, "wave 1 updates"},
        {{"gfx1250", FIRST(STORE("0", "@lds")) UPDATE("@lds"), 2},
         DT_END_UNDEFINED,
         "wave 1 updates"},
        {{"gfx1250", FIRST(UPDATE("@lds")) SECOND(STORE("0", "@lds")), 2},
         DT_END_UNDEFINED,
         "which wave 0 updated"},
        /* Workgroups share nothing. */
        {{"gfx1250", OTHER STORE("%t", "%s") BARRIER LOAD("%o"), 2, 2}, DT_END_RETURNED},
        {{"sm80",
          "%u = call i32 asm \"atom.shared.add.u32 $0, [ $1 + 0 ], 1;\", \"=r,r\"(" LDS " @lds)",
          2},
         DT_END_RETURNED},
    };
    test_check_endings(rows, DT_COUNT(rows));
    const struct test_outcome outcome = test_run(rows[1].kernel);
    assert_true(outcome.notes.is_race);
    assert_string_equal(outcome.notes.rule, "race");
}

#define COPY(to)                                                                      \
    "call void @llvm.amdgcn.global.load.async.to.lds.b32(" GLOBAL " %gi, " LDS " " to \
    ", i32 0, i32 0)\n"
#define WAIT(left) "call void @llvm.amdgcn.s.wait.asynccnt(i16 " left ")\n"
#define HIGH "%h = getelementptr i8, " LDS " %s, i32 512\n"
#define DMA(kind)                                                                                \
    "call void @llvm.amdgcn.global.load." kind "(" GLOBAL " %gi, " LDS " %s, i32 4, i32 0, i32 " \
    "0)\n"
#define RELEASE "fence syncscope(\"workgroup\") release\n"
#define MARK "call void @llvm.amdgcn.asyncmark()\n"
#define CP_ASYNC(bytes)                                                                            \
    "call void asm \"cp.async.ca.shared.global [ $0 + 0 ], [ $1 + 0 ], 0x4, $2;\", \"r,l,r\"(" LDS \
    " %s, " GLOBAL " %gi, i32 " bytes ")\n"
#define COMMIT "call void @llvm.nvvm.cp.async.commit.group()\n"
#define WAIT_GROUP(left) "call void @llvm.nvvm.cp.async.wait.group(i32 " left ")\n"

static void a_copy_is_in_flight_until_a_wait_finishes_it(void **state) {
    (void)state;
    static const char flight[] = "no wait has finished it";
    static const struct test_ending endings[] = {
        {{"gfx1250", COPY("%s") BARRIER LOAD("%s")},
         DT_END_UNDEFINED,
         "wave 0 reads LDS byte 0 (llvm.load, line 9), which a copy of wave 0 "
         "(llvm.amdgcn.global.load.async.to.lds.b32, line 7) still writes"},
        {{"gfx1250", COPY("%s") STORE("1", "%s")}, DT_END_UNDEFINED, flight},
        {{"gfx1250", HIGH COPY("%s") COPY("%h") WAIT("1") LOAD("%h")}, DT_END_UNDEFINED, flight},
        {{"gfx1250", COPY("%s") RELEASE LOAD("%s")}, DT_END_UNDEFINED, flight},
        {{"gfx1250", COPY("%s") "call void @llvm.amdgcn.s.wait.tensorcnt(i16 0)\n" LOAD("%s")},
         DT_END_UNDEFINED,
         flight},
        {{"gfx1250", OTHER COPY("%s") BARRIER WAIT("0") SECOND("%v = load i32, " LDS " %o\n"), 2},
         DT_END_UNDEFINED,
         "no barrier between"},
        {{"gfx1250", OTHER FIRST("%v = load i32, " LDS " %o\n") COPY("%s"), 2},
         DT_END_UNDEFINED,
         "which wave 0 read"},
        /* A copy that no lane of the wave ran does not count. */
        {{"gfx1250", HIGH COPY("%s") FIRST(COPY("%h")) WAIT("1") LOAD("%s"), 2},
         DT_END_UNDEFINED,
         "wave 1 reads"},
        {{"gfx942", DMA("lds") "call void @llvm.amdgcn.s.waitcnt(i32 49279)\n" LOAD("%s")},
         DT_END_UNDEFINED,
         flight},
        {{"gfx950", DMA("async.lds") RELEASE LOAD("%s")}, DT_END_UNDEFINED, flight},
        {{"gfx950",
          DMA("async.lds") MARK "call void @llvm.amdgcn.wait.asyncmark(i16 1)\n" LOAD("%s")},
         DT_END_UNDEFINED,
         flight},
        {{"sm80", CP_ASYNC("4") WAIT_GROUP("0") LOAD("%s")}, DT_END_UNDEFINED, flight},
        {{"sm80", CP_ASYNC("4") COMMIT WAIT_GROUP("1") LOAD("%s")}, DT_END_UNDEFINED, flight},
        {{"gfx1250", "%v = load i32, " LDS " %s\n" COPY("%s"), 1, 2}, DT_END_RETURNED},
    };
    static const struct test_answers answers[] = {
        {{"gfx1250", HIGH COPY("%s") COPY("%h") WAIT("1") LOAD("%s")}, 1, {{5, 105}}},
        {{"gfx1250", OTHER COPY("%s") WAIT("0") BARRIER LOAD("%o"), 2}, 2, {{0, 132}, {33, 101}}},
        {{"gfx942", DMA("lds") RELEASE LOAD("%s"), 2}, 1, {{70, 170}}},
        {{"gfx942", DMA("lds") "call void @llvm.amdgcn.s.waitcnt(i32 3952)\n" LOAD("%s")},
         1,
         {{9, 109}}},
        {{"gfx950",
          DMA("async.lds") MARK MARK "call void @llvm.amdgcn.wait.asyncmark(i16 1)\n" LOAD("%s")},
         1,
         {{9, 109}}},
        {{"sm80", CP_ASYNC("4") COMMIT COMMIT WAIT_GROUP("1") LOAD("%s")}, 1, {{9, 109}}},
        {{"sm80", CP_ASYNC("0") COMMIT WAIT_GROUP("0") LOAD("%s")}, 1, {{9, 0}}},
    };
    test_check_endings(endings, DT_COUNT(endings));
    test_check_answers(answers, DT_COUNT(answers));
}

/* A tile of four words, of which three lie in the tensor. `first` is word 0 of group 1. */
#define TENSOR(operation, pointer, first, groups)                                                  \
    "%a = ptrtoint " GLOBAL " " pointer " to i64\n%b = or i64 %a, -9223372036854775808\n"          \
    "%c = insertelement <2 x i64> <i64 1, i64 0>, i64 %b, i32 1\n%g = bitcast <2 x i64> %c to <4 " \
    "x i32>\n"                                                                                     \
    "call void @llvm.amdgcn.tensor." operation "(<4 x i32> %g, <8 x i32> <i32 " first              \
    ", i32 196608, i32 0, i32 262144, i32 0, i32 0, i32 0, i32 0>, " groups "i32 0)\n"
#define FOUR "<4 x i32> zeroinitializer, <4 x i32> zeroinitializer, "
#define FIVE FOUR "<8 x i32> zeroinitializer, "
#define PLAIN "131072"
#define PADDED "1179648" /* a word after every two */
#define WAIT_TENSOR "call void @llvm.amdgcn.s.wait.tensorcnt(i16 0)\n"

static void tensor_copies_go_through_the_tdm_machine(void **state) {
    (void)state;
    static const struct test_answers answers[] = {
        {{"gfx1250",
          STORE("7", "%s") TENSOR("load.to.lds.d2", "%in", PLAIN, "") WAIT_TENSOR LOAD("%s")},
         4,
         {{0, 100}, {2, 102}, {3, 0}, {4, 7}}},
        {{"gfx1250",
          STORE("7", "%s") TENSOR("load.to.lds", "%in", PADDED, FOUR) WAIT_TENSOR LOAD("%s")},
         4,
         {{1, 101}, {2, 7}, {3, 102}, {4, 0}}},
        {{"gfx1250", STORE("%t", "%s") TENSOR("store.from.lds", "%out", PADDED, FIVE)},
         3,
         {{1, 1}, {2, 2}, {3, TEST_UNTOUCHED}}},
    };
    static const struct test_ending endings[] = {
        {{"gfx1250", TENSOR("load.to.lds", "%in", PLAIN, FIVE) WAIT("0") LOAD("%s")},
         DT_END_UNDEFINED,
         "still writes"},
        {{"gfx1250", TENSOR("store.from.lds", "%out", PLAIN, FOUR) STORE("1", "%s")},
         DT_END_UNDEFINED,
         "still reads"},
        {{"gfx1250",
          TENSOR("store.from.lds", "%out", PLAIN, FOUR) PEEK WAIT_TENSOR STORE("1", "%s")},
         DT_END_RETURNED},
        {{"gfx1250", TENSOR("load.to.lds", "%in", "655360", FOUR)},
         DT_END_UNSUPPORTED,
         "with iteration"},
        {{"gfx1250", TENSOR("load.to.lds", "%in", PLAIN, FOUR "<8 x i32> splat (i32 1), ")},
         DT_END_UNSUPPORTED,
         "a fifth group"},
        {{"gfx1250",
          TENSOR("load.to.lds", "%in", PLAIN,
                 "<4 x i32> <i32 0, i32 0, i32 0, i32 65536>, <4 x i32> zeroinitializer, ")},
         DT_END_UNDEFINED,
         "in the descriptor of wave 0, a tile_dim is 0"},
    };
    test_check_answers(answers, DT_COUNT(answers));
    test_check_endings(endings, DT_COUNT(endings));
}

#define RESOURCE(pointer, bytes)                                                         \
    "%b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(" GLOBAL " " pointer \
    ", i16 0, i64 " bytes ", i32 159744)\n%f = shl i32 %t, 2\n"
#define BUFFER_LOAD \
    "%r = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %b, i32 %f, "

static void a_buffer_resource_drops_what_is_out_of_range(void **state) {
    (void)state;
    static const struct test_answers rows[] = {
        {{"gfx942", RESOURCE("%in", "8") BUFFER_LOAD "i32 40, i32 0)"}, 2, {{1, 111}, {2, 0}}},
        {{"gfx942",
          RESOURCE("%out",
                   "12") "%e = shl i32 %t, 3\ncall void @llvm.amdgcn.raw.ptr.buffer.store.v2i32("
                         "<2 x i32> <i32 5, i32 6>, ptr addrspace(8) %b, i32 %e, i32 0, i32 0)"},
         3,
         {{1, 6}, {2, 5}, {3, TEST_UNTOUCHED}}},
        {{"gfx942",
          RESOURCE("%in",
                   "8") "%r = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.cmpswap.i32(i32 %t, "
                        "i32 100, ptr addrspace(8) %b, i32 0, i32 0, i32 0)"},
         3,
         {{0, 100}, {1, 0}, {2, 0}}},
        {{"gfx942",
          RESOURCE("%in", "8")
              STORE("7", "%s") "call void @llvm.amdgcn.raw.ptr.buffer.load.lds("
                               "ptr addrspace(8) %b, " LDS
                               " @lds, i32 4, i32 %f, i32 0, i32 0, i32 0)\n" RELEASE LOAD("%s")},
         2,
         {{1, 101}, {2, 0}}},
        {{"gfx942",
          RESOURCE("%in", "8") "%o = call i32 @llvm.amdgcn.raw.ptr.buffer.atomic.sub.i32(i32 3, "
                               "ptr addrspace(8) %b, i32 %f, i32 0, i32 0)\n"
                               "%r = load i32, " GLOBAL " %gi"},
         2,
         {{1, 98}, {2, 102}}},
    };
    test_check_answers(rows, DT_COUNT(rows));
}

static void accesses_keep_to_bounds_and_alignment(void **state) {
    (void)state;
    static const struct test_ending rows[] = {
        {{"gfx942", STORE("1", "%s"), 4}, DT_END_RETURNED},
        {{"gfx942", STORE("1", "%s"), 5},
         DT_END_OUT_OF_BOUNDS,
         "wave 4 uses bytes 1024 to 1027 of LDS, of which 1024"},
        {{"gfx942", "%p = getelementptr i8, " LDS " %s, i32 -4\n" LOAD("%p")},
         DT_END_OUT_OF_BOUNDS,
         "bytes -4 to -1 of LDS"},
        {{"gfx1250", STORE("1", "inttoptr (i32 2147483647 to " LDS ")")}, DT_END_RETURNED},
        {{"gfx942", "%v = load <2 x i32>, " GLOBAL " %gi, align 4", 16},
         DT_END_OUT_OF_BOUNDS,
         "of a buffer of 4096"},
        {{"gfx942", RESOURCE("%in", "2147483646") BUFFER_LOAD "i32 4096, i32 0)"},
         DT_END_OUT_OF_BOUNDS,
         "bytes 4096 to"},
        {{"gfx942", "%v = load <2 x i32>, " GLOBAL " %gi, align 8"},
         DT_END_UNDEFINED,
         "byte 4 of a buffer as if aligned to 8"},
        {{"gfx942", "store i64 0, " LDS " %s, align 8"},
         DT_END_UNDEFINED,
         "byte 4 of LDS as if aligned to 8"},
        {{"sm80",
          "call void asm \"st.global.v2.b32 [ $0 + 0 ], { 1, 2 };\", \"l\"(" GLOBAL " %go)"},
         DT_END_UNDEFINED,
         "aligned to 8"},
        {{"gfx942", LOAD("poison")}, DT_END_UNDEFINED, "poison"},
    };
    test_check_endings(rows, DT_COUNT(rows));
}

#define NEIGHBOUR "store i32 %t, " GLOBAL " %go\n"
#define READ_WORD_3 "%p = getelementptr i32, " GLOBAL " %out, i32 3\n%v = load i32, " GLOBAL " %p\n"

static void global_bytes_that_threads_contest_are_noted(void **state) {
    (void)state;
    const struct test_outcome outcome =
        test_run((struct test_kernel){"gfx942", NEIGHBOUR READ_WORD_3});
    assert_int_equal(outcome.end, DT_END_RETURNED);
    assert_int_equal(outcome.notes.contested.count, 1);
    assert_int_equal(outcome.notes.contested.at[0].address, outcome.out_address + 12);
    assert_int_equal(outcome.notes.contested.at[0].bytes, 4);
    static const char *const calm[] = {NEIGHBOUR BARRIER READ_WORD_3, NEIGHBOUR NEIGHBOUR,
                                       READ_WORD_3,
                                       "%u = atomicrmw add " GLOBAL " %out, i32 1 monotonic"};
    for (size_t i = 0; i < DT_COUNT(calm); i++)
        assert_int_equal(test_run((struct test_kernel){"gfx942", calm[i], 2}).notes.contested.count,
                         0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(races_in_lds_name_both_accesses),
        cmocka_unit_test(a_copy_is_in_flight_until_a_wait_finishes_it),
        cmocka_unit_test(tensor_copies_go_through_the_tdm_machine),
        cmocka_unit_test(a_buffer_resource_drops_what_is_out_of_range),
        cmocka_unit_test(accesses_keep_to_bounds_and_alignment),
        cmocka_unit_test(global_bytes_that_threads_contest_are_noted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
