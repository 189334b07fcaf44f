/* The part of the entropy bound that works along one axis, run by run. */
#include <math.h>
#include <string.h>

#include "partition/bounds/entropy.h"

/* Lines that lie side by side are copied out together, so that each cache line is read once. */
enum { BUNDLE = 16 };

typedef struct sweep {
    const trd_mass_field *field;
    int axis;
    bool pricing;
    double z_share; /* of z that a price takes: 1 or 0 */
    double sums[TRD_MOST_FIELD_SHARES];
} sweep;

typedef struct cell_run {
    const float *mass;
    float *gain;
    int64_t cells;
    bool closed;  /* a whole ring */
    double total; /* R */
    double edge;  /* h: no edge within the run is lighter */
    double most;  /* segments that the constraints allow */
} cell_run;

static double most_segments(const trd_request *request, int axis, int64_t cells)
{
    const int64_t slabs = request->has_grid ? request->slabs[axis] : cells + 1;
    if (request->block[axis] == request->problem.geometry.side[axis] || slabs == 1) {
        return 1;
    }
    /* A run may start and end within a block, and pass the seam of a ring. */
    return (double)TRD_MIN(TRD_MIN(cells, slabs + 1), cells / request->block[axis] + 3);
}

static double split_cost(const cell_run *run, double segments)
{
    const double cuts = run->closed && segments > 1 ? segments : segments - 1;
    return 2 * run->edge * cuts + run->total * log(run->total / segments);
}

static void fill(float *values, int64_t count, float value)
{
    for (int64_t at = 0; at < count; at++) {
        values[at] = value;
    }
}

/* But for a whole ring in one piece, the cost is convex in k and least next to R / 2h. */
static double split_run(const cell_run *run)
{
    const double ideal = run->edge > 0 ? floor(run->total / (2 * run->edge)) : run->most;
    double segments = 1;
    double least = split_cost(run, 1);
    for (int more = 0; more < 2; more++) {
        const double tried = fmin(fmax(ideal + more, 2), run->most);
        const double cost = tried > segments ? split_cost(run, tried) : least;
        segments = cost < least ? tried : segments;
        least = fmin(least, cost);
    }
    fill(run->gain, run->cells, (float)log(run->total / segments));
    return least;
}

static void price_run(const cell_run *run, double z_share)
{
    /* Where cuts are free there is no rho, but r ln r is at least the sum of t ln t. */
    if (run->edge == 0 && run->most > 1) {
        for (int64_t at = 0; at < run->cells; at++) {
            run->gain[at] = run->mass[at] > 0 ? logf(run->mass[at]) : 0;
        }
        return;
    }
    const double rho = run->most > 1 ? fmin(run->total, 2 * run->edge) : run->total;
    const double base = log(rho);
    if (run->closed) {
        fill(run->gain, run->cells, (float)(base + z_share * fmin(1, log(run->total / rho))));
        return;
    }
    const double first = rho / 2;
    const double last = run->total - rho / 2;
    double before = 0;
    for (int64_t at = 0; at < run->cells; at++) {
        /* A cell that reaches into either end goes without: a lower price is as sound. */
        const double after = before + run->mass[at];
        run->gain[at] = (float)(base + z_share * (before >= first && after <= last));
        before = after;
    }
}

/* `first` and `end` count along the line that starts at cell `line`, and on round a ring. */
static double lightest_edge(const sweep *work, int64_t line, int64_t first, int64_t end)
{
    const trd_problem *problem = &work->field->request->problem;
    const trd_geometry *geometry = &problem->geometry;
    double edge = problem->has_edge_weights && first < end ? HUGE_VAL : problem->halo[work->axis];
    for (int64_t at = first; at < end && problem->has_edge_weights; at++) {
        const int64_t cell = line + at % geometry->side[work->axis] * geometry->stride[work->axis];
        edge = fmin(edge, trd_problem_edge(problem, work->axis, cell));
    }
    /* A lighter edge is as sound, and keeps the logarithms in range. */
    edge *= work->field->edge_scale;
    return edge < 1e-18 ? 0 : edge;
}

/* `mass` and `gain` have room for the line twice, so that a run can pass the seam of a ring. */
static double sweep_line(const sweep *work, int64_t line, float *mass, float *gain)
{
    const trd_request *request = work->field->request;
    const int64_t side = request->problem.geometry.side[work->axis];
    const bool ring = trd_is_ring(&request->problem.stencil, work->axis);
    int64_t start = request->problem.has_holes || !ring ? 0 : side;
    while (ring && start < side && mass[start] >= 0) {
        start++;
    }
    const bool closed = start == side;
    start = closed ? 0 : start;
    memcpy(mass + side, mass, (size_t)start * sizeof *mass);
    double sum = 0;
    for (int64_t first = start, end = start; first < start + side; first = ++end) {
        cell_run run = {.mass = mass + first, .gain = gain + first, .closed = closed};
        for (; end < start + side && mass[end] >= 0; end++) {
            run.total += mass[end];
        }
        run.cells = end - first;
        if (run.total == 0) {
            fill(run.gain, run.cells, 0);
            continue;
        }
        run.edge = lightest_edge(work, line, first, end - !closed);
        run.most = most_segments(request, work->axis, run.cells);
        if (work->pricing) {
            price_run(&run, work->z_share);
        } else {
            sum += split_run(&run);
        }
    }
    memcpy(gain, gain + side, (size_t)start * sizeof *gain);
    return sum;
}

/* `room` is the distance between the copies of two lines. */
typedef struct bundle {
    int64_t first;
    int64_t lines;
    int64_t side;
    int64_t stride;
    int64_t room;
} bundle;

static void gather(const bundle *lines, const float *restrict cells, float *restrict copy)
{
    if (lines->stride == 1) {
        memcpy(copy, cells + lines->first, (size_t)lines->side * sizeof *copy);
        return;
    }
    for (int64_t at = 0; at < lines->side; at++) {
        const float *from = cells + lines->first + at * lines->stride;
        __builtin_prefetch(from + (at + 8 < lines->side ? 8 * lines->stride : 0));
        for (int64_t line = 0; line < lines->lines; line++) {
            copy[line * lines->room + at] = from[line];
        }
    }
}

static void add_back(const bundle *lines, const float *restrict copy, float *restrict cells)
{
    for (int64_t at = 0; at < lines->side && lines->stride == 1; at++) {
        cells[lines->first + at] += copy[at];
    }
    for (int64_t at = 0; at < lines->side && lines->stride > 1; at++) {
        float *to = cells + lines->first + at * lines->stride;
        __builtin_prefetch(to + (at + 8 < lines->side ? 8 * lines->stride : 0));
        for (int64_t line = 0; line < lines->lines; line++) {
            to[line] += copy[line * lines->room + at];
        }
    }
}

static void sweep_share(void *context, int64_t share, trd_pool *scratch)
{
    sweep *work = context;
    const trd_mass_field *field = work->field;
    const trd_geometry *geometry = &field->request->problem.geometry;
    bundle lines = {.side = geometry->side[work->axis], .stride = geometry->stride[work->axis]};
    /* The spare room keeps the copies out of each other's cache sets. */
    lines.room =
        lines.side * (1 + trd_is_ring(&field->request->problem.stencil, work->axis)) + BUNDLE + 1;
    const int64_t all = geometry->cells / lines.side;
    const int64_t first = all * share / field->shares;
    const int64_t end = all * (share + 1) / field->shares;
    const int64_t most = TRD_MIN(TRD_MIN(BUNDLE, lines.stride), end - first);
    float *mass = TRD_NEW(scratch, most * lines.room, float);
    float *gain = TRD_NEW(scratch, most * lines.room, float);
    double sum = 0;
    for (int64_t line = first; line < end && !scratch->failed; line += lines.lines) {
        lines.first = line / lines.stride * lines.stride * lines.side + line % lines.stride;
        lines.lines = TRD_MIN(TRD_MIN(most, end - line), lines.stride - line % lines.stride);
        gather(&lines, field->mass, mass);
        for (int64_t at = 0; at < lines.lines; at++) {
            sum +=
                sweep_line(work, lines.first + at, mass + at * lines.room, gain + at * lines.room);
        }
        if (field->gain != NULL) {
            add_back(&lines, gain, field->gain);
        }
    }
    work->sums[share] = sum;
}

double trd_split_runs(const trd_mass_field *field, int axis)
{
    sweep work = {.field = field, .axis = axis};
    trd_run_tasks(field->run, field->shares, sweep_share, &work, field->pool);
    double sum = 0;
    for (int64_t share = 0; share < field->shares; share++) {
        sum += work.sums[share];
    }
    return sum;
}

void trd_price_runs(const trd_mass_field *field, int axis, bool with_z)
{
    sweep work = {.field = field, .axis = axis, .pricing = true, .z_share = with_z};
    trd_run_tasks(field->run, field->shares, sweep_share, &work, field->pool);
}
