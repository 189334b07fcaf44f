/* Finds the grid behind the traffic of a stencil code, which a recording gives without it.
 *
 * In a product of paths and rings, two edges at a rank lie on different axes just if they are sides
 * of a square. That traces the axes from a corner, and each further cell completes a square. The
 * result is only a start for the search, so it needs no more proof than that each rank is used. */
#include <math.h>

#include "place/search/starts.h"

enum { MOST_NEIGHBOURS = 2 * TRD_TOPOLOGY_AXES };

typedef struct tracing {
    const trd_traffic *traffic;
    double least; /* lighter pairs, such as those of collectives, are no edges */
    int32_t *rank_of_cell;
    uint8_t *used;
} tracing;

/* Returns -1 if there are too many. */
static int neighbours(const tracing *t, int32_t rank, int32_t *list)
{
    int count = 0;
    for (int64_t at = t->traffic->first[rank]; at < t->traffic->first[rank + 1]; at++) {
        if (trd_exchanged(t->traffic, at) >= t->least) {
            if (count == MOST_NEIGHBOURS) {
                return -1;
            }
            list[count++] = t->traffic->partner[at];
        }
    }
    return count;
}

/* The fourth corner of the square a, corner, b; or -1. */
static int32_t opposite(const tracing *t, int32_t a, int32_t corner, int32_t b)
{
    int32_t of_a[MOST_NEIGHBOURS];
    int32_t of_b[MOST_NEIGHBOURS];
    const int a_count = neighbours(t, a, of_a);
    const int b_count = neighbours(t, b, of_b);
    for (int i = 0, j = 0; i < a_count && j < b_count;) {
        if (of_a[i] == of_b[j] && of_a[i] != corner) {
            return of_a[i];
        }
        const bool first_is_lower = of_a[i] <= of_b[j];
        i += first_is_lower;
        j += !first_is_lower;
    }
    return -1;
}

/* The next rank on the line through `before` and `rank`, or -1 at its end. */
static int32_t straight_on(const tracing *t, int32_t before, int32_t rank)
{
    int32_t list[MOST_NEIGHBOURS];
    const int count = neighbours(t, rank, list);
    for (int at = 0; at < count; at++) {
        if (list[at] != before && opposite(t, before, rank, list[at]) < 0) {
            return list[at];
        }
    }
    return -1;
}

static bool claim(const tracing *t, int64_t cell, int32_t rank)
{
    if (rank < 0 || cell >= t->traffic->ranks || t->used[rank]) {
        return false;
    }
    t->rank_of_cell[cell] = rank;
    t->used[rank] = 1;
    return true;
}

/* Puts a new axis before the others, and repeats the cells so far along it. */
static bool add_axis(const tracing *t, int64_t entry, trd_rank_grid *grid)
{
    trd_topology *shape = &grid->shape;
    const int32_t *cells = t->rank_of_cell;
    const int64_t layer = shape->nodes;
    int64_t side = 1;
    int32_t next = t->traffic->partner[entry];
    for (; next >= 0 && next != cells[0]; side++) {
        const int64_t start = side * layer;
        if (!claim(t, start, next)) {
            return false;
        }
        for (int64_t cell = 1; cell < layer; cell++) {
            int64_t step = 1;
            for (int axis = shape->axes - 1; cell / step % shape->side[axis] == 0; axis--) {
                step *= shape->side[axis];
            }
            const int32_t *here = cells + start + cell;
            if (start + cell >= t->traffic->ranks ||
                !claim(t, start + cell,
                       opposite(t, here[-step], here[-step - layer], here[-layer]))) {
                return false;
            }
        }
        next = straight_on(t, cells[start - layer], cells[start]);
    }
    for (int axis = shape->axes++; axis > 0; axis--) {
        shape->side[axis] = shape->side[axis - 1];
        shape->periodic[axis] = shape->periodic[axis - 1];
        grid->weight[axis] = grid->weight[axis - 1];
    }
    shape->side[0] = side;
    shape->periodic[0] = next >= 0;
    shape->nodes *= side;
    grid->weight[0] = trd_exchanged(t->traffic, entry);
    return true;
}

static bool trace(const tracing *t, trd_rank_grid *grid)
{
    const trd_traffic *traffic = t->traffic;
    int32_t list[MOST_NEIGHBOURS];
    int32_t corner = 0;
    int fewest = MOST_NEIGHBOURS + 1;
    for (int32_t rank = 0; rank < traffic->ranks; rank++) {
        const int count = neighbours(t, rank, list);
        corner = count < fewest ? rank : corner;
        fewest = TRD_MIN(fewest, count);
        t->used[rank] = 0;
    }
    *grid = (trd_rank_grid){.shape.nodes = 1, .rank_of_cell = t->rank_of_cell};
    bool sound = fewest > 0 && claim(t, 0, corner);
    for (int64_t at = traffic->first[corner]; sound && at < traffic->first[corner + 1]; at++) {
        if (trd_exchanged(traffic, at) >= t->least && !t->used[traffic->partner[at]]) {
            sound = grid->shape.axes < TRD_TOPOLOGY_AXES && add_axis(t, at, grid);
        }
    }
    return sound && grid->shape.nodes == traffic->ranks;
}

bool trd_recognise_grid(const trd_traffic *traffic, trd_rank_grid *grid, trd_pool *pool)
{
    static const double shares[] = {0, 0.01, 0.05, 0.2, 0.5};
    tracing t = {traffic, 0, TRD_NEW(pool, traffic->ranks, int32_t),
                 TRD_NEW(pool, traffic->ranks, uint8_t)};
    double heaviest = 0;
    double lightest = HUGE_VAL;
    for (int64_t at = 0; at < traffic->first[traffic->ranks]; at++) {
        heaviest = fmax(heaviest, trd_exchanged(traffic, at));
        lightest = fmin(lightest, trd_exchanged(traffic, at));
    }
    for (int at = 0; at < TRD_COUNT(shares) && !pool->failed; at++) {
        t.least = shares[at] * heaviest;
        if ((at == 0 || t.least > lightest) && trace(&t, grid)) {
            return true;
        }
    }
    return false;
}
