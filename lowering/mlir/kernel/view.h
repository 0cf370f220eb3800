/* Memrefs as addresses. Elements narrower than a byte are packed. */
#ifndef DT_LOWERING_MLIR_KERNEL_VIEW_H
#define DT_LOWERING_MLIR_KERNEL_VIEW_H

#include "ir/attributes.h"
#include "lowering/mlir/kernel/value.h"

bool dt_type_is_in_lds(const struct dt_ir_type *type);

/* A view of that type at address 0, with DT_NONE for whatever the type leaves open. */
struct dt_view dt_view_of_type(const struct dt_ir_type *type);

/* Makes open strides row-major and notes the pitch. False if a size or the offset is still open. */
bool dt_view_complete(struct dt_view *view);

/* What an allocation of this shape takes. */
int64_t dt_view_bytes(const struct dt_view *view);

/* The address of the element at `indices`, of which there may be fewer than the rank; the rest are
 * 0. False if an index is no number, or the element does not start a byte. */
bool dt_view_address(const struct dt_view *view, const struct dt_value *indices, size_t count,
                     int64_t *address);

#endif
