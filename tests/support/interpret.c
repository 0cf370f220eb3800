#include "tests/support/interpret.h"

#include "lowering/mlir/adapter.h"
#include "lowering/mlir/parts.h"
#include "oracle/interp/layout.h"

#include <string.h>

struct trial_run {
    struct dt_thread thread;
    const struct dt_ir_op *function;
    const char *text;
};

static const char *module_text(const char *body) {
    const char *mark = strstr(body, "BODY\n"), *last = strrchr(body, '\n');
    const char *types = strstr(last ? last : body, " : ");
    return dt_arena_printf(test_arena(), "%.*sfunc.func @main() -> (%s) {\n%s\n}\n",
                           mark ? (int)(mark - body) : 0, body, types ? types + 3 : "",
                           mark ? mark + strlen("BODY") : body);
}

static void add_text(struct trial_run *run, const char *text) {
    run->text = dt_arena_printf(test_arena(), "%s%s", run->text, text);
}

static void add_element(struct trial_run *run, struct dt_element element,
                        const struct dt_ir_type *type, size_t place) {
    add_text(run, place > 0 ? ", " : "");
    add_text(run, element.slack > 0 && element.mark == DT_EXACT ? "~" : "");
    add_text(run, dt_element_text(element, type, test_arena()));
}

static void add_value(struct trial_run *run, const struct dt_value *value) {
    const bool is_scalar = value->type->container == DT_IR_SCALAR;
    add_text(run, is_scalar ? "" : "[");
    if (value->type->container == DT_IR_MEMREF) {
        const struct dt_shaped shaped = dt_shaped_of(&run->thread, value);
        for (struct dt_place at = dt_first_place(&shaped.shape); !at.is_past; dt_next_place(&at))
            add_element(run, dt_read(&run->thread, &shaped, at.index.at), value->type, at.number);
    } else {
        for (size_t i = 0; i < value->count; i++)
            add_element(run, value->at[i], value->type, i);
    }
    add_text(run, is_scalar ? "" : "]");
}

static void run_main(void *context) {
    struct trial_run *run = context;
    dt_begin(&run->thread, run->function);
    dt_finish(&run->thread);
    for (size_t i = 0; i < run->thread.passed.count; i++) {
        add_text(run, i > 0 ? "; " : "");
        add_value(run, &run->thread.passed.at[i]);
    }
}

static bool gives_as_expected(const struct test_program_row *row, const struct dt_mlir_part *part,
                              int release) {
    static const char *const endings[] = {[DT_END_UNDEFINED] = "undefined",
                                          [DT_END_OUT_OF_BOUNDS] = "out of bounds",
                                          [DT_END_OPEN] = "open",
                                          [DT_END_LIMIT] = "limit",
                                          [DT_END_UNSUPPORTED] = "unsupported: "};
    struct dt_error error;
    struct dt_world world = {test_arena(), !row->is_program, .steps_left = 1 << 20, .why = ""};
    struct trial_run run = {{&world}, .text = ""};
    struct dt_ir_module *module =
        part->fate == DT_PART_PRINTED ? dt_ir_parse(part->result, test_arena(), &error) : NULL;
    if (module) module->release = (unsigned)release;
    if (module) run.function = dt_table_find(module->first->symbols, "main", strlen("main"));
    if (!module)
        run.text = part->fate == DT_PART_PRINTED ? error.text : part->result;
    else if (dt_world_try(&world, run_main, &run) != DT_END_RETURNED)
        run.text = dt_arena_printf(test_arena(), "%s%s", endings[world.end],
                                   world.end == DT_END_UNSUPPORTED ? world.why : "");
    if (strcmp(run.text, row->gives) == 0) return true;
    fprintf(stderr, "%s\n  gives %s (%s)\n    not %s\n", row->body, run.text, world.why,
            row->gives);
    return false;
}

void test_interpret(const char *target, const struct test_program_row *rows, size_t count) {
    const struct dt_mlir_target *mlir = (const struct dt_mlir_target *)test_target(target);
    struct dt_mlir_part *parts = DT_NEW(test_arena(), struct dt_mlir_part, count);
    for (size_t i = 0; i < count; i++)
        parts[i].text = module_text(rows[i].body);
    const struct dt_mlir_run run = {&mlir->tool, "", DT_MLIR_PROBE_SECONDS,
                                    .takes_any_dialect = true};
    struct dt_error error;
    assert_true(dt_mlir_decide_parts(&run, parts, count, test_arena(), &error));
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++)
        wrong += !gives_as_expected(&rows[i], &parts[i], mlir->tool.major);
    assert_int_equal(wrong, 0);
}
