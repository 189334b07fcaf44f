/* Throughout, the matrix is W x H, the largest zone has area s, and Q is the sum of the square
 * roots of the other areas. A zone of area a has width x height >= a. */
#include "tile/bounds.h"

enum { WIDTH_STEPS = 4096, BISECTIONS = 60 };

/* The least width + height of a zone that has a side of at most `side`. */
static double least_lengths(double area, double side)
{
    return area <= side * side ? 2 * sqrt(area) : side + area / side;
}

/* The sum of that over the ranks below `end`. */
static double least_sum(const trd_tile_problem *problem, int32_t end, double side)
{
    int32_t squares = 0;
    for (int32_t high = end; squares < high;) {
        const int32_t middle = (squares + high) / 2;
        if (problem->area[middle] <= side * side) {
            squares = middle + 1;
        } else {
            high = middle;
        }
    }
    const double long_area = problem->area_below[end] - problem->area_below[squares];
    return 2 * problem->root_below[squares] +
           (squares < end ? (end - squares) * side + long_area / side : 0);
}

static double objective_of(const trd_tile_problem *problem, double largest, double others)
{
    return problem->objective == TRD_TILE_SUM ? largest + others
                                              : fmax(largest, others / (problem->count - 1));
}

/* By Cauchy-Schwarz the other zones have (sum of widths) x (sum of heights) >= Q^2. If the largest
 * misses a row, their widths add up to at least W; if it misses a column, their heights to at least
 * H. The largest spans both axes, one of them, or neither: the least of these cases holds. */
static double spanning_bound(const trd_tile_problem *problem)
{
    const double width = problem->width;
    const double height = problem->height;
    const double largest = problem->area[problem->count - 1];
    const double roots = problem->root_below[problem->count - 1];
    double least = objective_of(problem, width + height, 2 * roots);
    double others_apart = width + height;
    for (int axis = 0; axis < 2; axis++) {
        const double span = axis == 0 ? width : height;
        const double others = roots >= span ? 2 * roots : span + roots * roots / span;
        least = fmin(least, objective_of(problem, span + largest / span, others));
        others_apart = fmax(others_apart, others);
    }
    const double alone = least_lengths(largest, fmin(width, height));
    return fmin(least, objective_of(problem, alone, others_apart));
}

trd_tile_bound trd_tile_any_shape_bound(const trd_tile_problem *problem)
{
    const double side = fmin(problem->width, problem->height);
    const int32_t count = problem->count;
    trd_tile_bound bound = {least_sum(problem, count, side), "each zone at its most compact"};
    if (problem->objective == TRD_TILE_MAX) {
        bound = (trd_tile_bound){least_lengths(problem->area[count - 1], side),
                                 "the largest zone at its most compact"};
    }
    const double spanning = count > 1 ? spanning_bound(problem) : 0;
    if (spanning > bound.value * (1 + 1e-12)) {
        bound = (trd_tile_bound){spanning, "the axes that the largest zone spans"};
    }
    bound.value = trd_tile_round_down(problem, bound.value);
    return bound;
}

/* Let the largest rectangle be w x h. Each other one lies beside it or above it, and so has a side
 * of at most max(W - w, H - h).
 *
 * If w < W and h < H, each row and column through the largest meets another rectangle. So does each
 * column that misses it, unless one rectangle has the full height, and then each row meets that and
 * one more. So the sum is at least 2W + H + h, or else 2H + W + w.
 *
 * The range of w is cut into steps, and each term takes its least value over a step. */
static double rectangle_sum(const trd_tile_problem *problem)
{
    const double width = problem->width;
    const double height = problem->height;
    const int32_t others = problem->count - 1;
    const double largest = problem->area[others];
    const double rest = problem->area_below[others];
    double least = fmin(width + largest / width + least_sum(problem, others, rest / width),
                        height + largest / height + least_sum(problem, others, rest / height));
    double low = largest / height;
    for (int step = 1; step <= WIDTH_STEPS; step++) {
        const double high = width * pow(largest, 1 - (double)step / WIDTH_STEPS);
        const double squarest = TRD_CLAMP(sqrt(largest), low, high);
        /* The margin covers the cancellation where the largest all but fills the matrix. */
        const double room = fmax(width - low, height - largest / high) + 1e-14 * (width + height);
        const double crossed = width + height + fmin(width + largest / high, height + low);
        const double squeezed = squarest + largest / squarest + least_sum(problem, others, room);
        least = fmin(least, fmax(crossed, squeezed));
        low = high;
    }
    return least;
}

trd_tile_range trd_tile_sides(double area, double limit, double room, double other_room)
{
    const double spare = limit * limit - 4 * area;
    if (spare < 0) {
        return (trd_tile_range){HUGE_VAL, 0};
    }
    const double longest = (limit + sqrt(spare)) / 2;
    return (trd_tile_range){area / fmin(longest, other_room) * (1 - 1e-14),
                            fmin(longest, room) * (1 + 1e-14)};
}

/* A line through the largest rectangle crosses k others, and their sides add up to `room`. The k
 * smallest allow both the shortest and the longest sides. */
static bool line_can_fill(const trd_tile_problem *problem, double limit, double room,
                          double other_room)
{
    const int32_t others = problem->count - 1;
    const double reached = trd_tile_round_down(problem, room);
    trd_tile_range total = trd_tile_sides(problem->area[others], limit, room, other_room);
    if (total.low > total.high) {
        return false;
    }
    for (int32_t rank = 0; rank < others && total.high < reached; rank++) {
        const trd_tile_range sides = trd_tile_sides(problem->area[rank], limit, room, other_room);
        total.low += sides.low;
        total.high += sides.high;
    }
    return total.high >= reached && trd_tile_round_down(problem, total.low) <= room;
}

/* The two largest rectangles lie side by side along one axis or the other. */
static bool pair_fits(const trd_tile_problem *problem, double limit, double room, double other_room)
{
    const double *pair = &problem->area[problem->count - 2];
    return trd_tile_sides(pair[0], limit, room, other_room).low +
               trd_tile_sides(pair[1], limit, room, other_room).low <=
           room;
}

static bool may_meet(const trd_tile_problem *problem, double limit)
{
    const double width = problem->width;
    const double height = problem->height;
    return line_can_fill(problem, limit, width, height) &&
           line_can_fill(problem, limit, height, width) &&
           (pair_fits(problem, limit, width, height) || pair_fits(problem, limit, height, width));
}

/* Bisects for the largest limit that is ruled out. */
static double rectangle_max(const trd_tile_problem *problem)
{
    double low = 0;
    double high = problem->width + problem->height;
    for (int step = 0; step < BISECTIONS; step++) {
        const double middle = (low + high) / 2;
        *(may_meet(problem, middle) ? &high : &low) = middle;
    }
    return low;
}

trd_tile_bound trd_tile_rectangle_bound(const trd_tile_problem *problem)
{
    trd_tile_bound bound = trd_tile_any_shape_bound(problem);
    if (problem->count == 1) {
        return bound;
    }
    /* Each is rounded down twice, so that a simpler bound of the same value keeps its place. */
    const double margin = trd_tile_round_down(problem, trd_tile_round_down(problem, 1));
    const double sum = rectangle_sum(problem) * margin;
    const char *beside = "the room beside the largest rectangle";
    if (problem->objective == TRD_TILE_SUM) {
        trd_tile_raise(&bound, sum, beside);
        return bound;
    }
    trd_tile_raise(&bound, rectangle_max(problem) * margin, "the sides that can fill a row");
    trd_tile_raise(&bound, sum / problem->count, beside);
    if (problem->count <= 3) {
        /* One of three rectangles holds two of the four corners, and so spans a side. */
        const double side = fmin(problem->width, problem->height);
        trd_tile_raise(&bound, (side + problem->area[0] / side) * margin,
                       "a rectangle that spans a side");
    }
    return bound;
}
