/* The entropy bound with a cost c per neighbour.
 *
 * The cells fall into connected bodies. Keep m of them, and suppose that T is below the weight of
 * the lightest of those over s_max. Then none fits in one part, so each of the Q parts that reach
 * into them has a neighbour. These parts are linked into at most m groups, so their neighbours
 * number at least 2 (Q - m): one each, and Q - 2m more.
 *
 * With the other bodies and each part's first neighbour taken away, no load is above T - c. Let b
 * be at most c and at most T - c, as the weight that is kept over the sum of the speeds is. Each
 * further neighbour adds at least b to a load, and each of the other P - Q parts has room for b.
 * So T - c obeys the entropy bound of those bodies, with (P - 2m) b more of halo. */
#include <math.h>

#include "partition/bounds/entropy.h"

typedef struct flood {
    const trd_problem *problem;
    bool *left_out; /* at first, the cells that have not been reached */
    int64_t *queue;
    int64_t end;
} flood;

typedef struct bodies {
    double count;
    double total;
    double lightest;
} bodies;

/* Adds the body of a cell to the queue, and returns its weight. */
static double reach_body(flood *work, int64_t start)
{
    double weight = 0;
    int64_t at = work->end;
    work->queue[work->end++] = start;
    work->left_out[start] = false;
    for (; at < work->end; at++) {
        weight += trd_problem_weight(work->problem, work->queue[at]);
        int64_t neighbours[TRD_MOST_NEIGHBOURS];
        const int count = trd_cell_neighbours(&work->problem->stencil, work->queue[at], neighbours);
        for (int way = 0; way < count; way++) {
            const int64_t next = neighbours[way];
            if (work->left_out[next]) {
                work->left_out[next] = false;
                work->queue[work->end++] = next;
            }
        }
    }
    return weight;
}

/* Keeps the bodies that weigh more than `least`. The cells of the others stay in the queue. */
static bodies keep_heavy_bodies(flood *work, double least)
{
    const int64_t cells = work->problem->geometry.cells;
    bodies kept = {0, 0, HUGE_VAL};
    for (int64_t cell = 0; cell < cells; cell++) {
        work->left_out[cell] = trd_problem_weight(work->problem, cell) >= 0;
    }
    for (int64_t cell = 0; cell < cells; cell++) {
        const int64_t first = work->end;
        const double weight = work->left_out[cell] ? reach_body(work, cell) : 0;
        if (weight > least) {
            kept = (bodies){kept.count + 1, kept.total + weight, fmin(kept.lightest, weight)};
            work->end = first;
        }
    }
    for (int64_t at = 0; at < work->end; at++) {
        work->left_out[work->queue[at]] = true;
    }
    return kept;
}

toroid_status trd_neighbour_bound(trd_search *search, trd_pool *scratch, toroid_error *error)
{
    const trd_request *request = search->request;
    const trd_problem *problem = &request->problem;
    const double cost = problem->neighbour_cost;
    if (cost == 0 || request->parts == 1) {
        return TOROID_OK;
    }
    /* The bodies are chosen by the bound so far. One that was cut short may choose others, and lead
     * to a bound that `verify` does not reach. */
    if (problem->has_holes && search->run->stopped) {
        return TOROID_OK;
    }
    const trd_speeds speeds = trd_speeds_of(request);
    flood work = {.problem = problem};
    bodies kept = {1, problem->total, problem->total};
    if (problem->has_holes) {
        work.left_out = TRD_NEW(scratch, problem->geometry.cells, bool);
        work.queue = TRD_NEW(scratch, problem->existing, int64_t);
        TRD_TRY(trd_pool_check(scratch, "the bodies of cells", error));
        const double hoped = search->bound.value / problem->scale + 2 * cost;
        kept = keep_heavy_bodies(&work, hoped * speeds.fastest);
        trd_pool_release(scratch, work.queue);
    }
    if (kept.count == 0) {
        return TOROID_OK;
    }
    const double rounding = 1 - 0x1p-52 * (double)(problem->existing + 64);
    const double further =
        fmax(request->parts - 2 * kept.count, 0) * fmin(cost, kept.total / speeds.total);
    const double weighted_load = (kept.total + speeds.slowest * further) * rounding;
    const double rest = fmax(weighted_load / speeds.total,
                             trd_entropy_of_part(search, work.left_out, weighted_load, scratch));
    TRD_TRY(trd_pool_check(scratch, "the entropy bound", error));
    const double bound = fmin(rest + cost, kept.lightest / speeds.fastest) * rounding;
    trd_bound_raise(&search->bound, problem, bound * problem->scale,
                    "the entropy bound, and the neighbours that link the parts", false);
    return TOROID_OK;
}
