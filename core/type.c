#include "core/type.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_INTEGER_BITS = 128 };

static const struct {
    const char *name;
    struct dt_type type;
} named_types[] = {
    {"index", DT_INDEX},
    {"f16", DT_FLOAT(16)},
    {"f32", DT_FLOAT(32)},
    {"f64", DT_FLOAT(64)},
    {"f80", DT_FLOAT(80)},
    {"f128", DT_FLOAT(128)},
    {"bf16", DT_BF16},
    {"f8E4M3FN", DT_F8},
    {"f8E4M3FNUZ", {8, DT_FORMAT_F8E4M3FNUZ}},
    {"f8E4M3", {8, DT_FORMAT_F8E4M3}},
    {"f8E5M2", {8, DT_FORMAT_F8E5M2}},
    {"f8E5M2FNUZ", {8, DT_FORMAT_F8E5M2FNUZ}},
    {"f8E3M4", {8, DT_FORMAT_F8E3M4}},
    {"f8E4M3B11FNUZ", {8, DT_FORMAT_F8E4M3B11FNUZ}},
    {"f8E8M0FNU", {8, DT_FORMAT_F8E8M0FNU}},
    {"f6E2M3FN", {6, DT_FORMAT_F6E2M3FN}},
    {"f6E3M2FN", {6, DT_FORMAT_F6E3M2FN}},
    {"f4E2M1FN", DT_F4},
};

static bool parse_integer(const char *name, size_t length, struct dt_type *type) {
    if (length < 2 || length > 4 || (name[0] != 'i' && name[0] != 'I') || name[1] == '0')
        return false;
    uint32_t bits = 0;
    for (size_t i = 1; i < length; i++) {
        if (name[i] < '0' || name[i] > '9') return false;
        bits = bits * 10 + (uint32_t)(name[i] - '0');
    }
    if (bits > MAX_INTEGER_BITS) return false;
    *type = (struct dt_type)DT_INT(bits);
    return true;
}

bool dt_type_parse(const char *name, size_t length, struct dt_type *type) {
    if (parse_integer(name, length, type)) return true;
    for (size_t i = 0; i < DT_COUNT(named_types); i++) {
        if (strlen(named_types[i].name) != length) continue;
        if (strncasecmp(named_types[i].name, name, length) != 0) continue;
        *type = named_types[i].type;
        return true;
    }
    return false;
}

struct dt_type_name dt_type_name(struct dt_type type) {
    struct dt_type_name name;
    for (size_t i = 0; type.format != DT_FORMAT_INTEGER && i < DT_COUNT(named_types); i++) {
        if (!dt_type_equal(named_types[i].type, type)) continue;
        memcpy(name.text, named_types[i].name, strlen(named_types[i].name) + 1);
        return name;
    }
    snprintf(name.text, sizeof name.text, "i%u", (unsigned)type.bits);
    return name;
}
