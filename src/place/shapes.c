#include "place/shapes.h"

/* More than half the divisors of any number of ranks. */
enum { MOST_SHAPES = 512 };

static int64_t work_unlisted(const trd_placing *placing, int32_t rows)
{
    const int64_t sites = placing->machine->sites;
    const bool each_site = placing->goal == TRD_BOTTLENECK && sites <= TRD_MOST_SITES_APART;
    return (placing->machine->kind == TRD_MACHINE_MATRIX ? sites * sites : 0) +
           (int64_t)placing->processors * (rows + 100 + (each_site ? 8 * sites : 0));
}

/* Long grids have many messages, and counting those mostly rules them out. Where some are free, as
 * in a node, it takes the bounds that need only the total of the traffic. */
static trd_place_bound bound_unlisted(const trd_placing *placing, int32_t rows, double cheapest,
                                      trd_budget *budget, trd_pool *pool)
{
    const trd_place_bound count = trd_message_count_bound(placing, rows, cheapest);
    if (!trd_spend(budget, work_unlisted(placing, rows))) {
        return count;
    }
    trd_pool scratch = {0};
    trd_placing shaped = *placing;
    shaped.rows = rows;
    shaped.columns = placing->ranks / rows;
    shaped.traffic =
        (trd_traffic){.total = (double)placing->ranks * (rows + shaped.columns - 2), .whole = true};
    trd_place_bound bound = {0, "isoperimetric"};
    if (placing->goal == TRD_SUM) {
        bound.value = trd_isoperimetric_bound(&shaped, &scratch);
    } else if (placing->goal == TRD_BOTTLENECK) {
        bound = trd_bottleneck_bound(&shaped, 0, &scratch);
    } else {
        bound = trd_congestion_bound(&shaped, cheapest * shaped.traffic.total, budget, &scratch);
    }
    trd_pool_close(&scratch, pool);
    return bound.value > count.value ? bound : count;
}

static trd_place_bound bound_shape(const trd_placing *placing, int32_t rows, trd_place_bound bound,
                                   trd_budget *budget, trd_pool *pool)
{
    const bool first = rows == placing->rows;
    const int64_t columns = rows > 0 ? placing->ranks / rows : 0;
    const int64_t processors = TRD_MIN(placing->processors, 256);
    const int64_t work = 30 * (rows + columns) * placing->ranks + 4000 * processors * processors;
    if (first || (trd_summa_fits(placing, rows) && trd_spend(budget, work))) {
        trd_pool scratch = {0};
        const trd_placing shaped = trd_placing_shaped(placing, rows, &scratch);
        if (!scratch.failed) {
            const trd_place_bound full = trd_placement_bound(&shaped, budget->run, &scratch);
            bound = full.value >= bound.value ? full : bound;
        }
        trd_pool_close(&scratch, pool);
    }
    return bound;
}

trd_shape_choices trd_bound_shapes(const trd_placing *placing, trd_run *run, trd_pool *pool)
{
    trd_shape_choices shapes = {TRD_NEW(pool, MOST_SHAPES, trd_shape_choice), 0};
    const bool open = trd_shape_is_open(placing) && placing->rows > 1;
    const double *cheapest = open ? trd_nearest_anywhere(placing->machine, true, 1, pool) : NULL;
    trd_budget budget = trd_budget_new(run, trd_by_effort(run, 3e8, 1e9, 1e10));
    trd_budget quick_budget = budget;
    for (int32_t rows = placing->rows; rows >= (open ? 1 : placing->rows) && !pool->failed;
         rows--) {
        if (!open || placing->ranks % rows == 0) {
            const trd_place_bound quick =
                open && rows < placing->rows
                    ? bound_unlisted(placing, rows, *cheapest, &quick_budget, pool)
                    : (trd_place_bound){0, NULL};
            shapes.of[shapes.count++] =
                (trd_shape_choice){rows, bound_shape(placing, rows, quick, &budget, pool)};
        }
    }
    return shapes;
}

trd_place_bound trd_least_bound(const trd_shape_choices *shapes)
{
    trd_place_bound least = shapes->of[0].bound;
    for (int32_t at = 1; at < shapes->count; at++) {
        least = shapes->of[at].bound.value < least.value ? shapes->of[at].bound : least;
    }
    return least;
}
