#include "oracle/machine/tdm.h"

static bool is_idle(const struct dt_tdm_fields *fields) {
    return fields->at[DT_TDM_COUNT] == 0 || fields->at[DT_TDM_TILE_DIM] == 0;
}

/* The descriptor has no field for it. */
static int rank_of(const struct dt_tdm_fields *fields) {
    int rank = DT_TDM_DIMENSIONS;
    while (rank > 1 && fields->at[DT_TDM_TILE_DIM + rank - 1] == 0)
        rank--;
    return rank;
}

static int64_t pad_bytes(const struct dt_tdm_fields *fields) {
    return 4 * (fields->at[DT_TDM_PAD_AMOUNT] + 1);
}

static int64_t interval_bytes(const struct dt_tdm_fields *fields) {
    return INT64_C(8) << fields->at[DT_TDM_PAD_INTERVAL];
}

static bool pads_odd_rows(const struct dt_tdm_fields *fields) {
    const int64_t row_bytes = fields->at[DT_TDM_TILE_DIM] << fields->at[DT_TDM_DATA_SIZE];
    dt_wide bytes = row_bytes;
    for (int k = 1; k < rank_of(fields); k++)
        bytes *= fields->at[DT_TDM_TILE_DIM + k];
    return row_bytes % 4 != 0 && bytes > interval_bytes(fields);
}

unsigned dt_tdm_objections(const struct dt_tdm_fields *fields, const struct dt_tdm_device *device) {
    if (is_idle(fields)) return 0;
    const int64_t *reserved = &fields->at[DT_TDM_RESERVED];
    const int rank = rank_of(fields);
    unsigned found = 0;
    if (fields->at[DT_TDM_COUNT] != 1) found |= 1U << DT_TDM_BAD_COUNT;
    if (fields->at[DT_TDM_TYPE] != 2) found |= 1U << DT_TDM_BAD_TYPE;
    if (reserved[0] | reserved[1] | reserved[2]) found |= 1U << DT_TDM_RESERVED_BITS_SET;
    if (rank > device->max_rank) found |= 1U << DT_TDM_RANK_TOO_HIGH;
    for (int k = 0; k < rank; k++) {
        if (fields->at[DT_TDM_TILE_DIM + k] == 0) found |= 1U << DT_TDM_GAP_IN_TILE;
        if (fields->at[DT_TDM_TILE_DIM + k] > device->max_tile) found |= 1U << DT_TDM_TILE_TOO_LONG;
    }
    if (fields->at[DT_TDM_PAD_ENABLE]) {
        if (pad_bytes(fields) > device->max_pad) found |= 1U << DT_TDM_PAD_TOO_LONG;
        if (interval_bytes(fields) > device->max_pad_every) found |= 1U << DT_TDM_INTERVAL_TOO_LONG;
        if (pads_odd_rows(fields)) found |= 1U << DT_TDM_PADS_ODD_ROWS;
    }
    return found;
}

const char *dt_tdm_objection_text(enum dt_tdm_objection objection) {
    static const char *const texts[DT_TDM_OBJECTION_COUNT] = {
        [DT_TDM_BAD_COUNT] = "count is neither 0 nor 1",
        [DT_TDM_BAD_TYPE] = "type is not 2",
        [DT_TDM_RESERVED_BITS_SET] = "a bit outside every field is set",
        [DT_TDM_GAP_IN_TILE] = "a tile_dim is 0 below one that is not",
        [DT_TDM_RANK_TOO_HIGH] = "it uses more dimensions than the device has",
        [DT_TDM_TILE_TOO_LONG] = "a tile_dim is above the device's limit",
        [DT_TDM_PAD_TOO_LONG] = "pad_amount is above the device's limit",
        [DT_TDM_INTERVAL_TOO_LONG] = "pad_interval is above the device's limit",
        [DT_TDM_PADS_ODD_ROWS] = "it pads a tile whose rows are not whole dwords",
    };
    return texts[objection];
}

const char *dt_tdm_unmodelled(const struct dt_tdm_fields *fields) {
    if (is_idle(fields)) return NULL;
    if (fields->at[DT_TDM_GATHER_MODE]) return "gather mode";
    if (fields->at[DT_TDM_ITERATE_ENABLE]) return "iteration";
    if (fields->at[DT_TDM_MULTICAST_MASK]) return "multicast";
    if (fields->at[DT_TDM_BARRIER_ENABLE]) return "a barrier";
    return NULL;
}

/* The write side: it counts data bytes, across rows, and skips a pad after each interval. */
struct writer {
    struct dt_runs *lds;
    int64_t address;
    int64_t bytes_to_pad, interval_bytes, pad_bytes;
};

static inline void write_bytes(struct writer *writer, int64_t source, int64_t bytes) {
    while (bytes > 0) {
        const int64_t length = DT_MIN(bytes, writer->bytes_to_pad);
        dt_runs_add(writer->lds, writer->address, source, length);
        if (dt_is_address(source)) source += length;
        bytes -= length;
        writer->address += length;
        writer->bytes_to_pad -= length;
        if (writer->bytes_to_pad == 0) {
            writer->address += writer->pad_bytes;
            writer->bytes_to_pad = writer->interval_bytes;
        }
    }
}

/* The global address of a row, held at DT_MAX_NUMBER if it is beyond; zero fill outside the tensor.
 */
static int64_t row_source(const struct dt_tdm_fields *fields, int rank, const int64_t *row) {
    dt_uwide offset = 0;
    for (int k = 1; k < rank; k++) {
        if (row[k] >= fields->at[DT_TDM_TENSOR_DIM + k]) return DT_SOURCE_ZERO;
        offset += (dt_uwide)row[k] * (uint64_t)fields->at[DT_TDM_TENSOR_STRIDE + k - 1];
    }
    const dt_wide address =
        fields->at[DT_TDM_GLOBAL_ADDR] + (dt_wide)(offset << fields->at[DT_TDM_DATA_SIZE]);
    return (int64_t)DT_MIN(address, DT_MAX_NUMBER);
}

static bool next_row(const struct dt_tdm_fields *fields, int rank, int64_t *row) {
    for (int k = 1; k < rank; k++) {
        if (++row[k] < fields->at[DT_TDM_TILE_DIM + k]) return true;
        row[k] = 0;
    }
    return false;
}

int64_t dt_tdm_run(const struct dt_tdm_fields *fields, int64_t lds_end, struct dt_runs *lds) {
    if (is_idle(fields)) return 0;
    const int rank = rank_of(fields);
    const int64_t row_elements = fields->at[DT_TDM_TILE_DIM];
    const int64_t row_bytes = row_elements << fields->at[DT_TDM_DATA_SIZE];
    const int64_t inside_bytes = DT_MIN(row_elements, fields->at[DT_TDM_TENSOR_DIM])
                                 << fields->at[DT_TDM_DATA_SIZE];
    const int64_t interval = fields->at[DT_TDM_PAD_ENABLE] ? interval_bytes(fields) : INT64_MAX;
    struct writer writer = {.lds = lds,
                            .address = fields->at[DT_TDM_LDS_ADDR],
                            .bytes_to_pad = interval,
                            .interval_bytes = interval,
                            .pad_bytes = pad_bytes(fields)};
    int64_t row[DT_TDM_DIMENSIONS] = {0};
    int64_t moved = 0;
    bool began_inside = true;
    do {
        began_inside = writer.address < lds_end;
        write_bytes(&writer, row_source(fields, rank, row), inside_bytes);
        write_bytes(&writer, DT_SOURCE_ZERO, row_bytes - inside_bytes);
        moved += row_elements;
    } while (began_inside && moved <= DT_MAX_ELEMENTS && next_row(fields, rank, row));
    return moved;
}
