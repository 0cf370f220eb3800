#include "ir/print.h"

#include "core/draft.h"
#include "ir/scan.h"

struct printer {
    FILE *out;
    size_t first_id;
    int indent;
};

static void put_op(struct printer *printer, const struct dt_ir_op *op);

static void put_value(const struct printer *printer, const struct dt_ir_value *value,
                      size_t place) {
    fprintf(printer->out, "%s%%%zu", place > 0 ? ", " : "", value->id - printer->first_id);
}

static bool is_bare(const char *name) {
    for (const char *at = name; *at; at++)
        if (!dt_scan_is_word(*at)) return false;
    return *name != '\0' && !dt_scan_is_digit(*name);
}

static void put_attributes(FILE *out, const struct dt_ir_op *op, bool are_properties) {
    size_t count = 0;
    for (size_t i = 0; i < op->attributes.count; i++) {
        const struct dt_ir_attribute *attribute = &op->attributes.at[i];
        if (attribute->is_property != are_properties) continue;
        fputs(count++ > 0 ? ", " : are_properties ? " <{" : " {", out);
        fprintf(out, is_bare(attribute->name) ? "%s" : "\"%s\"", attribute->name);
        if (strcmp(attribute->text, "unit") != 0) fprintf(out, " = %s", attribute->text);
    }
    if (count > 0) fputs(are_properties ? "}>" : "}", out);
}

static void put_block(struct printer *printer, const struct dt_ir_block *block) {
    FILE *out = printer->out;
    if (block->label[0] != '\0' || block->arguments.count > 0 || !block->first) {
        fprintf(out, "%*s%s", printer->indent, "", block->label[0] ? block->label : "^entry");
        for (size_t i = 0; i < block->arguments.count; i++) {
            if (i == 0) fputc('(', out);
            put_value(printer, &block->arguments.at[i], i);
            fprintf(out, ": %s", block->arguments.at[i].type->text);
        }
        fputs(block->arguments.count > 0 ? "):\n" : ":\n", out);
    }
    printer->indent += 2;
    for (const struct dt_ir_op *op = block->first; op; op = op->next)
        put_op(printer, op);
    printer->indent -= 2;
}

static void put_regions(struct printer *printer, const struct dt_ir_op *op) {
    for (size_t r = 0; r < op->regions.count; r++) {
        fputs(r == 0 ? " ({\n" : ", {\n", printer->out);
        for (size_t b = 0; b < op->regions.at[r].blocks.count; b++)
            put_block(printer, &op->regions.at[r].blocks.at[b]);
        fprintf(printer->out, "%*s}%s", printer->indent, "", r + 1 == op->regions.count ? ")" : "");
    }
}

static void put_signature(FILE *out, const struct dt_ir_op *op) {
    fputs(" : (", out);
    for (size_t i = 0; i < op->operands.count; i++)
        fprintf(out, "%s%s", i > 0 ? ", " : "", op->operands.at[i]->type->text);
    const bool is_single = op->results.count == 1 && op->results.at[0].type->text[0] != '(';
    fputs(is_single ? ") -> " : ") -> (", out);
    for (size_t i = 0; i < op->results.count; i++)
        fprintf(out, "%s%s", i > 0 ? ", " : "", op->results.at[i].type->text);
    fputs(is_single ? "\n" : ")\n", out);
}

static void put_op(struct printer *printer, const struct dt_ir_op *op) {
    FILE *out = printer->out;
    fprintf(out, "%*s", printer->indent, "");
    for (size_t i = 0; i < op->results.count; i++)
        put_value(printer, &op->results.at[i], i);
    fprintf(out, "%s\"%s\"(", op->results.count > 0 ? " = " : "", op->name);
    for (size_t i = 0; i < op->operands.count; i++)
        put_value(printer, op->operands.at[i], i);
    fputc(')', out);
    for (size_t i = 0; i < op->successors.count; i++)
        fprintf(out, "%s%s%s", i == 0 ? "[" : ", ", op->successors.at[i].label,
                i + 1 == op->successors.count ? "]" : "");
    if (op->other_properties) fprintf(out, " <%s>", op->other_properties);
    put_attributes(out, op, true);
    put_regions(printer, op);
    put_attributes(out, op, false);
    put_signature(out, op);
}

const char *dt_ir_print(const struct dt_ir_module *module, struct dt_arena *arena) {
    struct dt_draft draft;
    struct printer printer = {dt_draft_open(&draft)};
    for (const struct dt_ir_op *op = module->first; op; op = op->next)
        put_op(&printer, op);
    fputs(module->resources, printer.out);
    return dt_draft_close(&draft, arena);
}

const char *dt_ir_print_op(const struct dt_ir_op *op, struct dt_arena *arena) {
    struct dt_draft draft;
    struct printer printer = {dt_draft_open(&draft), op->first_id};
    put_op(&printer, op);
    return dt_draft_close(&draft, arena);
}
