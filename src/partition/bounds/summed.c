/* Bounds for a distributed grid. Without ghosts they hold for parts of any shape. They rest only on
 * sums over the real cells: a bound for a coarse grid would hold for its own cuts alone.
 *
 * The entropy bound starts from (1) in entropy.c, with v the weights, C the
 * cost T times the fastest speed, and h an edge's weight times the slowest. Along each of d axes,
 * choose any rho <= 2h; or any rho at all where the axis may not be cut. A segment of mass r has
 * r ln r >= r (1 + ln rho) - rho, and a run in k segments has k - 1 cuts that add 2h each to the
 * loads. So a run of mass R adds at least R (1 + ln rho) - rho, however it is cut. It does no harm
 * to end each run at the seam of a ring, since (r + s) ln (r + s) >= r ln r + s ln s.
 *
 * Let an axis have n runs, and let Q be the sum of weight^(1/d). Take the masses c x weight^(1/d),
 * with c^d = (the product of the rhos) / C. Adding (1) over the parts then gives
 *
 *     (the sum of the speeds) x T >= W + d c Q - the sum over the axes of n rho.
 *
 * The left side grows with T and the right side falls, so no plan costs less than a T that fails.
 *
 * Other costs are no less than one of this kind:
 * - A fold and a land weight only add to the loads.
 * - A box has a ghost across each of its cut edges along an axis whose width is not 0, and no two
 *   edges share that position. Where the axis is periodic and every position counts, it has as many
 *   as the width. So h may be the least price of those ghosts. That is false for free parts, whose
 *   edges may share a ghost.
 * - The largest loads of k phases add up to at least the sum of any one part's loads, which is its
 *   load under the summed weights with k times the halo. The largest of them is at least 1/k of it.
 */
#include "partition/bounds/summed.h"

#include <math.h>

#include "machine/levels.h"
#include "partition/bounds/bounds.h"

/* The features under which these bounds are proven. */
static const trd_features holds_with =
    TRD_EDGE_MODEL | TRD_FOLD | TRD_GHOSTS | TRD_LAND_WEIGHT | TRD_PHASES | TRD_CLASSES;

typedef struct entropy {
    int degree;
    int axes[TRD_AXES];
    double most_rho[TRD_AXES];
    double runs[TRD_AXES];
    double roots;  /* Q */
    double weight; /* W */
    double error;  /* the most by which rounding can have changed a sum, as a share of it */
    trd_speeds speeds;
} entropy;

/* The best rho is c Q / n where that is allowed. Any other is as sound, so a few rounds will do. */
static bool is_impossible(const entropy *work, double cost)
{
    double rho[TRD_AXES];
    double mass = work->weight;
    for (int round = 0; round < 60; round++) {
        double log_product = -log(cost * work->speeds.fastest);
        for (int at = 0; at < work->degree; at++) {
            rho[at] = fmin(work->most_rho[at], mass / work->runs[at]);
            log_product += log(rho[at]);
        }
        mass = exp(log_product / work->degree) * work->roots;
    }
    double ends = 0;
    for (int at = 0; at < work->degree; at++) {
        ends += work->runs[at] * rho[at];
    }
    const double least = (work->weight + work->degree * mass) * (1 - work->error);
    return isfinite(least) && (work->speeds.total * cost + ends) * (1 + work->error) < least;
}

/* h, summed over the phases. */
static double least_edge(const trd_request *request, int axis)
{
    const trd_problem *problem = &request->problem;
    const double halo = problem->halo[axis] * problem->phases.count;
    if (!problem->stencil.ghosts) {
        return halo;
    }
    const bool deep =
        problem->geometry.periodic[axis] && (!problem->has_holes || problem->counts_land);
    const double lightest = deep && problem->has_holes
                                ? fmin(problem->lightest, problem->land_weight)
                                : problem->lightest;
    const double depth = fmin(problem->stencil.width[axis], deep ? HUGE_VAL : 1);
    return request->method->kind == TRD_BY_OWNERS
               ? 0
               : depth * (halo + problem->ghost_weight * lightest);
}

static entropy entropy_of(const trd_request *request)
{
    const trd_problem *problem = &request->problem;
    entropy work = {.weight = problem->total, .speeds = trd_speeds_of(request)};
    bool costs = false;
    for (int axis = 0; axis < problem->geometry.axes; axis++) {
        const bool uncut = request->block[axis] == problem->geometry.side[axis] ||
                           (request->has_grid && request->slabs[axis] == 1);
        const double edge = least_edge(request, axis);
        if (problem->geometry.side[axis] > 1 && (uncut || edge > 0)) {
            work.most_rho[work.degree] = uncut ? HUGE_VAL : 2 * edge * work.speeds.slowest;
            work.axes[work.degree++] = axis;
            costs |= !uncut;
        }
    }
    work.degree = costs && problem->total >= 1e-200 ? work.degree : 0;
    return work;
}

int trd_summed_degree(const trd_request *request)
{
    return entropy_of(request).degree;
}

static double entropy_bound(const trd_request *request, const trd_entropy_sums *sums,
                            double rounding)
{
    entropy work = entropy_of(request);
    work.error = rounding + 1e-9;
    work.roots = sums->roots;
    for (int at = 0; at < work.degree; at++) {
        work.runs[at] = (double)sums->runs[work.axes[at]];
    }
    double low = 0;
    double high =
        request->problem.most_load * request->problem.phases.count / fmin(work.speeds.slowest, 1);
    for (int step = 0; step < 100 && work.degree > 0; step++) {
        const double cost = (low + high) / 2;
        *(is_impossible(&work, cost) ? &low : &high) = cost;
    }
    return low;
}

trd_bound trd_summed_bound(const trd_request *request, const trd_entropy_sums *sums)
{
    const trd_problem *problem = &request->problem;
    const trd_speeds speeds = trd_speeds_of(request);
    /* In any order, a sum of n terms that are not negative is off by at most this share. */
    const double rounding = 0x1p-52 * (double)(problem->existing + 4);
    const double safe = problem->whole ? 1 : 1 - (problem->whole_weights ? 1e-12 : rounding);
    trd_bound bound = {0, "no load is negative", false};
    if ((request->features & ~(holds_with | TRD_MACHINE)) != 0) {
        return bound;
    }
    if (problem->machine != NULL && problem->machine->processors != request->parts) {
        return bound;
    }
    const double phases = problem->phases.add ? 1 : problem->phases.count;
    double total = problem->total / phases;
    for (int phase = 0; phase < problem->phases.listed && !problem->phases.add; phase++) {
        total = fmax(total, problem->phases.each[phase].total);
    }
    trd_bound_raise(&bound, problem, total / speeds.total * safe,
                    "the total weight, shared out evenly", true);
    trd_bound_raise(&bound, problem, problem->heaviest / phases / speeds.fastest * safe,
                    "the heaviest cell", true);
    /* The ranks are the machine's processors, so the speeds are theirs. A link that costs less than
     * 1 makes a border cheaper than a plain one, and then only the weights count. */
    if (problem->machine != NULL && trd_least_cost(problem->machine) < 1) {
        return bound;
    }
    trd_bound_raise(&bound, problem, entropy_bound(request, sums, rounding) / phases,
                    problem->stencil.ghosts
                        ? "the entropy bound on the ghosts of boxes, summed over the ranks"
                        : "the entropy bound on the halo of any shapes, summed over the ranks",
                    true);
    return bound;
}

static void add_row(const trd_problem *problem, int64_t row, int degree, double *weights,
                    trd_entropy_sums *sums)
{
    const trd_geometry *geometry = &problem->geometry;
    const int32_t length = geometry->row_length;
    double *next = weights + length;
    trd_problem_row(problem, row, weights);
    for (int32_t at = 0; at < length; at++) {
        sums->roots += pow(fmax(weights[at], 0), 1.0 / degree);
    }
    for (int axis = 0; axis < geometry->axes; axis++) {
        const bool leads_on = trd_problem_next_row(problem, axis, row, weights, next);
        for (int32_t at = 0; at < length; at++) {
            const bool last =
                trd_coordinate(geometry, row * length + at, axis) == geometry->side[axis] - 1;
            sums->runs[axis] += weights[at] >= 0 && (last || !leads_on || next[at] < 0);
        }
    }
}

toroid_status trd_most_summed_bound(const trd_request *request, trd_pool *pool, double *most,
                                    toroid_error *error)
{
    const trd_problem *problem = &request->problem;
    *most = 0;
    if (problem->grid->sparse) {
        return TOROID_OK;
    }
    const int degree = trd_summed_degree(request);
    double *weights = TRD_NEW(pool, 2 * (int64_t)problem->geometry.row_length, double);
    TRD_TRY(trd_pool_check(pool, "the bound", error));
    trd_entropy_sums sums = {0};
    for (int64_t row = 0; row < problem->geometry.rows && degree > 0; row++) {
        add_row(problem, row, degree, weights, &sums);
    }
    /* Two orders of adding differ by at most twice the rounding of one. */
    const double more = 1 + 0x1p-51 * (double)(problem->existing + 4);
    trd_request generous = *request;
    generous.problem.total *= problem->whole_weights ? 1 : more;
    for (int phase = 0; phase < problem->phases.listed && !problem->whole_weights; phase++) {
        generous.problem.phases.each[phase].total *= more;
    }
    sums.roots *= more;
    *most = trd_summed_bound(&generous, &sums).value;
    return TOROID_OK;
}
