/* Runs inline PTX, a statement at a time for the whole wave. A register holds one element. */
#include "oracle/gpu/nvidia/ptx.h"

#include "oracle/interp/layout.h"

#include <stdlib.h>
#include <string.h>

enum { LANES = 32 };

/* ---- Operands ---- */

/* The cause has the opcode's first two parts. */
void dt_ptx_not_modelled(const struct dt_ptx *ptx) {
    const char *opcode = ptx->statement->opcode, *second = strchr(opcode, '.') + 1;
    const size_t length = (size_t)(second - opcode) + strcspn(second, ".") - (*second == '\0');
    dt_stop(ptx->wave->thread, DT_END_UNSUPPORTED, "the PTX %.*s", (int)length, opcode);
}

bool dt_ptx_has(const struct dt_ptx *ptx, const char *part) {
    return strstr(ptx->statement->opcode, part) != NULL;
}

const struct dt_ptx_operand *dt_ptx_operand(const struct dt_ptx *ptx, size_t place) {
    if (place >= ptx->statement->count) dt_ptx_not_modelled(ptx);
    return &ptx->statement->operands[place];
}

static struct dt_element *register_of(const struct dt_ptx *ptx, size_t reg, unsigned lane) {
    return &ptx->wave->gpu->registers[(size_t)ptx->homes[reg] * LANES + lane];
}

static const struct dt_ptx_term *term_of(const struct dt_ptx *ptx, size_t place, size_t term) {
    const struct dt_ptx_operand *operand = dt_ptx_operand(ptx, place);
    if (term >= operand->terms.count) dt_ptx_not_modelled(ptx);
    return &operand->terms.at[term];
}

struct dt_element dt_ptx_get(const struct dt_ptx *ptx, size_t place, size_t term, unsigned lane) {
    const struct dt_ptx_term *from = term_of(ptx, place, term);
    return from->reg < 0 ? dt_exact(from->number, 64) : *register_of(ptx, (size_t)from->reg, lane);
}

void dt_ptx_set(const struct dt_ptx *ptx, size_t place, size_t term, unsigned lane,
                struct dt_element element) {
    const struct dt_ptx_term *to = term_of(ptx, place, term);
    if (to->reg < 0) dt_ptx_not_modelled(ptx);
    *register_of(ptx, (size_t)to->reg, lane) = element;
}

static uint64_t steering(const struct dt_ptx *ptx, size_t place, unsigned lane) {
    return (uint64_t)dt_steer(ptx->wave->thread, dt_ptx_get(ptx, place, 0, lane), 64);
}

uint64_t dt_ptx_address(const struct dt_ptx *ptx, size_t place, unsigned lane, bool is_shared,
                        int64_t bytes) {
    uint64_t address = steering(ptx, place, lane) + (uint64_t)dt_ptx_operand(ptx, place)->offset;
    if (is_shared) address = dt_lds_address(ptx->wave, (uint32_t)address, bytes);
    dt_check_alignment(ptx->wave, address, bytes);
    return address;
}

/* ---- Statements ---- */

/* Braces on either side pack or unpack. */
static void move(struct dt_ptx *ptx) {
    const unsigned width = dt_ptx_type_of(ptx, 0).type.bits;
    const size_t from = dt_ptx_operand(ptx, 1)->terms.count,
                 to = dt_ptx_operand(ptx, 0)->terms.count;
    if ((from != 1 && from != 2 && from != 4) || (to != 1 && to != 2 && to != 4))
        dt_ptx_not_modelled(ptx);
    DT_EACH_LANE (lane, ptx->wave->active) {
        struct dt_element in[4], out[4];
        for (size_t i = 0; i < from; i++)
            in[i] = dt_ptx_cut(dt_ptx_get(ptx, 1, i, lane), 0, width / (unsigned)from);
        if (from != to)
            dt_recut(ptx->wave->thread, in, from, width / (unsigned)from, out,
                     width / (unsigned)to);
        for (size_t i = 0; i < to; i++)
            dt_ptx_set(ptx, 0, i, lane, from == to ? in[i] : out[i]);
    }
}

static bool is_scoped(const struct dt_ptx *ptx) {
    return dt_ptx_has(ptx, ".acquire.") || dt_ptx_has(ptx, ".release.") ||
           dt_ptx_has(ptx, ".relaxed.");
}

static bool is_shared(const struct dt_ptx *ptx) {
    if (dt_ptx_has(ptx, "::cluster") || dt_ptx_has(ptx, ".async.")) dt_ptx_not_modelled(ptx);
    return dt_ptx_has(ptx, ".shared");
}

static void load_or_store(struct dt_ptx *ptx) {
    struct dt_wave *wave = ptx->wave;
    const bool stores = ptx->statement->opcode[0] == 's', is_in_lds = is_shared(ptx);
    const struct dt_ptx_type type = dt_ptx_type_of(ptx, 0);
    const unsigned width = type.type.bits * type.count;
    const size_t count = dt_ptx_operand(ptx, stores)->terms.count;
    wave->gpu->is_atomic = is_scoped(ptx);
    DT_EACH_LANE (lane, wave->active) {
        uint64_t address =
            dt_ptx_address(ptx, !stores, lane, is_in_lds, (int64_t)count * width / 8);
        for (size_t i = 0; i < count; i++, address += width / 8) {
            struct dt_element element;
            if (stores) {
                element = dt_ptx_cut(dt_ptx_get(ptx, 1, i, lane), 0, width);
                dt_lane_store(wave, lane, address, width, &element, 1);
                continue;
            }
            dt_lane_load(wave, lane, address, width, &element, 1);
            if (type.is_signed) element.bits = (uint64_t)dt_signed(element.bits, width);
            dt_ptx_set(ptx, 0, i, lane, element);
        }
    }
    wave->gpu->is_atomic = false;
}

static const char *combiner_of(const struct dt_ptx *ptx, struct dt_ptx_type type) {
    static const char *const rows[][4] = {
        /* The part; then for unsigned, signed and float types. */
        {".add.", "arith.addi", "arith.addi", "arith.addf"},
        {".min.", "arith.minui", "arith.minsi", "arith.minnumf"},
        {".max.", "arith.maxui", "arith.maxsi", "arith.maxnumf"},
        {".and.", "arith.andi", "arith.andi", "arith.andi"},
        {".or.", "arith.ori", "arith.ori", "arith.ori"},
        {".xor.", "arith.xori", "arith.xori", "arith.xori"},
        {".exch."},
        {".cas."},
    };
    for (size_t i = 0; i < DT_COUNT(rows); i++)
        if (dt_ptx_has(ptx, rows[i][0]))
            return rows[i][dt_type_is_float(type.type) ? 3 : 1 + type.is_signed];
    dt_ptx_not_modelled(ptx);
}

/* `red` is an `atom` with no result. */
static void update(struct dt_ptx *ptx) {
    const size_t pointer = ptx->statement->opcode[0] == 'a';
    const bool compares = dt_ptx_has(ptx, ".cas."), is_in_lds = is_shared(ptx);
    const struct dt_ptx_type type = dt_ptx_type_of(ptx, 0);
    const unsigned width = type.type.bits;
    const size_t value = pointer + 1 + compares, count = dt_ptx_operand(ptx, value)->terms.count;
    struct dt_element expected;
    struct dt_update change = {type.type, combiner_of(ptx, type),
                               .expected = compares ? &expected : NULL};
    DT_EACH_LANE (lane, ptx->wave->active) {
        uint64_t address =
            dt_ptx_address(ptx, pointer, lane, is_in_lds, (int64_t)count * type.count * width / 8);
        for (size_t i = 0; i < count; i++) {
            struct dt_element old[2], packed;
            for (unsigned half = 0; half < type.count; half++, address += width / 8) {
                expected = dt_ptx_cut(dt_ptx_get(ptx, pointer + 1, i, lane), 0, width);
                change.value = dt_ptx_cut(dt_ptx_get(ptx, value, i, lane), half * width, width);
                old[half] = dt_lane_update(ptx->wave, lane, address, &change);
            }
            dt_recut(ptx->wave->thread, old, type.count, width, &packed, type.count * width);
            if (pointer > 0) dt_ptx_set(ptx, 0, i, lane, packed);
        }
    }
}

/* It reads as many bytes as its last number says, and fills the rest with zeros. */
static void copy_to_shared(struct dt_ptx *ptx) {
    struct dt_wave *wave = ptx->wave;
    const size_t sizes = ptx->statement->count - dt_ptx_has(ptx, "cache_hint") > 3 ? 3 : 2;
    dt_issue_copy(wave, DT_COUNTS_ASYNC);
    DT_EACH_LANE (lane, wave->active) {
        const int64_t bytes = (int64_t)steering(ptx, 2, lane),
                      read = (int64_t)steering(ptx, sizes, lane);
        if (bytes != 4 && bytes != 8 && bytes != 16) dt_ptx_not_modelled(ptx);
        DT_UNDEFINED_IF(read < 0 || read > bytes, wave->thread, "it reads more than it copies");
        const uint32_t offset =
            (uint32_t)(dt_ptx_address(ptx, 0, lane, true, bytes) - wave->gpu->lds->address);
        const uint64_t source = read > 0 ? dt_ptx_address(ptx, 1, lane, false, bytes) : 0;
        dt_copy_to_lds(wave, lane, DT_COUNTS_ASYNC, offset, DT_MAX(source, 1U), read);
        dt_copy_to_lds(wave, lane, DT_COUNTS_ASYNC, offset + (uint32_t)read, 0, bytes - read);
    }
}

static void commit(struct dt_ptx *ptx) {
    dt_close_group(ptx->wave);
}

static void wait_for_groups(struct dt_ptx *ptx) {
    dt_wait_for_groups(ptx->wave, steering(ptx, 0, dt_lane_from(ptx->wave->active, 0)));
}

static void wait_for_all(struct dt_ptx *ptx) {
    dt_finish_all_copies(ptx->wave);
}

static void barrier(struct dt_ptx *ptx) {
    if (ptx->statement->count != 1) dt_ptx_not_modelled(ptx);
    dt_wave_barrier(ptx->wave);
}

static void do_nothing(struct dt_ptx *ptx) {
    (void)ptx;
}

/* By the start of the opcode. */
static const struct instruction {
    const char *start;
    void (*run)(struct dt_ptx *ptx);
    const char *same_as; /* in place of `run`, a row of the interpreter */
} instructions[] = {
    {"mov.", move},
    {"ld.", load_or_store},
    {"st.", load_or_store},
    {"atom.", update},
    {"red.", update},
    {"mma.sync.", dt_ptx_multiply},
    {"wgmma.mma_async.sync.", dt_ptx_multiply_in_group},
    {"wgmma.fence.", do_nothing},
    {"wgmma.commit_group.", do_nothing},
    {"wgmma.wait_group.", do_nothing},
    {"ldmatrix.", dt_ptx_move_matrices},
    {"stmatrix.", dt_ptx_move_matrices},
    {"cp.async.ca.", copy_to_shared},
    {"cp.async.cg.", copy_to_shared},
    {"cp.async.commit_group.", commit},
    {"cp.async.wait_group.", wait_for_groups},
    {"cp.async.wait_all.", wait_for_all},
    {"bar.sync.", barrier},
    {"bar.warp.sync.", do_nothing},
    {"fence.", do_nothing},
    {"membar.", do_nothing},
    {"createpolicy.", do_nothing},
    {"griddepcontrol.", do_nothing},
    {"add.", dt_ptx_compute},
    {"addc.", dt_ptx_compute},
    {"sub.", dt_ptx_compute},
    {"subc.", dt_ptx_compute},
    {"mul.", dt_ptx_compute},
    {"mad.", dt_ptx_compute},
    {"madc.", dt_ptx_compute},
    {"cvt.rna.tf32.f32.", dt_ptx_round_to_tf32},
    {"cvt.", dt_ptx_convert},
    {"prmt.", dt_ptx_pick_bytes},
    {"lop3.", dt_ptx_combine_words},
    {"shl.", dt_ptx_combine_words},
    {"shr.", dt_ptx_combine_words},
    {"set.nan.", dt_ptx_set_if_nan},
    {"min.f16x2.", NULL, "arith.minnumf"},
    {"min.", dt_ptx_combine_words},
    {"max.", dt_ptx_combine_words},
    {"and.", NULL, "arith.andi"},
    {"or.", NULL, "arith.ori"},
    {"xor.", NULL, "arith.xori"},
    {"rcp.", NULL, "arith.divf"},
    {"rsqrt.", NULL, "math.rsqrt"},
    {"div.full.", NULL, "arith.divf"},
    {"div.rn.", NULL, "arith.divf"},
    {"ex2.approx.", NULL, "math.exp2"},
    {"tanh.approx.", NULL, "math.tanh"},
};

static const struct instruction *instruction_of(const struct dt_ptx *ptx) {
    for (size_t i = 0; i < DT_COUNT(instructions); i++)
        if (dt_starts_with(ptx->statement->opcode, instructions[i].start)) return &instructions[i];
    dt_ptx_not_modelled(ptx);
}

static void run_statement(struct dt_ptx *ptx) {
    struct dt_wave *wave = ptx->wave;
    const struct dt_ptx_statement *statement = ptx->statement;
    const struct instruction *instruction = instruction_of(ptx);
    const uint64_t active = wave->active;
    dt_spend(wave->thread, LANES);
    DT_EACH_LANE (lane, statement->predicate >= 0 ? active : 0)
        if ((dt_steer(wave->thread, *register_of(ptx, (size_t)statement->predicate, lane), 1) !=
             0) == statement->is_negated)
            wave->active &= ~(UINT64_C(1) << lane);
    if (wave->active && instruction->run) instruction->run(ptx);
    if (wave->active && instruction->same_as) dt_ptx_apply(ptx, instruction->same_as);
    wave->active = active;
}

/* ---- Between LLVM's values and the registers ---- */

static unsigned register_bits(struct dt_wave *wave, const struct dt_ir_type *type) {
    const int64_t bits = dt_element_count(type) * type->element.bits;
    if (type->container > DT_IR_VECTOR || bits < 1 || bits > 128)
        dt_wave_not_modelled(wave, "such types");
    return (unsigned)bits;
}

/* The constraints name the outputs and then the inputs. A number ties an input to that output. */
static void fill_registers(struct dt_ptx *ptx, size_t outputs) {
    struct dt_wave *wave = ptx->wave;
    const char *at = dt_needed(wave->thread, dt_ir_attribute(wave->op, "constraints"));
    for (size_t reg = 0; reg < DT_PTX_REGISTERS; reg++)
        ptx->homes[reg] = (uint16_t)reg;
    if (outputs + wave->op->operands.count > DT_PTX_OPERAND_REGISTERS)
        dt_wave_not_modelled(wave, "so many operands");
    for (size_t reg = 0; reg < outputs + wave->op->operands.count; reg++, at += strcspn(at, ",")) {
        if (!*at++ || (*at == '=') != (reg < outputs))
            dt_wave_not_modelled(wave, "such constraints");
        if (*at >= '0' && *at <= '9')
            ptx->homes[reg] = (uint16_t)(strtoul(at, NULL, 10) % DT_PTX_OPERAND_REGISTERS);
        const struct dt_row *in = reg < outputs ? NULL : dt_wave_in(wave, reg - outputs);
        const unsigned bits = in ? register_bits(wave, in->view.type) : 64;
        const struct dt_element unknown = dt_unspecified(wave->thread, 64);
        DT_EACH_LANE (lane, wave->active)
            if (in && in->count > 1)
                dt_recut(wave->thread, dt_at(in, lane), in->count, bits / in->count,
                         register_of(ptx, reg, lane), bits);
            else
                *register_of(ptx, reg, lane) = in ? *dt_at(in, lane) : unknown;
    }
}

static void empty_registers(struct dt_ptx *ptx, size_t outputs) {
    struct dt_wave *wave = ptx->wave;
    struct dt_row *out = dt_wave_out(wave);
    const struct dt_ir_type *whole = out->view.type;
    for (size_t reg = 0, first = 0; reg < outputs; reg++) {
        const struct dt_ir_type *type = whole->fields.count > 0 ? whole->fields.at[reg] : whole;
        const unsigned width = type->element.bits, count = register_bits(wave, type) / width;
        DT_EACH_LANE (lane, wave->active)
            for (unsigned i = 0; i < count; i++)
                dt_at(out, lane)[first + i] =
                    dt_ptx_cut(*register_of(ptx, reg, lane), i * width, width);
        first += count;
    }
}

void dt_ptx_run(struct dt_wave *wave) {
    const struct dt_ptx_text *text =
        dt_needed(wave->thread, dt_ir_op_read(wave->op, "asm_string", dt_ptx_read));
    struct dt_ptx ptx = {wave};
    for (size_t i = 0; i < text->statements.count; i++) {
        ptx.statement = &text->statements.at[i];
        instruction_of(&ptx);
        if (!text->is_whole && i + 1 == text->statements.count) dt_ptx_not_modelled(&ptx);
    }
    if (!wave->gpu->registers)
        wave->gpu->registers = dt_run_memory(wave->thread, (int64_t)sizeof(struct dt_element) *
                                                               DT_PTX_REGISTERS * LANES);
    const size_t outputs =
        wave->op->results.count > 0 ? DT_MAX(wave->op->results.at[0].type->fields.count, 1U) : 0;
    fill_registers(&ptx, outputs);
    for (size_t i = 0; i < text->statements.count; i++) {
        ptx.statement = &text->statements.at[i];
        run_statement(&ptx);
    }
    if (outputs > 0) empty_registers(&ptx, outputs);
}
