#include "lowering/mlir/families/tdm_run_time.h"

#include "core/draft.h"
#include "lowering/mlir/batch.h"
#include "lowering/mlir/families/memory_loads.h"
#include "lowering/mlir/families/tdm_host.h"

#include <dlfcn.h>
#include <string.h>

#define TO_LLVM                                                                            \
    DT_TDM_TO_ROCDL ",convert-arith-to-llvm,finalize-memref-to-llvm,convert-func-to-llvm," \
                    "reconcile-unrealized-casts"

enum { MAX_RANK = 5, SIZE_COUNT = 4, FORM_COUNT = MAX_RANK * SIZE_COUNT * 2 };

/* Places in the array of operands. Each list has room for MAX_RANK entries. */
enum {
    ORIGIN = 0,
    EXTENTS = ORIGIN + MAX_RANK,
    STRIDES = EXTENTS + MAX_RANK,
    TILE = STRIDES + MAX_RANK,
    LDS_INDEX = TILE + MAX_RANK,
    PAD,
    INTERVAL,
    OPERAND_COUNT,
};

/* A memref as MLIR's C interface takes it: after these come its sizes, then its strides. */
enum { ALLOCATED, ALIGNED, OFFSET, SIZES, MEMREF_WORDS = SIZES + 2 * MAX_RANK };

typedef void lowered_function(const int64_t *source, const int64_t *lds, const int64_t *operands);

struct compiled {
    const char *missing; /* why the route cannot be taken, or NULL */
    struct dt_tdm_host host;
    lowered_function *functions[FORM_COUNT];
};

struct form {
    size_t rank;
    unsigned element_bits;
    bool is_padded;
};

static size_t form_number(const struct dt_tdm_plan *plan) {
    const size_t size = (size_t)__builtin_ctzll((uint64_t)plan->element_bytes);
    return ((plan->tile.count - 1) * SIZE_COUNT + size) * 2 + (plan->pad != 0);
}

static struct form form_numbered(size_t number) {
    return (struct form){number / 2 / SIZE_COUNT + 1, 8U << (number / 2 % SIZE_COUNT), number % 2};
}

/* The function */

static void write_loads(FILE *out, const char *name, size_t first, size_t count) {
    for (size_t k = 0; k < count; k++)
        fprintf(out,
                "  %%at%1$zu = arith.constant %1$zu : index\n"
                "  %%%2$s%3$zu = memref.load %%operands[%%at%1$zu] : memref<%4$dxindex>\n",
                first + k, name, k, OPERAND_COUNT);
}

static const char *source_type(struct form form, struct dt_arena *arena) {
    static const char sizes[] = "?x?x?x?x?x", strides[] = "?, ?, ?, ?, ";
    return dt_arena_printf(arena, "memref<%.*si%u, strided<[%.*s1], offset: ?>, 1>",
                           (int)form.rank * 2, sizes, form.element_bits, (int)form.rank * 3 - 3,
                           strides);
}

static void write_function(size_t number, FILE *out, struct dt_arena *arena) {
    const struct form form = form_numbered(number);
    const char *source = source_type(form, arena);
    fprintf(out,
            "func.func @form%zu(%%source: %s, %%lds: memref<?xi%u, 3>, %%operands: "
            "memref<%dxindex>) attributes {llvm.emit_c_interface} {\n",
            number, source, form.element_bits, OPERAND_COUNT);
    write_loads(out, "origin", ORIGIN, form.rank);
    write_loads(out, "extent", EXTENTS, form.rank);
    write_loads(out, "stride", STRIDES, form.rank - 1);
    write_loads(out, "tile", TILE, form.rank);
    write_loads(out, "start", LDS_INDEX, 1);
    if (form.is_padded) {
        write_loads(out, "dwords", PAD, 2);
        fputs("  %pad = arith.index_cast %dwords0 : index to i32\n"
              "  %interval = arith.index_cast %dwords1 : index to i32\n",
              out);
    }
    fprintf(out,
            "  %%base = amdgpu.make_dma_base %%source[%1$s], %%lds[%%start0]"
            " : %2$s, memref<?xi%3$u, 3> -> !amdgpu.tdm_base<i%3$u>\n"
            "  %%descriptor = amdgpu.make_dma_descriptor %%base globalSize [%4$s]"
            " globalStride [%5$s%6$s1] sharedSize [%7$s]%8$s"
            " : !amdgpu.tdm_base<i%3$u> -> !amdgpu.tdm_descriptor\n"
            "  amdgpu.tensor_load_to_lds %%descriptor : !amdgpu.tdm_descriptor\n  return\n}\n",
            dt_names_text("origin", form.rank, arena), source, form.element_bits,
            dt_names_text("extent", form.rank, arena),
            dt_names_text("stride", form.rank - 1, arena), form.rank > 1 ? ", " : "",
            dt_names_text("tile", form.rank, arena),
            form.is_padded ? " padShared(%pad every %interval)" : "");
}

/* Compiling */

static struct dt_mlir_piece all_forms(struct dt_arena *arena) {
    struct dt_draft draft;
    FILE *out = dt_draft_open(&draft);
    for (size_t number = 0; number < FORM_COUNT; number++)
        write_function(number, out, arena);
    const struct dt_mlir_piece piece = {dt_draft_close(&draft, arena), "form0", TO_LLVM};
    return piece;
}

/* Whatever goes wrong here is no one case's fault, so it leaves them all unsupported. */
static bool compile(struct dt_mlir_target *mlir, struct compiled *compiled, struct dt_arena *arena,
                    struct dt_error *error) {
    const char *const translate[] = {dt_mlir_companion(&mlir->tool, "mlir-translate", arena),
                                     "--mlir-to-llvmir", NULL};
    const char *llc = dt_mlir_companion(&mlir->tool, "llc", arena);
    compiled->missing = "run-time operands need mlir-translate and llc";
    if (translate[0] == NULL || llc == NULL) return true;

    struct dt_mlir_piece piece = all_forms(arena);
    if (!dt_mlir_run_batch(mlir, &piece, 1, &(struct dt_mlir_stage){translate}, 1, arena, error))
        return false;
    compiled->missing = "run-time operands do not lower to LLVM IR";
    if (piece.output == NULL) return true;

    compiled->missing = dt_tdm_host_open(llc, piece.output, &compiled->host, arena);
    for (size_t number = 0; compiled->missing == NULL && number < FORM_COUNT; number++) {
        void *function =
            dlsym(compiled->host.library, dt_arena_printf(arena, "_mlir_ciface_form%zu", number));
        if (function == NULL) compiled->missing = "a lowered function is missing";
        memcpy(&compiled->functions[number], &function, sizeof function);
    }
    return true;
}

void dt_tdm_close_run_time(struct dt_mlir_target *mlir) {
    const struct compiled *compiled = mlir->state[DT_FAMILY_tdm];
    if (compiled != NULL && compiled->host.library != NULL) dlclose(compiled->host.library);
}

/* Calling */

struct call {
    int64_t source[MEMREF_WORDS], lds[MEMREF_WORDS], operands[OPERAND_COUNT];
};

static void prepare_call(const struct dt_tdm_case *tdm, const struct dt_tdm_plan *plan,
                         int64_t wave, struct call *call) {
    const struct dt_window *window = &tdm->window;
    const size_t rank = window->tile.count;
    struct dt_tdm_piece piece;
    dt_tdm_cut_piece(&dt_tdm_right_rules, tdm, plan, wave, &piece);
    const int64_t start = piece.lds_address - tdm->lds_address;
    const int64_t offset = dt_tensor_offset(window);
    const int64_t source = tdm->global_address - offset * plan->element_bytes;
    const int64_t lds = tdm->lds_address + start % plan->element_bytes;
    *call = (struct call){
        .source = {[ALLOCATED] = source, [ALIGNED] = source, [OFFSET] = offset},
        .lds = {lds, lds, [SIZES] = plan->lds_bytes / plan->element_bytes, 1},
        .operands = {[LDS_INDEX] = start / plan->element_bytes,
                     [PAD] = plan->pad / DT_TDM_DWORD_BYTES,
                     [INTERVAL] = plan->pad_every / DT_TDM_DWORD_BYTES},
    };
    for (size_t k = 0; k < rank; k++) {
        call->source[SIZES + k] = window->shape.at[k];
        call->source[SIZES + rank + k] = window->strides.at[k];
        call->operands[ORIGIN + k] = piece.origin.at[k];
        call->operands[EXTENTS + k] = piece.extents.at[k];
        call->operands[STRIDES + k] = window->strides.at[k];
        call->operands[TILE + k] = plan->tile.at[k];
    }
}

/* Every value is passed at run time, so MLIR has no chance to refuse one that is out of range. */
static bool fits_a_form(const struct dt_tdm_case *tdm, struct dt_answer *answer) {
    if (dt_tdm_check_limits(tdm) == NULL) return true;
    *answer = dt_unsupported("run-time operands outside the device's limits");
    return false;
}

bool dt_tdm_lower_at_run_time(struct dt_mlir_target *mlir, const struct dt_tdm_case *tdm,
                              const struct dt_tdm_plan *plan, struct dt_answer *answer,
                              struct dt_arena *arena, struct dt_error *error) {
    if (!fits_a_form(tdm, answer)) return true;
    struct compiled *compiled = mlir->state[DT_FAMILY_tdm];
    if (compiled == NULL) {
        compiled = mlir->state[DT_FAMILY_tdm] = DT_NEW(&mlir->base.arena, struct compiled, 1);
        if (!compile(mlir, compiled, arena, error)) return false;
    }
    if (compiled->missing != NULL) {
        *answer = dt_unsupported(compiled->missing);
        return true;
    }
    struct dt_descriptor *descriptors = DT_NEW(arena, struct dt_descriptor, tdm->waves);
    for (int64_t wave = 0; wave < tdm->waves; wave++) {
        struct call call;
        prepare_call(tdm, plan, wave, &call);
        const int64_t array = (int64_t)(intptr_t)call.operands;
        const int64_t operands[] = {array, array, [SIZES] = OPERAND_COUNT, 1};
        memset(compiled->host.words, 0, sizeof descriptors->words);
        compiled->functions[form_number(plan)](call.source, call.lds, operands);
        memcpy(descriptors[wave].words, compiled->host.words, sizeof descriptors->words);
        descriptors[wave].word_count = DT_MAX_DESCRIPTOR_WORDS;
    }
    const struct dt_tdm_program program = {
        plan->lds_bytes, plan->pad, plan->pad_every, {(size_t)tdm->waves, descriptors}};
    *answer = dt_lowered(dt_arena_copy(arena, &program, sizeof program));
    return true;
}

static void write_words(const char *name, const int64_t *words, size_t count, FILE *out) {
    fprintf(out, "//   %%%s:", name);
    for (size_t i = 0; i < count; i++)
        fprintf(out, " %" PRId64, words[i]);
    fputc('\n', out);
}

const char *dt_tdm_write_run_time(const struct dt_tdm_case *tdm, const struct dt_tdm_plan *plan,
                                  FILE *out, struct dt_answer *answer, struct dt_arena *arena) {
    if (!fits_a_form(tdm, answer)) return NULL;
    for (int64_t wave = 0; wave < tdm->waves; wave++) {
        struct call call;
        prepare_call(tdm, plan, wave, &call);
        fprintf(out, "// Wave %" PRId64 " (a memref is two pointers, offset, sizes and strides):\n",
                wave);
        write_words("source", call.source, SIZES + 2 * plan->tile.count, out);
        write_words("lds", call.lds, SIZES + 2, out);
        write_words("operands", call.operands, OPERAND_COUNT, out);
    }
    write_function(form_number(plan), out, arena);
    return TO_LLVM;
}
