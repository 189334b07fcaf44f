/* Running sums over the grid, from which lane.h gets any box's load in a few look-ups.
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

typedef struct trd_table_axis {
    int source;        /* the grid's axis */
    int32_t block;     /* cells in a block; the last may have fewer */
    int32_t length;    /* in cells */
    int32_t min_width; /* in cells */
    bool ring;         /* edges join the last block to the first */
    bool wraps;        /* a box may run round the end */
    double halo;       /* the weight of an edge, unless the table is detailed */
    int64_t step;      /* from one corner to the next, in sums */
} trd_table_axis;

typedef struct trd_table {
    const trd_request *request;
    trd_geometry lattice; /* `periodic` is not used: see `ring` and `wraps` */
    trd_table_axis axis[TRD_AXES];
    double depth; /* the product of the sides that the lattice leaves out */

    /* With holes or edge weights a corner also sums the cells and, per axis, the edges that cross
     * the plane through it. Otherwise both follow from the sides of the box. */
    bool detailed;
    bool wide; /* sums have 64 bits, not 32 */
    int channels;
    void *sums;
    trd_sparse_table *sparse; /* in place of the sums, for a matrix */
} trd_table;

toroid_status trd_table_make(const trd_request *request, trd_run *run, trd_pool *pool,
                             trd_table *table, toroid_error *error);

/* The lattice alone, without sums: it gives positions and widths, but no loads. */
trd_table trd_table_outline(const trd_request *request);

/* The cell at which block x starts. x may run on to twice the side, for a box that wraps. */
static inline int64_t trd_position(const trd_table *table, int axis, int32_t x)
{
    const trd_table_axis *along = &table->axis[axis];
    const int64_t beyond = (int64_t)x - table->lattice.side[axis];
    return beyond < 0 ? (int64_t)x * along->block
                      : along->length + TRD_MIN(beyond * along->block, along->length);
}

static inline bool trd_wide_enough(const trd_table *table, int axis, int32_t low, int32_t high)
{
    return trd_position(table, axis, high) - trd_position(table, axis, low) >=
           table->axis[axis].min_width;
}

/* The ends of the narrowest slab that "min-width" allows. They may lie outside the lattice. */
int32_t trd_first_end(const trd_table *table, int axis, int32_t low);
int32_t trd_last_start(const trd_table *table, int axis, int32_t high);

/* The most slabs that fit between two positions. */
int32_t trd_most_slabs(const trd_table *table, int axis, int32_t low, int32_t high);

/* The most faces that one of `slabs` slabs has across an axis. */
static inline int trd_most_slab_faces(const trd_table_axis *along, int32_t slabs)
{
    return slabs == 1 ? 0 : along->ring || slabs > 2 ? 2 : 1;
}

int64_t trd_block_of_cell(const trd_table *table, int64_t cell);

/* From the lattice to the grid. Running out of memory is noted in the pool. */
trd_layout trd_layout_on_grid(const trd_table *table, const trd_layout *layout, trd_pool *pool);

/* And back. A cut that is not on the lattice moves down to it, and a block takes the owner of one
 * of its cells. */
trd_layout trd_layout_on_lattice(const trd_table *table, const trd_layout *layout, trd_pool *pool);

#endif
