/* LDS as the source sees it: cells that hold elements, views of them, and copies in flight. */
#ifndef DT_ORACLE_INTERP_TRITON_LDS_H
#define DT_ORACLE_INTERP_TRITON_LDS_H

#include "oracle/interp/triton/launch.h"

struct dt_cell {
    struct dt_element element;
    const struct dt_copy_queue *queue; /* of the latest copy to or from it, or NULL */
    uint32_t copy;
    bool is_copied_out;
};

struct dt_allocation {
    struct dt_cell *cells;
    bool is_dead, is_awaited;
};

struct dt_view {
    struct dt_allocation *allocation;
    const struct dt_ir_type *type;
    size_t count;
    uint32_t *cells; /* the number of each element's, row-major */
};

const struct dt_view *dt_view_at(struct dt_thread *thread, const struct dt_ir_op *op,
                                 size_t operand);

/* Gives the result a view whose cells the caller then numbers. */
struct dt_view dt_give_view(struct dt_thread *thread, const struct dt_ir_op *op,
                            struct dt_allocation *allocation);

/* Each is undefined if the cell is gone, or a copy that is unfinished would race with it. */
struct dt_element dt_read_cell(struct dt_thread *thread, const struct dt_view *view, size_t number);
void dt_write_cell(struct dt_thread *thread, const struct dt_view *view, size_t number,
                   struct dt_element element);

/* Room for what a copy moves to or from the view. */
struct dt_value *dt_staging_for(struct dt_thread *thread, const struct dt_view *view);

/* Starts a copy of `data` into the view; for NULL, one out of it. For a NULL view it moves nothing,
 * but takes its turn. The operation's result, if it has one, becomes a token for it. */
void dt_start_copy(struct dt_thread *thread, const struct dt_ir_op *op, struct dt_copy_queue *queue,
                   const struct dt_view *view, const struct dt_value *data);

/* Finishes the copies up to this one. Between passes a wait's count may not be worked out yet, so a
 * program also finishes those that the operation's tokens stand for. */
void dt_finish_copies(struct dt_thread *thread, const struct dt_ir_op *op,
                      struct dt_copy_queue *queue, int64_t last);

#endif
