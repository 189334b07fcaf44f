/* A table of prefix sums over the grid, from which scan.h gets any box's load in a few look-ups.
 *
 * The table has a corner only where a cut is allowed, and no axis that must stay whole. Solvers
 * work on this lattice of blocks, so none has to think about "block" or "no-cut". Without those
 * options, and sides of 1, the lattice is the grid. All loads are in the problem's units. */
#ifndef TRD_PARTITION_SUMS_PREFIX_SUMS_H
#define TRD_PARTITION_SUMS_PREFIX_SUMS_H

#include "base/arithmetic.h"
#include "partition/problem/request.h"
#include "partition/sums/sparse_sums.h"

/* The sums at a corner. A plain table has only the first. */
enum { TRD_WEIGHT_SUM, TRD_CELL_SUM, TRD_FACE_SUM };

typedef struct trd_lattice_axis {
    int source;        /* the grid's axis */
    int32_t block;     /* cells in a block; the last may have fewer */
    int32_t length;    /* in cells */
    int32_t min_width; /* in cells */
    int32_t max_size;  /* in cells */
    bool ring;         /* edges join the last block to the first */
    bool wraps;        /* a box may run round the end */
    double halo;       /* the weight of an edge, unless the table is detailed */
    int64_t step;      /* from one corner to the next, in sums */
} trd_lattice_axis;

typedef struct trd_prefix_sums {
    const trd_request *request;
    trd_geometry lattice; /* `periodic` is not used: see `ring` and `wraps` */
    trd_lattice_axis axis[TRD_AXES];
    double depth; /* the product of the sides that the lattice leaves out */

    /* With holes or edge weights a corner also sums the cells and, per axis, the edges that cross
     * the plane through it. Otherwise both follow from the sides of the box. */
    bool detailed;
    bool wide; /* sums have 64 bits, not 32 */
    int channels;
    void *values;
    trd_sparse_sums *sparse;           /* in place of the sums, for a matrix */
    const struct trd_cell_sums *cells; /* in place of them, with ghosts or a land weight */

    /* The weight of the fold's edges that lead on from the cells before each column; or NULL. */
    double *fold;
} trd_prefix_sums;

toroid_status trd_prefix_sums_make(const trd_request *request, trd_run *run, trd_pool *pool,
                                   trd_prefix_sums *sums, toroid_error *error);

/* The lattice alone, without sums: it gives positions and widths, but no loads. */
trd_prefix_sums trd_prefix_sums_outline(const trd_request *request);

/* The cell at which block x starts. x may run on to twice the side, for a box that wraps. */
static inline int64_t trd_position(const trd_prefix_sums *sums, int axis, int32_t x)
{
    const trd_lattice_axis *along = &sums->axis[axis];
    const int64_t beyond = (int64_t)x - sums->lattice.side[axis];
    return beyond < 0 ? (int64_t)x * along->block
                      : along->length + TRD_MIN(beyond * along->block, along->length);
}

static inline bool trd_wide_enough(const trd_prefix_sums *sums, int axis, int32_t low, int32_t high)
{
    return trd_position(sums, axis, high) - trd_position(sums, axis, low) >=
           sums->axis[axis].min_width;
}

/* The cells by which a slab is wider than "max-size". */
static inline int64_t trd_oversize(const trd_prefix_sums *sums, int axis, int32_t low, int32_t high)
{
    const int64_t width = trd_position(sums, axis, high) - trd_position(sums, axis, low);
    return TRD_MAX(0, width - sums->axis[axis].max_size);
}

/* The ends of the narrowest slab that "min-width" allows. They may lie outside the lattice. */
int32_t trd_first_end(const trd_prefix_sums *sums, int axis, int32_t low);
int32_t trd_last_start(const trd_prefix_sums *sums, int axis, int32_t high);

/* The most slabs that fit between two positions. */
int32_t trd_most_slabs(const trd_prefix_sums *sums, int axis, int32_t low, int32_t high);

/* The most faces that one of `slabs` slabs has across an axis. */
static inline int trd_most_slab_faces(const trd_lattice_axis *along, int32_t slabs)
{
    return slabs == 1 ? 0 : along->ring || slabs > 2 ? 2 : 1;
}

int64_t trd_block_of_cell(const trd_prefix_sums *sums, int64_t cell);

trd_box trd_box_on_grid(const trd_prefix_sums *sums, const trd_box *box);

/* From the lattice to the grid. Running out of memory is noted in the pool. */
trd_layout trd_layout_on_grid(const trd_prefix_sums *sums, const trd_layout *layout,
                              trd_pool *pool);

/* And back. A cut that is not on the lattice moves down to it, and a block takes the owner of one
 * of its cells. */
trd_layout trd_layout_on_lattice(const trd_prefix_sums *sums, const trd_layout *layout,
                                 trd_pool *pool);

#endif
