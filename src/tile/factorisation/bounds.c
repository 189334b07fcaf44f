/* Lower bounds for any owners of a factorisation's blocks. Speeds are taken as areas. */
#include "tile/chunks.h"
#include "tile/factorisation/cost.h"

enum { MOST_SORTED = 1 << 23, MOST_GROUPS = 256, BISECTIONS = 40 };

/* A step shares its blocks among the processors as whole chunks, so it takes at least the least
 * time for those. Where that is too much to sort, it takes at least that of a perfect balance. */
double *trd_tile_least_step_times(const trd_tile_problem *problem, trd_pool *pool)
{
    const int32_t panels = trd_tile_panels(problem);
    const bool whole = (int64_t)panels * problem->count <= MOST_SORTED;
    double *least = TRD_NEW(pool, panels, double);
    int32_t *taken = TRD_NEW(pool, problem->count, int32_t);
    for (int32_t panel = 0; panel < panels && !pool->failed; panel++) {
        const int32_t blocks = trd_tile_trailing_blocks(problem, panel);
        least[panel] =
            whole ? trd_tile_share_chunks(problem->area, problem->count, blocks, taken, pool)
                  : blocks;
    }
    trd_pool_release(pool, taken);
    return pool->failed ? NULL : least;
}

double trd_tile_least_kernel_time(const trd_tile_problem *problem, trd_pool *pool)
{
    double *least = trd_tile_least_step_times(problem, pool);
    double time = 0;
    for (int32_t panel = 1; panel < trd_tile_panels(problem) && least != NULL; panel++) {
        time += least[panel];
    }
    trd_pool_release(pool, least);
    return time > 0 ? fmax(1, trd_tile_round_down(problem, time / trd_tile_updates(problem))) : 1;
}

/* Stands for the j fastest processors, for each j in a range, by the least of each term. */
typedef struct group {
    double area;   /* A_j, at the last j */
    double spread; /* R_j / sqrt(A_j), at the first j */
    int32_t count; /* the last j */
} group;

static int list_groups(const trd_tile_problem *problem, group *groups)
{
    const int32_t size = (int32_t)trd_divide_up(problem->count, MOST_GROUPS);
    double area = 0;
    double roots = 0;
    for (int32_t at = 0; at < problem->count; at++) {
        area += problem->area[problem->count - 1 - at];
        roots += sqrt(problem->area[problem->count - 1 - at]);
        group *own = &groups[at / size];
        *own = (group){area, at % size == 0 ? roots / sqrt(area) : own->spread, at + 1};
    }
    return (int)trd_divide_up(problem->count, size);
}

typedef struct relaxed {
    double sent;
    double time;
} relaxed;

/* The least of sent + multiplier x time in the step that updates the blocks from `panel` on. */
static relaxed relax_step(const trd_tile_problem *problem, const group *groups, int count,
                          int32_t panel, double multiplier)
{
    const bool lu = problem->kernel == TRD_TILE_LU;
    const double blocks = trd_tile_trailing_blocks(problem, panel);
    const double lines = problem->blocks.rows - panel + (lu ? problem->blocks.columns - panel : 0);
    const double root = sqrt((lu ? 4 : 2) * blocks);
    relaxed best = {HUGE_VAL, 0};
    for (int at = 0; at < count; at++) {
        const relaxed next = {root * groups[at].spread - (lu ? 0 : groups[at].count / 2.0) - lines,
                              blocks / groups[at].area};
        if (next.sent + multiplier * next.time < best.sent + multiplier * best.time) {
            best = next;
        }
    }
    return best;
}

/* A processor that updates n blocks in a step needs a block of the panel for each line that they
 * touch: at least f(n) = 2 sqrt(n) rows and columns in LU, and f(n) = (sqrt(8n + 1) - 1) / 2 >=
 * sqrt(2n) - 1/2 indices in Cholesky. One processor per line has that block already.
 *
 * If the step has B blocks and takes time t, a processor of area a has n <= at. As f is concave
 * and f(0) = 0, the sum of f is least when the fastest are filled first. Let the j fastest have
 * area A_j, and let R_j be the sum of their areas' roots. Between t = B / A_(j+1) and t = B / A_j
 * that least sum is concave in t, and beyond B / A_1 it is constant. So for any multiplier m >= 0,
 * sent + m t is least at some t = B / A_j, where the sum of sqrt(n) is sqrt(B) R_j / sqrt(A_j).
 * That ratio grows with j, since R_j sqrt(a) <= A_j for a slower processor of area a.
 *
 * The steps' times add up to at most T, so the blocks sent are at least the sum of those least
 * values, less m T. Bisection looks for the best m. */
int64_t trd_tile_least_sent(const trd_tile_problem *problem, double time)
{
    group groups[MOST_GROUPS] = {0};
    const int count = list_groups(problem, groups);
    const double allowed = time * trd_tile_updates(problem) * (1 + 1e-8);
    double best = 0;
    double low = 1e-9;
    double high = 1e9;
    for (int step = 0; step < BISECTIONS; step++) {
        const double multiplier = sqrt(low * high);
        relaxed total = {0, 0};
        for (int32_t panel = 1; panel < trd_tile_panels(problem); panel++) {
            const relaxed own = relax_step(problem, groups, count, panel, multiplier);
            total = (relaxed){total.sent + own.sent, total.time + own.time};
        }
        best = fmax(best, total.sent + multiplier * (total.time - allowed));
        *(total.time > allowed ? &low : &high) = multiplier;
    }
    return (int64_t)ceil(best - 1e-8 * (best + trd_tile_block_count(problem)));
}
