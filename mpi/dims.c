/* Chooses a process grid by trying every way to factor the ranks. */
#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "toroid/mpi.h"

enum { MOST_AXES = 6, MOST_DIVISORS = 1600 /* that any int has */ };

/* In order of importance. */
enum { HALO, CELLS, UNEVENNESS, MERITS };

typedef struct factoring {
    int axes;
    const int64_t *sides;
    const int *periods;
    const int *given;
    int divisors[MOST_DIVISORS];
    int divisor_count;
    int dims[MOST_AXES];
    int best[MOST_AXES];
    double merit[MERITS];
} factoring;

static void list_divisors(factoring *work, int ranks)
{
    for (int small = 1; small <= ranks / small; small++) {
        if (ranks % small == 0) {
            work->divisors[work->divisor_count++] = small;
        }
    }
    for (int at = work->divisor_count - 1; at >= 0; at--) {
        if (ranks / work->divisors[at] != work->divisors[at]) {
            work->divisors[work->divisor_count++] = ranks / work->divisors[at];
        }
    }
}

/* A tile has two neighbours along an axis, unless that is uncut or has two tiles and two ends. */
static void offer(factoring *work)
{
    double merit[MERITS] = {0, 1, 0};
    for (int axis = 0; axis < work->axes; axis++) {
        const int count = work->dims[axis];
        const bool wraps = work->periods != NULL && work->periods[axis] != 0;
        const int faces = count == 2 && wraps ? 2 : TRD_MIN(count - 1, 2);
        const int64_t cells = work->sides != NULL ? (work->sides[axis] - 1) / count + 1 : 0;
        const double width = cells > 0 ? (double)cells : 1.0 / count;
        merit[HALO] += faces / width;
        merit[CELLS] *= width;
        merit[UNEVENNESS] += (double)count * count;
    }
    merit[HALO] *= merit[CELLS];
    int decider = HALO;
    while (decider < MERITS &&
           fabs(merit[decider] - work->merit[decider]) <= 1e-12 * merit[decider]) {
        decider++;
    }
    if (decider < MERITS && merit[decider] < work->merit[decider]) {
        memcpy(work->merit, merit, sizeof merit);
        memcpy(work->best, work->dims, sizeof work->best);
    }
}

static void factor(factoring *work, int axis, int left);

static void try_count(factoring *work, int axis, int left, int count)
{
    if (left % count == 0 && (work->given[axis] == 0 || work->given[axis] == count) &&
        (work->sides == NULL || count <= work->sides[axis])) {
        work->dims[axis] = count;
        factor(work, axis + 1, left / count);
    }
}

/* Large counts come first, so that among equals they fall, as in MPI_Dims_create. */
static void factor(factoring *work, int axis, int left)
{
    if (axis == work->axes) {
        offer(work);
    } else if (axis == work->axes - 1) {
        try_count(work, axis, left, left);
    } else {
        for (int at = work->divisor_count - 1; at >= 0; at--) {
            if (work->divisors[at] <= left) {
                try_count(work, axis, left, work->divisors[at]);
            }
        }
    }
}

toroid_status toroid_mpi_dims_create(int ranks, int axes, const int64_t *sides, const int *periods,
                                     int *dims, toroid_error *error)
{
    if (ranks < 1 || axes < 1 || axes > MOST_AXES || dims == NULL) {
        return TRD_REFUSE(error, "a process grid needs a rank, and `dims` for 1 to %d axes",
                          MOST_AXES);
    }
    for (int axis = 0; axis < axes; axis++) {
        if (dims[axis] < 0) {
            return TRD_REFUSE(error, "the process grid has %d ranks along axis %d", dims[axis],
                              axis);
        }
        if (sides != NULL && sides[axis] < 1) {
            return TRD_REFUSE(error, "the domain has %" PRId64 " cells along axis %d", sides[axis],
                              axis);
        }
    }
    factoring work = {
        .axes = axes, .sides = sides, .periods = periods, .given = dims, .merit = {HUGE_VAL}};
    list_divisors(&work, ranks);
    factor(&work, 0, ranks);
    if (work.best[0] == 0) {
        return TRD_REFUSE(error, "no process grid of %d ranks keeps the given `dims`%s", ranks,
                          sides != NULL ? " and leaves each rank a cell" : "");
    }
    memcpy(dims, work.best, (size_t)axes * sizeof *dims);
    return TOROID_OK;
}
