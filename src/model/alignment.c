/* Whether a mask, edge weights or owners lie on the cells of their grid. */
#include <math.h>
#include <string.h>

#include "model/grid.h"

/* On a square grid, a transposed array would otherwise pass. */
static toroid_status check_axis_order(const toroid_grid *grid, const toroid_grid *other,
                                      toroid_error *error)
{
    const char *const *ours = grid->source.axis_name;
    for (int axis = 0; axis < grid->geometry.axes && ours[axis] != NULL; axis++) {
        const char *theirs = other->source.axis_name[axis];
        for (int at = 0; theirs != NULL && at < grid->geometry.axes; at++) {
            if (strcmp(theirs, ours[at]) == 0 && strcmp(theirs, ours[axis]) != 0) {
                return TRD_REFUSE(error, "%s is its axis %d, but the grid's axis %d", theirs, axis,
                                  at);
            }
        }
    }
    return TOROID_OK;
}

/* Each value must lie on the grid's own cell, to within a quarter of a step. The weight of an edge
 * along the axis may also lie halfway to the next cell. */
static toroid_status check_coordinates(const toroid_grid *grid, const toroid_grid *other, int axis,
                                       bool edges, toroid_error *error)
{
    const char our_direction = grid->source.direction[axis];
    const char their_direction = other->source.direction[axis];
    if (our_direction != 0 && their_direction != 0 && our_direction != their_direction) {
        return TRD_REFUSE(error, "its axis %d runs along %c, but the grid's along %c", axis,
                          their_direction, our_direction);
    }
    const double *ours = grid->source.coordinates[axis];
    const double *theirs = other->source.coordinates[axis];
    const bool longitudes = grid->source.longitudes[axis] || other->source.longitudes[axis];
    const double period = longitudes ? 360 : INFINITY;
    const int32_t side = grid->geometry.side[axis];
    for (int32_t at = 0; ours != NULL && theirs != NULL && side > 1 && at < side; at++) {
        const int32_t next = at + 1 < side ? at + 1 : at;
        const double step = remainder(ours[next] - ours[next - 1], period);
        const double shift = remainder(theirs[at] - ours[at], period) / step;
        if (shift < -0.25 || shift > (edges ? 0.75 : 0.25)) {
            const char *name = other->source.axis_name[axis];
            return TRD_REFUSE(
                error,
                "its coordinate %s is %.7g at index %d of axis %d, where the grid's is "
                "%.7g; put it on the grid's coordinates, or save it as .npy to match "
                "the cells by index",
                name != NULL ? name
                : axis == 0  ? "y"
                             : "x",
                theirs[at], at, axis, ours[at]);
        }
    }
    return TOROID_OK;
}

toroid_status trd_check_alignment(const toroid_grid *grid, const toroid_grid *other, int edge_axis,
                                  toroid_error *error)
{
    const trd_geometry *geometry = &grid->geometry;
    if (other->geometry.axes == geometry->axes) {
        TRD_TRY(check_axis_order(grid, other, error));
    }
    for (int axis = 0; axis < geometry->axes && trd_same_sides(geometry, &other->geometry);
         axis++) {
        TRD_TRY(check_coordinates(grid, other, axis, axis == edge_axis, error));
    }
    return TOROID_OK;
}
