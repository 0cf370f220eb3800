/* Runs small kernels on the machine. */
#ifndef DT_TESTS_ORACLE_GPU_H
#define DT_TESTS_ORACLE_GPU_H

#include "core/device.h"
#include "ir/llvm/llvm.h"
#include "oracle/gpu/gpu.h"
#include "tests/support/support.h"

#include <string.h>

enum { TEST_WORDS = 1024, TEST_LDS_BYTES = 1024, TEST_UNTOUCHED = -1, TEST_POISON = -999 };

/* The body of a kernel. It has the words of `%in`, which count up from 100, and those of `%out`;
 * its thread's number `%t`; and `%gi`, `%go` and `%s`, which point at its own word of `%in`, of
 * `%out` and of LDS. It leaves a result in `%r`, which goes to its word of `%out`. */
struct test_kernel {
    const char *device, *body;
    int64_t waves;      /* 0 is 1 */
    int64_t programs;   /* likewise */
    const char *others; /* functions and globals */
};

struct test_outcome {
    enum dt_end end;
    const char *why;
    struct dt_gpu_notes notes;
    uint64_t out_address;
    int32_t out[TEST_WORDS];
};

#define LDS "ptr addrspace(3)"
#define GLOBAL "ptr addrspace(1)"

static inline struct test_outcome test_launch(const struct dt_ir_module *module,
                                              struct test_kernel kernel) {
    struct dt_arena arena = {0};
    struct dt_world world = {&arena, .steps_left = DT_MAX_STEPS};
    struct dt_thread host = {&world};
    struct dt_element pointers[2];
    for (size_t b = 0; b < 2; b++) {
        pointers[b] = dt_exact(dt_allocate(&host, 4L * TEST_WORDS, DT_BUFFER_GIVEN)->address, 64);
        for (uint64_t i = 0; i < TEST_WORDS; i++)
            dt_store(&host, (uint64_t)pointers[b].bits + 4 * i, 32,
                     dt_exact(b == 0 ? 100 + (int64_t)i : TEST_UNTOUCHED, 32));
    }
    const struct dt_gpu_launch launch = {
        dt_gpu_kernel(module, "k"),
        (const struct dt_kernel_device *)dt_device_named(&dt_kernel_family, kernel.device),
        DT_MAX(kernel.waves, 1),
        {1, {DT_MAX(kernel.programs, 1)}},
        TEST_LDS_BYTES,
        pointers,
        2};
    struct test_outcome outcome = {.out_address = (uint64_t)pointers[1].bits};
    outcome.end = dt_gpu_run(&world, &launch, &outcome.notes);
    outcome.why = dt_arena_printf(test_arena(), "%s", world.why ? world.why : "");
    if (outcome.notes.contested.count > 0)
        outcome.notes.contested.at =
            dt_arena_copy(test_arena(), outcome.notes.contested.at,
                          outcome.notes.contested.count * sizeof(struct dt_gpu_span));
    for (uint64_t i = 0; i < TEST_WORDS; i++) {
        const struct dt_element word = dt_load(&host, outcome.out_address + 4 * i, 32);
        outcome.out[i] = word.mark == DT_POISON ? TEST_POISON : (int32_t)word.bits;
    }
    dt_arena_free(&arena);
    return outcome;
}

/* The body starts on line 7. */
static inline struct test_outcome test_run(struct test_kernel kernel) {
    const char *text = dt_arena_printf(
        test_arena(),
        "define void @k(" GLOBAL " %%in, " GLOBAL " %%out) {\n"
        "entry:\n"
        "%%t = call i32 @llvm.%s.x()\n"
        "%%gi = getelementptr i32, " GLOBAL " %%in, i32 %%t\n"
        "%%go = getelementptr i32, " GLOBAL " %%out, i32 %%t\n"
        "%%s = getelementptr i32, " LDS " @lds, i32 %%t\n"
        "%s\n%s\nret void\n}\n@lds = external addrspace(3) global [0 x i8], align 16\n%s",
        kernel.device[0] == 's' ? "nvvm.read.ptx.sreg.tid" : "amdgcn.workitem.id", kernel.body,
        strstr(kernel.body, "%r = ") ? "store i32 %r, " GLOBAL " %go" : "",
        kernel.others ? kernel.others : "");
    struct dt_error error;
    const struct dt_ir_module *module = dt_ir_parse_llvm(text, test_arena(), &error);
    if (!module) fail_msg("%s in\n%s", error.text, text);
    return test_launch(module, kernel);
}

/* The kernel ends, and these threads have these results. */
struct test_answers {
    struct test_kernel kernel;
    size_t count;
    int64_t pairs[6][2];
};

static inline void test_check_answers(const struct test_answers *rows, size_t count) {
    for (const struct test_answers *row = rows; row < rows + count; row++) {
        const struct test_outcome outcome = test_run(row->kernel);
        if (outcome.end != DT_END_RETURNED) fail_msg("%s\nends: %s", row->kernel.body, outcome.why);
        for (size_t i = 0; i < row->count; i++)
            if (outcome.out[row->pairs[i][0]] != (int32_t)row->pairs[i][1])
                fail_msg("%s\nthread %d has %d", row->kernel.body, (int)row->pairs[i][0],
                         outcome.out[row->pairs[i][0]]);
    }
}

/* The kernel ends in this way, for a reason that holds this text. */
struct test_ending {
    struct test_kernel kernel;
    enum dt_end end;
    const char *why;
};

static inline void test_check_endings(const struct test_ending *rows, size_t count) {
    for (const struct test_ending *row = rows; row < rows + count; row++) {
        const struct test_outcome outcome = test_run(row->kernel);
        if (outcome.end != row->end || (row->why && !strstr(outcome.why, row->why)))
            fail_msg("%s\nends as %d: %s", row->kernel.body, (int)outcome.end, outcome.why);
    }
}

#endif
