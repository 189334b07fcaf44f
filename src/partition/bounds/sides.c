/* The sides of the largest box: a bound for parts that are boxes, with ghosts.
 *
 * Some box holds at least N / P of the N cells that exist, and so has sides whose product is that
 * or more. Suppose that every position holds a cell or land that counts. Then each of the box's
 * positions weighs at least the lightest, and each ghost costs at least the cheapest. Along a
 * periodic axis it has 2W layers of ghosts, whatever its side. Along an open axis of length n, a
 * box of side l has a layers before it and n - l - a after it, so at least min(W, n - l) of ghosts.
 * A fold only adds ghosts. The bound is the least load over all such sides.
 *
 * On an even torus that divides into the best boxes, it meets their cost. */
#include <math.h>

#include "partition/bounds/bounds.h"

typedef struct side_search {
    const trd_request *request;
    double weight; /* the least of a position, over the highest speed */
    double price;  /* the least of a ghost */
    double least;
    int64_t steps_left;
} side_search;

/* Of a box along the axes so far. */
typedef struct extent {
    double cells;
    double ghosts;
} extent;

static extent extend(const trd_stencil *stencil, extent box, int axis, int64_t side)
{
    const int64_t width = stencil->width[axis];
    const double layers = (double)(stencil->boundary[axis] == TRD_PERIODIC
                                       ? 2 * width
                                       : TRD_MIN(width, stencil->geometry.side[axis] - side));
    const double corners = stencil->corners ? box.ghosts * layers : 0;
    return (extent){box.cells * (double)side,
                    box.ghosts * (double)side + box.cells * layers + corners};
}

/* Further axes never lower a load. The axes from `axis` on must multiply the cells by `needed`, and
 * can do so by `room` at most. Until the ghosts meet the end of an open axis, a longer side only
 * adds to the load, so it is tried only if it leaves less to the other axes. */
static void try_sides(side_search *work, int axis, extent box, int64_t needed, int64_t room)
{
    const trd_stencil *stencil = &work->request->problem.stencil;
    const double load = box.cells * work->weight + box.ghosts * work->price;
    if (load >= work->least || axis >= TRD_AXES || axis == stencil->geometry.axes) {
        work->least = fmin(work->least, load);
        return;
    }
    const int64_t length = stencil->geometry.side[axis];
    const int64_t near_end =
        length + 1 - (stencil->boundary[axis] == TRD_PERIODIC ? 0 : stencil->width[axis]);
    int64_t side = TRD_MAX(trd_divide_up(needed, room / length), work->request->min_width[axis]);
    while (side <= work->request->max_size[axis] && side <= length && work->steps_left-- > 0) {
        const int64_t rest = trd_divide_up(needed, side);
        try_sides(work, axis + 1, extend(stencil, box, axis, side), rest, room / length);
        const int64_t next = rest > 1 ? trd_divide_up(needed, rest - 1) : length + 1;
        side = TRD_MAX(side + 1, TRD_MIN(next, near_end));
    }
}

toroid_status trd_side_bound(trd_search *search, trd_pool *scratch, toroid_error *error)
{
    (void)scratch;
    (void)error;
    const trd_request *request = search->request;
    const trd_problem *problem = &request->problem;
    if (request->method->kind == TRD_BY_OWNERS || !problem->stencil.ghosts ||
        (problem->has_holes && !problem->counts_land)) {
        return TOROID_OK;
    }
    const double lightest =
        problem->has_holes ? fmin(problem->lightest, problem->land_weight) : problem->lightest;
    side_search work = {request, lightest / trd_speeds_of(request).fastest,
                        trd_ghost_price(problem, lightest), HUGE_VAL, 1 << 20};
    const int64_t needed = trd_divide_up(problem->existing, request->parts);
    try_sides(&work, 0, (extent){1, 0}, needed, problem->geometry.cells);
    if (work.steps_left >= 0 && isfinite(work.least)) {
        trd_bound_raise(&search->bound, problem, work.least * problem->scale * (1 - 1e-14),
                        "the ghosts of the box with the most cells", false);
    }
    return TOROID_OK;
}
