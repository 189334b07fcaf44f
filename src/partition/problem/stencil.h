/* Which cells exchange data. Holes are not known here: an edge exists only if both its cells do.
 *
 * An inner edge joins a cell to the next along an axis. Any other is a seam edge, which leaves the
 * grid at the far end of its axis and enters it where the boundary says. Cells, edges and boxes
 * each have one function below that follows the seams, so a new boundary is a case in each of
 * those. */
#ifndef TRD_PARTITION_PROBLEM_STENCIL_H
#define TRD_PARTITION_PROBLEM_STENCIL_H

#include "base/memory.h"
#include "model/geometry.h"
#include "model/topology.h"

typedef enum trd_boundary { TRD_OPEN, TRD_PERIODIC } trd_boundary;

typedef struct trd_stencil {
    trd_geometry geometry;
    trd_boundary boundary[TRD_AXES];
} trd_stencil;

enum {
    TRD_MOST_NEIGHBOURS = 2 * TRD_AXES,
    TRD_MOST_FACES = 1, /* of a box, at the far end of one axis */
    TRD_MOST_HALO_BOXES = 1 << TRD_AXES
};

trd_stencil trd_stencil_of(const trd_geometry *geometry);

/* The cells that share an edge with `cell`. Returns their number. */
int trd_cell_neighbours(const trd_stencil *stencil, int64_t cell, int64_t *neighbours);

/* The edges from cell `first + k` to cell `other + k`, for k below `count`. Each weighs what the
 * problem gives the edge that leads on from its first cell along the axis. */
typedef struct trd_edge_span {
    int axis;
    bool seam;
    int64_t first;
    int64_t other;
    int64_t count;
} trd_edge_span;

typedef void (*trd_edge_fn)(void *context, const trd_edge_span *span);

/* Visits each edge of an axis once. */
void trd_visit_edges(const trd_stencil *stencil, int axis, trd_edge_fn visit, void *context);

/* Edges lead from the cells of `inner`, one each, to those of `outer`. */
typedef struct trd_face {
    trd_box inner;
    trd_box outer;
} trd_face;

/* The edges that lead on from the box's last layer along an axis. Returns the number of faces. Over
 * boxes that tile the grid, these hold once each edge that leaves a box, and some that return to
 * it.
 */
int trd_box_faces(const trd_stencil *stencil, const trd_box *box, int axis, trd_face *faces);

/* The cells of `face->inner` whose edges lead into `reached`, which is part of `face->outer`. */
trd_box trd_face_source(const trd_stencil *stencil, const trd_face *face, const trd_box *reached);

/* Boxes within the grid that together hold the cells within `width` of `box`, corners and the box
 * itself included. Returns their number. */
int trd_halo_boxes(const trd_stencil *stencil, const trd_box *box, int32_t width, trd_box *halo);

/* The same for all marked cells at once: marks every cell that has one within `width` of it.
 * Running out of memory is noted in the pool. */
void trd_widen_marks(const trd_stencil *stencil, int32_t width, uint8_t *marks, trd_pool *pool);

/* The rest sees only the edges that keep to a line of the grid, for what works line by line. */

/* True if an edge joins the axis's last cell to its first. On a side of 2 that edge would repeat
 * the inner one, so there is none. */
static inline bool trd_is_ring(const trd_stencil *stencil, int axis)
{
    return stencil->boundary[axis] == TRD_PERIODIC && stencil->geometry.side[axis] > 2;
}

/* The next cell along an axis, or -1 where the line ends. */
int64_t trd_next_in_line(const trd_stencil *stencil, int64_t cell, int axis);

/* The mesh or torus of those edges. */
trd_topology trd_topology_of_lines(const trd_stencil *stencil);

#endif
