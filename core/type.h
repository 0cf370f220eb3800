/* Element types, by their MLIR names. */
#ifndef DT_CORE_TYPE_H
#define DT_CORE_TYPE_H

#include "core/base.h"

enum dt_format {
    DT_FORMAT_INTEGER,
    DT_FORMAT_INDEX,
    DT_FORMAT_IEEE, /* f16, f32, f64, f80, f128 */
    DT_FORMAT_BRAIN,
    DT_FORMAT_F8E4M3FN,
    DT_FORMAT_F8E4M3FNUZ,
    DT_FORMAT_F8E4M3,
    DT_FORMAT_F8E5M2,
    DT_FORMAT_F8E5M2FNUZ,
    DT_FORMAT_F8E8M0FNU,
    DT_FORMAT_F6E2M3FN,
    DT_FORMAT_F6E3M2FN,
    DT_FORMAT_F4E2M1FN,
    DT_FORMAT_F8E3M4,
    DT_FORMAT_F8E4M3B11FNUZ,
};

struct dt_type {
    uint16_t bits;   /* 1 to 128 */
    uint16_t format; /* an enum dt_format */
};

/* Initializers; write (struct dt_type)DT_INT(8) where a value is needed. */
// clang-format off
#define DT_INT(width) {(uint16_t)(width), DT_FORMAT_INTEGER}
#define DT_FLOAT(width) {(uint16_t)(width), DT_FORMAT_IEEE}
#define DT_INDEX {64, DT_FORMAT_INDEX}
#define DT_BF16 {16, DT_FORMAT_BRAIN}
#define DT_F8 {8, DT_FORMAT_F8E4M3FN}
#define DT_F4 {4, DT_FORMAT_F4E2M1FN}
// clang-format on

struct dt_type_name {
    char text[16];
};

/* Letter case does not matter. */
bool dt_type_parse(const char *name, size_t length, struct dt_type *type);
struct dt_type_name dt_type_name(struct dt_type type);

static inline bool dt_type_equal(struct dt_type a, struct dt_type b) {
    return a.bits == b.bits && a.format == b.format;
}

static inline bool dt_type_is_float(struct dt_type type) {
    return type.format >= DT_FORMAT_IEEE;
}

#endif
