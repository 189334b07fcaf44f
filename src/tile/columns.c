/* Columns of neighbouring ranks. With full height H, a column of k zones and area A adds H + kA/H
 * to the sum, and its largest zone, of area a, costs A/H + aH/A. */
#include "tile/bounds.h"
#include "tile/methods.h"

enum { BISECTIONS = 50 };

typedef struct columns {
    const trd_tile_problem *problem;
    double height;
    int32_t *start; /* start[j]: where the last column of the ranks below j begins */
    double *cost;   /* cost[j]: the least sum for the ranks below j */
} columns;

/* Lays the columns out from the largest zone down. */
static void build(trd_tile_tree *tree, const int32_t *start, bool turned, trd_pool *scratch)
{
    int32_t *parts = TRD_NEW(scratch, tree->problem->count, int32_t);
    if (scratch->failed) {
        return;
    }
    int32_t made = 0;
    for (int32_t end = tree->problem->count; end > 0; end = start[end], made++) {
        for (int32_t at = 0; at < end - start[end]; at++) {
            parts[made + at] = end - 1 - at;
        }
        trd_tile_join_all(tree, parts + made, end - start[end], !turned);
    }
    trd_tile_join_all(tree, parts, made, turned);
}

static double sum_through(const columns *table, int32_t start, int32_t end)
{
    const double *below = table->problem->area_below;
    return table->cost[start] + table->height +
           (end - start) * (below[end] - below[start]) / table->height;
}

/* The first end after `later` for which that start does better than `earlier`. */
static int32_t overtakes_at(const columns *table, int32_t earlier, int32_t later)
{
    int32_t low = later + 1;
    for (int32_t high = table->problem->count + 1; low < high;) {
        const int32_t middle = (low + high) / 2;
        if (sum_through(table, later, middle) < sum_through(table, earlier, middle)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

/* A zone's area counts once for each zone of its column, so the larger zones belong in the shorter
 * columns, and some best plan groups neighbouring ranks. A column's cost meets the quadrangle
 * inequality, so a later start that overtakes an earlier one stays ahead, and a queue of the starts
 * that will yet be best solves the recurrence in O(p log p). */
void trd_tile_columns_sum(trd_tile_tree *tree, bool turned, trd_pool *scratch)
{
    const trd_tile_problem *problem = tree->problem;
    const int32_t count = problem->count;
    const columns table = {problem, turned ? problem->width : problem->height,
                           TRD_NEW(scratch, count + 1, int32_t),
                           TRD_NEW(scratch, count + 1, double)};
    int32_t *queue = TRD_NEW(scratch, count + 1, int32_t);
    int32_t *best_from = TRD_NEW(scratch, count + 1, int32_t);
    if (scratch->failed) {
        return;
    }
    int32_t first = 0;
    int32_t last = 0;
    for (int32_t end = 1; end <= count; end++) {
        while (first < last && best_from[first + 1] <= end) {
            first++;
        }
        table.start[end] = queue[first];
        table.cost[end] = sum_through(&table, queue[first], end);
        int32_t from = overtakes_at(&table, queue[last], end);
        while (last > first && from <= best_from[last]) {
            from = overtakes_at(&table, queue[--last], end);
        }
        queue[++last] = end;
        best_from[last] = from;
    }
    build(tree, table.start, turned, scratch);
}

/* The last rank up to `end` - 1 from which a column reaches `area`, or -1. */
static int32_t last_start(const double *below, int32_t end, double area)
{
    int32_t low = -1;
    for (int32_t high = end - 1; low < high;) {
        const int32_t middle = (low + high + 1) / 2;
        if (below[end] - below[middle] >= area) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

/* `latest[j]` becomes the last end up to j that columns within the limit can reach. */
static bool meets_limit(const columns *table, double limit, int32_t *latest)
{
    const trd_tile_problem *problem = table->problem;
    const double *below = problem->area_below;
    for (int32_t end = 1; end <= problem->count; end++) {
        const trd_tile_range widths =
            trd_tile_sides(problem->area[end - 1], limit, HUGE_VAL, HUGE_VAL);
        const int32_t last = last_start(below, end, widths.low * table->height);
        const bool fits =
            last >= 0 && below[end] - below[latest[last]] <= widths.high * table->height;
        table->start[end] = fits ? latest[last] : -1;
        latest[end] = fits ? end : latest[end - 1];
    }
    return latest[problem->count] == problem->count;
}

/* In a square this is within 2/sqrt(3) of 2 sqrt(s), s being the largest area, since it covers this
 * plan: if s >= 1/3, the largest alone beside the rest; otherwise, from the largest down, close
 * each column on reaching sqrt(s/3), and add what is left to the last. Every width W then lies
 * between sqrt(s/3) and sqrt(3s), where W + s/W <= 4 sqrt(s/3). */
void trd_tile_columns_max(trd_tile_tree *tree, bool turned, trd_pool *scratch)
{
    const trd_tile_problem *problem = tree->problem;
    const columns table = {problem, turned ? problem->width : problem->height,
                           TRD_NEW(scratch, problem->count + 1, int32_t), NULL};
    int32_t *latest = TRD_NEW(scratch, problem->count + 1, int32_t);
    if (scratch->failed) {
        return;
    }
    double low = 2 * sqrt(problem->area[problem->count - 1]);
    double high = 2 * (problem->width + problem->height);
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = sqrt(low * high);
        *(meets_limit(&table, middle, latest) ? &high : &low) = middle;
    }
    meets_limit(&table, high, latest);
    build(tree, table.start, turned, scratch);
}
