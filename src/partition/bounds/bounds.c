#include "partition/bounds/bounds.h"

#include <math.h>

#include "partition/methods/rectilinear/exact/exact.h"

void trd_bound_raise(trd_bound *bound, const trd_problem *problem, double value, const char *method,
                     bool from_search)
{
    /* The remainder is exact, which a quotient would not be. */
    const double rest = problem->whole && isfinite(value) ? fmod(value, problem->grain) : 0;
    const double rounded = rest > 0 ? value - rest + problem->grain : value;
    if (rounded > bound->value) {
        *bound = (trd_bound){rounded, method, from_search};
    }
}

trd_speeds trd_speeds_between(const trd_request *request, double low, double high)
{
    trd_speeds speeds = {0, HUGE_VAL, 0};
    for (int32_t part = 0; part < request->parts; part++) {
        const double speed = request->problem.speed[part];
        if (speed >= low && speed <= high) {
            speeds = (trd_speeds){speeds.total + speed, fmin(speeds.slowest, speed),
                                  fmax(speeds.fastest, speed)};
        }
    }
    /* A larger total only lowers a bound, so this covers the rounding of the sum. */
    speeds.total *= 1 + 0x1p-52 * request->parts;
    return speeds;
}

trd_speeds trd_speeds_of(const trd_request *request)
{
    return request->problem.speed == NULL ? (trd_speeds){request->parts, 1, 1}
                                          : trd_speeds_between(request, 0, HUGE_VAL);
}

/* For the bounds that take further passes over the cells, and further memory. */
static bool can_afford_passes(const trd_search *search)
{
    return search->run->effort != TRD_FAST || search->request->problem.geometry.cells <= 1 << 20;
}

/* Without holes the grid is in one piece, so each of two or more parts has a neighbour. */
static void add_neighbour(trd_search *search)
{
    const trd_request *request = search->request;
    const trd_problem *problem = &request->problem;
    if (request->parts > 1 && !problem->has_holes && !request->may_be_empty &&
        !request->drop_land) {
        search->bound.value += floor(problem->neighbour_cost * problem->scale);
    }
}

static toroid_status run_bounds(trd_search *search, trd_pool *scratch, toroid_error *error)
{
    TRD_TRY(trd_scan_bound(search, scratch, error));
    trd_heavy_cell_bound(search);
    add_neighbour(search);
    TRD_TRY(can_afford_passes(search) ? trd_neighbour_bound(search, scratch, error) : TOROID_OK);
    trd_pool_free(scratch);
    TRD_TRY(trd_rectilinear_bound(search, scratch, error));
    trd_note_bound(search, search->bound.value);
    return TOROID_OK;
}

toroid_status trd_first_bound(trd_search *search, toroid_error *error)
{
    trd_pool scratch = {0};
    search->bound = (trd_bound){0, "no load is negative", false};
    toroid_status status = trd_entropy_bound(search, &scratch, error);
    trd_pool_free(&scratch);
    if (status == TOROID_OK && can_afford_passes(search)) {
        status = trd_speed_class_bound(search, &scratch, error);
        trd_pool_free(&scratch);
    }
    return status;
}

toroid_status trd_direct_bounds(trd_search *search, toroid_error *error)
{
    trd_pool scratch = {0};
    const toroid_status status = run_bounds(search, &scratch, error);
    trd_pool_free(&scratch);
    return status;
}
