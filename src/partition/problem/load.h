/* The solvers' one statement of what a part's load is, in the problem's units. The cost per
 * neighbour is left out, since it depends on the other parts. The reference cost in loads.h is
 * stated apart, so that no solver checks itself. */
#ifndef TRD_PARTITION_PROBLEM_LOAD_H
#define TRD_PARTITION_PROBLEM_LOAD_H

#include "base/arithmetic.h"
#include "partition/problem/request.h"

/* What a part holds. */
typedef struct trd_content {
    double weight;
    double halo; /* the weight of the edges that leave it */
    double cells;
} trd_content;

static inline double trd_load_at_speed(trd_content content, double speed)
{
    return content.weight / speed + content.halo;
}

/* The same for loops that cannot afford a division. `slowness` is 1 / speed. */
static inline double trd_load_at_slowness(trd_content content, double slowness)
{
    return content.weight * slowness + content.halo;
}

static inline double trd_load(const trd_request *request, trd_content content, int32_t part)
{
    const double *speed = request->problem.speed;
    return speed != NULL ? trd_load_at_speed(content, speed[part])
                         : trd_load_at_slowness(content, 1);
}

/* Of `parts` parts that share the content evenly. `speed` is the sum of theirs, and the halo
 * includes the edges between them. */
static inline double trd_shared_load(trd_content content, double speed, int32_t parts)
{
    return content.weight / speed + content.halo / parts;
}

/* The cells beyond "max-cells". */
static inline double trd_excess(const trd_request *request, trd_content content, int32_t part)
{
    return TRD_MAX(0, content.cells - trd_cap_of(request, part));
}

static inline bool trd_within_cap(const trd_request *request, trd_content content, int32_t part)
{
    return content.cells <= trd_cap_of(request, part);
}

/* What each neighbour adds to a load. */
static inline double trd_neighbour_load(const trd_problem *problem)
{
    return trd_in_units(problem, problem->neighbour_cost);
}

#endif
