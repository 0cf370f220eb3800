#include "ir/affine.h"

#include "ir/scan.h"

enum { MAX_TERMS = 1024 };

struct reader {
    const char *at;
    const struct dt_ir_affine_map *map;
    struct dt_arena *arena;
    size_t steps; /* bounds the size of the tree, and with it the depth of every recursion */
};

static const struct dt_ir_affine *leaf(struct reader *reader, enum dt_ir_affine_kind kind,
                                       int64_t value) {
    const struct dt_ir_affine term = {.kind = kind, .value = value};
    return dt_arena_copy(reader->arena, &term, sizeof term);
}

static const struct dt_ir_affine *join(struct reader *reader, enum dt_ir_affine_kind kind,
                                       const struct dt_ir_affine *left,
                                       const struct dt_ir_affine *right) {
    if (!left || !right) return NULL;
    const struct dt_ir_affine term = {.kind = kind, .left = left, .right = right};
    return dt_arena_copy(reader->arena, &term, sizeof term);
}

/* MLIR prints `a + -3` as `a - 3`, and `a + b * -3` as `a - b * 3`; it negates with wrap-around. */
static const struct dt_ir_affine *negate(struct reader *reader, const struct dt_ir_affine *term) {
    if (!term) return NULL;
    if (term->kind == DT_IR_AFFINE_CONSTANT)
        return leaf(reader, DT_IR_AFFINE_CONSTANT, (int64_t)(0 - (uint64_t)term->value));
    if (term->kind == DT_IR_AFFINE_MUL && term->right->kind == DT_IR_AFFINE_CONSTANT)
        return join(reader, DT_IR_AFFINE_MUL, term->left, negate(reader, term->right));
    return join(reader, DT_IR_AFFINE_MUL, term, leaf(reader, DT_IR_AFFINE_CONSTANT, -1));
}

static const struct dt_ir_affine *read_operand(struct reader *reader, size_t first, size_t count) {
    dt_wide number;
    if (!dt_scan_number(&reader->at, &number) || number < 0 || number >= (dt_wide)count)
        return NULL;
    return leaf(reader, DT_IR_AFFINE_OPERAND, (int64_t)first + (int64_t)number);
}

static const struct dt_ir_affine *read_sum(struct reader *reader);

static const struct dt_ir_affine *read_factor(struct reader *reader) {
    if (++reader->steps > MAX_TERMS) return NULL;
    if (dt_scan_take(&reader->at, "-")) return negate(reader, read_factor(reader));
    if (dt_scan_take(&reader->at, "(")) {
        const struct dt_ir_affine *sum = read_sum(reader);
        return dt_scan_take(&reader->at, ")") ? sum : NULL;
    }
    size_t dimension_count = reader->map->dimension_count;
    if (dt_scan_take(&reader->at, "d")) return read_operand(reader, 0, dimension_count);
    if (dt_scan_take(&reader->at, "s"))
        return read_operand(reader, dimension_count, reader->map->symbol_count);
    dt_wide number;
    if (!dt_scan_number(&reader->at, &number)) return NULL;
    return leaf(reader, DT_IR_AFFINE_CONSTANT, (int64_t)(uint64_t)number);
}

static bool take_product_sign(struct reader *reader, enum dt_ir_affine_kind *kind) {
    static const char *const signs[] = {[DT_IR_AFFINE_MUL] = "*",
                                        [DT_IR_AFFINE_FLOORDIV] = "floordiv",
                                        [DT_IR_AFFINE_CEILDIV] = "ceildiv",
                                        [DT_IR_AFFINE_MOD] = "mod"};
    for (*kind = DT_IR_AFFINE_MUL; *kind <= DT_IR_AFFINE_MOD; ++*kind)
        if (dt_scan_take(&reader->at, signs[*kind])) return true;
    return false;
}

static const struct dt_ir_affine *read_product(struct reader *reader) {
    const struct dt_ir_affine *product = read_factor(reader);
    for (enum dt_ir_affine_kind kind; product && take_product_sign(reader, &kind);)
        product = join(reader, kind, product, read_factor(reader));
    return product;
}

static const struct dt_ir_affine *read_sum(struct reader *reader) {
    const struct dt_ir_affine *sum = read_product(reader);
    while (sum) {
        bool subtracts = dt_scan_take(&reader->at, "-");
        if (!subtracts && !dt_scan_take(&reader->at, "+")) break;
        const struct dt_ir_affine *product = read_product(reader);
        sum = join(reader, DT_IR_AFFINE_ADD, sum, subtracts ? negate(reader, product) : product);
    }
    return sum;
}

/* Counts `d0, d1)` or `s0]`. */
static bool count_names(const char **at, const char *letter, const char *close, size_t *count) {
    if (dt_scan_take(at, close)) return true;
    do {
        dt_wide number;
        if (!dt_scan_take(at, letter) || !dt_scan_number(at, &number) || number != (dt_wide)*count)
            return false;
        ++*count;
    } while (dt_scan_take(at, ","));
    return dt_scan_take(at, close);
}

/* From the opening parenthesis of the dimensions to that of the results. */
static bool read_names(const char **at, const char *sign, struct dt_ir_affine_map *map) {
    return dt_scan_take(at, "(") && count_names(at, "d", ")", &map->dimension_count) &&
           (!dt_scan_take(at, "[") || count_names(at, "s", "]", &map->symbol_count)) &&
           dt_scan_take(at, sign) && dt_scan_take(at, "(");
}

static bool read_result(struct reader *reader, struct dt_ir_affine_map *map) {
    const struct dt_ir_affine *result = read_sum(reader);
    *DT_APPEND(reader->arena, map->results.at, map->results.count) = result;
    return result != NULL;
}

bool dt_ir_affine_map(const char *text, struct dt_ir_affine_map *map, struct dt_arena *arena) {
    *map = (struct dt_ir_affine_map){0};
    if (!text || !dt_scan_take(&text, "affine_map<") || !read_names(&text, "->", map)) return false;
    if (dt_scan_take(&text, ")>")) return true;
    struct reader reader = {.at = text, .map = map, .arena = arena};
    do {
        if (!read_result(&reader, map)) return false;
    } while (dt_scan_take(&reader.at, ","));
    return dt_scan_take(&reader.at, ")>");
}

bool dt_ir_affine_set(const char *text, struct dt_ir_affine_set *set, struct dt_arena *arena) {
    *set = (struct dt_ir_affine_set){0};
    if (!text || !dt_scan_take(&text, "affine_set<") || !read_names(&text, ":", &set->sides))
        return false;
    if (dt_scan_take(&text, ")>")) return true;
    struct reader reader = {.at = text, .map = &set->sides, .arena = arena};
    do {
        if (!read_result(&reader, &set->sides)) return false;
        const bool is_equality = dt_scan_take(&reader.at, "== 0");
        if (!is_equality && !dt_scan_take(&reader.at, ">= 0")) return false;
        *DT_APPEND(arena, set->is_equality.at, set->is_equality.count) = is_equality;
    } while (dt_scan_take(&reader.at, ","));
    return dt_scan_take(&reader.at, ")>");
}

bool dt_ir_affine_evaluate(const struct dt_ir_affine *expression, const int64_t *operands,
                           int64_t *result) {
    enum dt_ir_affine_kind kind = expression->kind;
    if (kind == DT_IR_AFFINE_CONSTANT || kind == DT_IR_AFFINE_OPERAND) {
        *result = kind == DT_IR_AFFINE_CONSTANT ? expression->value : operands[expression->value];
        return true;
    }
    int64_t left, right;
    if (!dt_ir_affine_evaluate(expression->left, operands, &left) ||
        !dt_ir_affine_evaluate(expression->right, operands, &right))
        return false;
    if (kind == DT_IR_AFFINE_ADD) return !__builtin_add_overflow(left, right, result);
    if (kind == DT_IR_AFFINE_MUL) return !__builtin_mul_overflow(left, right, result);
    if (right <= 0) return false;
    int64_t quotient = left / right, remainder = left % right;
    *result = kind == DT_IR_AFFINE_FLOORDIV  ? quotient - (remainder < 0)
              : kind == DT_IR_AFFINE_CEILDIV ? quotient + (remainder > 0)
                                             : remainder + (remainder < 0 ? right : 0);
    return true;
}
