/* The operations of LLVM that mean more on a GPU. */
#include "oracle/gpu/amd/amd.h"
#include "oracle/gpu/nvidia/ptx.h"
#include "oracle/interp/layout.h"

#include <math.h>

/* LDS has one object, of no stated size, which starts at byte 0. */
static void address_of(struct dt_wave *wave) {
    const struct dt_ir_op *global =
        dt_ir_lookup(wave->op, dt_ir_attribute(wave->op, "global_name"));
    const struct dt_ir_type *type = global ? dt_ir_op_type(global, "global_type") : NULL;
    if (!type || dt_ir_op_int(global, "addr_space", 0) != DT_LDS_SPACE)
        dt_wave_run_apart(wave);
    else if (dt_type_bytes(type) == 0)
        dt_wave_give_variant(wave);
    else
        dt_wave_not_modelled(wave, "an object in LDS of a fixed size");
}

/* A pointer of any other space holds an address of the world. */
static void cast_space(struct dt_scalars *scalars) {
    const uint64_t lds = scalars->thread->world->shared_address;
    uint64_t address = (uint64_t)scalars->in[0].bits;
    if (scalars->op->operands.at[0]->type->address_space == DT_LDS_SPACE)
        address = lds + (uint64_t)(int32_t)address;
    if (scalars->op->results.at[0].type->address_space == DT_LDS_SPACE)
        address = (uint32_t)(address - lds);
    scalars->out[0].bits = address;
}

static void check_pointers(struct dt_wave *wave, size_t place, const struct dt_ir_type *type) {
    const int64_t bytes = (dt_element_count(type) * type->element.bits + 7) / 8;
    const int64_t alignment = dt_ir_op_int(wave->op, "alignment", 1);
    DT_EACH_LANE (lane, wave->active)
        dt_check_alignment(wave, dt_lane_address(wave, place, lane, bytes), alignment);
}

static bool is_plain_row(const struct dt_ir_type *type) {
    return type->container <= DT_IR_VECTOR && type->element.bits % 8 == 0;
}

static void leave_out_masked_lanes(struct dt_wave *wave) {
    if (wave->gpu->launch->device->vendor != DT_KERNEL_AMD ||
        dt_wave_in(wave, 1)->view.type->address_space != DT_LDS_SPACE)
        return;
    DT_EACH_LANE (lane, wave->active)
        if (dt_amd_is_masked(dt_lane_number(wave, 1, lane))) wave->active &= ~(UINT64_C(1) << lane);
}

static void access(struct dt_wave *wave) {
    const bool stores = wave->variant == DT_WRITES;
    if (!stores && wave->op->results.count != 1) dt_wave_not_modelled(wave, "no result");
    const struct dt_ir_type *type =
        stores ? dt_wave_in(wave, 0)->view.type : wave->op->results.at[0].type;
    if (stores) leave_out_masked_lanes(wave);
    if (wave->active == 0) return;
    check_pointers(wave, stores, type);
    wave->gpu->is_atomic = dt_ir_op_int(wave->op, "ordering", 0) != 0;
    if (is_plain_row(type)) {
        const struct dt_row *row = stores ? dt_wave_in(wave, 0) : dt_wave_out(wave);
        DT_EACH_LANE (lane, wave->active) {
            const uint64_t address = dt_lane_address(wave, stores, lane, 0);
            if (stores)
                dt_lane_store(wave, lane, address, type->element.bits, dt_at(row, lane),
                              row->count);
            else
                dt_lane_load(wave, lane, address, type->element.bits, dt_at(row, lane), row->count);
        }
    } else {
        dt_wave_run_apart(wave);
    }
    wave->gpu->is_atomic = false;
}

static void update(struct dt_wave *wave) {
    check_pointers(wave, 0, dt_wave_in(wave, 1)->view.type);
    wave->gpu->is_atomic = true;
    dt_wave_run_apart(wave);
    wave->gpu->is_atomic = false;
}

/* Before a release, AMD's back end waits for the copies that it keeps count of itself. */
static void fence(struct dt_wave *wave) {
    enum { RELEASE = 5 };
    if (dt_ir_op_int(wave->op, "ordering", 0) >= RELEASE) dt_amd_release(wave);
}

static void check_defined(struct dt_wave *wave) {
    const struct dt_row *row = dt_wave_in(wave, 0);
    DT_EACH_LANE (lane, wave->active)
        for (size_t i = 0; i < row->count; i++)
            DT_UNDEFINED_IF(dt_at(row, lane)[i].mark == DT_POISON, wave->thread,
                            "a value that is marked noundef is poison");
}

static void run_assembly(struct dt_wave *wave) {
    if (wave->gpu->launch->device->vendor == DT_KERNEL_NVIDIA)
        dt_ptx_run(wave);
    else
        dt_amd_run_assembly(wave);
}

/* The exponent of what is not finite is unspecified. */
static void split_float(struct dt_wave *wave) {
    const struct dt_row *in = dt_wave_in(wave, 0);
    struct dt_row *out = dt_wave_out(wave);
    const struct dt_type type = in->view.type->element;
    if (out->count != 2 * in->count || !dt_type_is_float(type))
        dt_wave_not_modelled(wave, "such types");
    DT_EACH_LANE (lane, wave->active)
        for (size_t i = 0; i < in->count; i++) {
            const struct dt_element whole = dt_at(in, lane)[i];
            struct dt_element *fraction = &dt_at(out, lane)[i], *power = fraction + in->count;
            int exponent = 0;
            *fraction = dt_rounded(frexp(dt_real(whole, type), &exponent), type);
            *power = dt_exact(exponent, 32);
            fraction->mark = power->mark = whole.mark;
        }
}

const struct dt_wave_op dt_llvm_wave_ops[] = {
    /* LLVM makes poison of a float that does not fit. Every device saturates, and AMD's library
     * relies on that for the exponential of a NaN. */
    {"llvm.fptosi", .same_as = "llvm.intr.fptosi.sat"},
    {"llvm.mlir.addressof", address_of},
    {"llvm.addrspacecast", .scalar = cast_space},
    {"llvm.load", access, DT_READS},
    {"llvm.store", access, DT_WRITES},
    {"llvm.atomicrmw", update},
    {"llvm.cmpxchg", update},
    {"llvm.fence", fence},
    {"llvm.noundef", check_defined},
    {"llvm.inline_asm", run_assembly},
    {"llvm.intr.frexp", split_float},
    {NULL},
};
