/* Lower bounds that need no search. A plan with corner zones can beat those for rectangles. */
#ifndef TRD_TILE_BOUNDS_H
#define TRD_TILE_BOUNDS_H

#include "tile/problem.h"

typedef struct trd_tile_range {
    double low;
    double high;
} trd_tile_range;

/* Both are for the problem's objective. */
trd_tile_bound trd_tile_any_shape_bound(const trd_tile_problem *problem);
trd_tile_bound trd_tile_rectangle_bound(const trd_tile_problem *problem);

/* The lengths that one side of a rectangle can have, if its width plus its height is at most
 * `limit`, this side at most `room`, and the other at most `other_room`. Empty if low > high. */
trd_tile_range trd_tile_sides(double area, double limit, double room, double other_room);

#endif
