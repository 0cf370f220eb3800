/* A small lowering of 16 by 16 tiles of 16-bit elements to one 2D block load each. */
#include <difftest.h>

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum { ELEMENT_BYTES = 2, TILE_SIDE = 16, MAX_EXTENT = 1 << 24 };

struct request {
    json_int_t rows, columns, row_stride, column_stride, row, column, address, offset;
};

/* Numbers past 2^53 arrive as strings, and folded sizes as objects: neither is taken. */
static bool read_request(json_t *json, struct request *request) {
    return json_unpack(json, "{s[II!] s[II!] s[II!] sI sI}", "shape", &request->rows,
                       &request->columns, "strides", &request->row_stride, &request->column_stride,
                       "origin", &request->row, &request->column, "address", &request->address,
                       "offset", &request->offset) == 0;
}

static json_t *refuse(const char *why) {
    return json_pack("{ss}", "refused", why);
}

static json_t *lower(const struct request *request) {
    if (request->column_stride != 1) return json_pack("{ss}", "unsupported", "not row-major");
    const json_int_t start = request->address + request->offset * ELEMENT_BYTES;
    const json_int_t slack = start % 64; /* the base moves back to a multiple of 64 */
    const json_int_t width = request->columns * ELEMENT_BYTES + slack;
    const json_int_t pitch = request->row_stride * ELEMENT_BYTES;
    const json_int_t x = request->column + slack / ELEMENT_BYTES;
    if (start < 0 || slack % 4 != 0) return refuse("the base is not a whole word");
    if (width < 64 || width > MAX_EXTENT || width % 4 != 0) return refuse("width");
    if (pitch < width || pitch > MAX_EXTENT || pitch % 16 != 0) return refuse("pitch");
    if (request->rows < 1 || request->rows > MAX_EXTENT) return refuse("height");
    if (x % 2 != 0 || x != (int32_t)x || request->row != (int32_t)request->row)
        return refuse("origin");
    if (slack != 0 && request->column < 0) return refuse("it would read the slack");
    return json_pack("{s{s[{sI sI sI sI sI sI si si si si ss}]}}", "program", "loads", "base",
                     start - slack, "width", width, "height", request->rows, "pitch", pitch, "x", x,
                     "y", request->row, "element_bytes", ELEMENT_BYTES, "tile_width", TILE_SIDE,
                     "tile_height", TILE_SIDE, "blocks", 1, "layout", "plain");
}

void difftest_lower(const char *case_json, FILE *answer) {
    json_t *json = json_loads(case_json, 0, NULL);
    struct request request;
    json_t *reply = read_request(json, &request)
                        ? lower(&request)
                        : json_pack("{ss}", "unsupported", "not a plain matrix");
    json_dumpf(reply, answer, 0);
    json_decref(reply);
    json_decref(json);
}
