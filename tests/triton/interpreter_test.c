/* Pins the reference from outside: Triton's own interpreter runs each of kernels.py, and ours its
 * TTIR. */
#include "oracle/judge/kernel/blame.h"
#include "tests/support/shell.h"

#include <string.h>

static json_t *outside(int interprets) {
    test_triton_python();
    return test_json_lines(test_expect(
        0, "TRITON_INTERPRET=%d \"$TRITON_PYTHON\" -B \"$SOURCE/tests/triton/outside.py\"",
        interprets));
}

static struct dt_kernel_input input_of(const struct dt_ir_op *kernel, const json_t *line) {
    struct dt_ints grid = {json_array_size(json_object_get(line, "grid"))};
    for (size_t d = 0; d < grid.count; d++)
        grid.at[d] = json_integer_value(json_array_get(json_object_get(line, "grid"), d));
    struct dt_arguments arguments;
    struct dt_kernel_input input = {0};
    struct dt_error error;
    if (!dt_arguments_read(json_object_get(line, "arguments"), &arguments, test_arena(), &error) ||
        !dt_kernel_input_for(kernel, &grid, &input, test_arena(), &error) ||
        !dt_kernel_input_read(&input, &arguments, test_arena(), &error))
        fail_msg("%s: %s", test_text(line, "name"), error.text);
    return input;
}

static void expect_same(const struct dt_ir_op *kernel, const json_t *before, const json_t *after) {
    const char *name = test_text(before, "name");
    const struct dt_kernel_input input = input_of(kernel, before), output = input_of(kernel, after);
    const struct dt_kernel_run *ours = dt_run_tensors(
        &input, (struct dt_launch){kernel},
        &(struct dt_world){test_arena(), .is_source = true, .steps_left = DT_MAX_STEPS});
    if (ours->world.end != DT_END_RETURNED) fail_msg("%s: %s", name, ours->world.why);
    struct dt_kernel_run theirs = {&output, {test_arena(), .steps_left = DT_MAX_STEPS}};
    theirs.launch.arguments = dt_kernel_input_place(&output, &(struct dt_thread){&theirs.world});
    const struct dt_kernel_difference difference = dt_compare_runs(ours, &theirs, NULL);
    if (difference.wrong > 0 || difference.open > 0 || difference.compared == 0)
        fail_msg("%s: %" PRId64 " elements are open and %" PRId64 " differ, from %zu[%" PRId64 "]",
                 name, difference.open, difference.wrong, difference.argument, difference.element);
}

static void the_reference_agrees_on_every_operation(void **state) {
    (void)state;
    const json_t *before = outside(0), *after = outside(1);
    assert_true(json_array_size(before) >= 30);
    assert_int_equal(json_array_size(before), json_array_size(after));
    struct dt_table used = {0};
    for (size_t i = 0; i < json_array_size(before); i++) {
        struct dt_error error;
        const json_t *line = json_array_get(before, i);
        const struct dt_ir_module *module =
            dt_ir_parse(test_text(line, "ir"), test_arena(), &error);
        assert_non_null(module);
        expect_same(dt_triton_kernel(module, NULL), line, json_array_get(after, i));
        for (const struct dt_ir_op *op = module->first; op; op = dt_ir_walk(op, NULL))
            dt_table_put(&used, op->name, op, test_arena());
    }
    /* The pinned release does not have these yet. */
    static const char *const newer[] = {"tt.approx_divf", "tt.atomic_load", "tt.atomic_store"};
    for (size_t i = 0; i < DT_COUNT(newer); i++)
        dt_table_put(&used, newer[i], &used, test_arena());
    for (const struct dt_meaning *const *table = dt_dialects; *table; table++)
        for (const struct dt_meaning *row = *table; row->name; row++)
            if (dt_starts_with(row->name, "tt.") &&
                !dt_table_find(&used, row->name, strlen(row->name)))
                fail_msg("no kernel uses %s", row->name);
}

int main(void) {
    const struct CMUnitTest tests[] = {FRESH_TEST(the_reference_agrees_on_every_operation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
