#include "lowering/mlir/kernel/view.h"

#include <ctype.h>
#include <string.h>

bool dt_type_is_in_lds(const struct dt_ir_type *type) {
    if (type->container != DT_IR_MEMREF || type->rest == NULL) return false;
    if (strstr(type->rest, "workgroup") != NULL) return true;
    return type->rest[0] == '3' && !isdigit((unsigned char)type->rest[1]);
}

struct dt_view dt_view_of_type(const struct dt_ir_type *type) {
    return (struct dt_view){.element_bits = type->element.bits,
                            .offset = type->offset,
                            .sizes = type->shape,
                            .strides = type->strides};
}

bool dt_view_complete(struct dt_view *view) {
    const size_t rank = view->sizes.count;
    int64_t dense_stride = 1;
    for (size_t k = rank; k-- > 0;) {
        if (view->sizes.at[k] == DT_NONE) return false;
        if (view->strides.at[k] == DT_NONE) view->strides.at[k] = dense_stride;
        dense_stride = dt_add_product(0, view->strides.at[k], view->sizes.at[k]);
    }
    if (rank >= 2)
        view->pitch_bits = dt_add_product(0, view->strides.at[rank - 2], view->element_bits);
    return view->offset != DT_NONE;
}

int64_t dt_view_bytes(const struct dt_view *view) {
    dt_wide elements = 1;
    for (size_t k = 0; k < view->sizes.count; k++)
        elements = DT_MAX(elements, (dt_wide)view->sizes.at[k] * view->strides.at[k]);
    const dt_wide bits = (DT_MIN(elements, DT_MAX_NUMBER) + view->offset) * view->element_bits;
    return (int64_t)DT_MAX(DT_MIN((bits + 7) / 8, DT_MAX_NUMBER), 0);
}

bool dt_view_address(const struct dt_view *view, const struct dt_value *indices, size_t count,
                     int64_t *address) {
    int64_t element = view->offset;
    if (count > view->strides.count) return false;
    for (size_t k = 0; k < count; k++) {
        if (indices[k].kind != DT_VALUE_NUMBER) return false;
        element = dt_add_product(element, indices[k].number, view->strides.at[k]);
    }
    const dt_wide bits = (dt_wide)element * view->element_bits;
    *address = (int64_t)(view->address + bits / 8);
    return bits % 8 == 0;
}
