/* What is to be tiled, and how.
 *
 * The matrix is scaled to an area of 1, so a square one is the unit square. The solvers number the
 * processors by rank, from the slowest up. */
#ifndef TRD_TILE_PROBLEM_H
#define TRD_TILE_PROBLEM_H

#include <float.h>
#include <math.h>

#include "base/arithmetic.h"
#include "base/run.h"

enum { TRD_TILE_MOST_PROCESSORS = 1 << 20, TRD_TILE_MOST_BLOCKS = 1 << 24 };

/* In the order of the option's choices. */
typedef enum trd_tile_scheme {
    TRD_TILE_STRIPS,
    TRD_TILE_GRID,
    TRD_TILE_COLUMNS,
    TRD_TILE_RECURSIVE,
    TRD_TILE_RECTANGLES,
    TRD_TILE_FREE
} trd_tile_scheme;

typedef enum trd_tile_objective { TRD_TILE_SUM, TRD_TILE_MAX } trd_tile_objective;

typedef enum trd_tile_kernel { TRD_TILE_PRODUCT, TRD_TILE_LU, TRD_TILE_CHOLESKY } trd_tile_kernel;

/* So many rows and columns, of blocks or of processors. */
typedef struct trd_tile_shape {
    int32_t rows;
    int32_t columns;
} trd_tile_shape;

/* Processors in groups. Group g has the members from first[g] up to first[g + 1]. */
typedef struct trd_tile_membership {
    int32_t count;
    int32_t *of_processor;
    int32_t *first;
    int32_t *member;
    double *member_speed;
    double *speed; /* of each group */
} trd_tile_membership;

typedef struct trd_tile_problem {
    trd_tile_kernel kernel;
    trd_tile_scheme scheme;
    trd_tile_objective objective;
    trd_tile_shape blocks; /* 0 x 0 without whole blocks */
    trd_tile_shape grid;   /* for the grid scheme and for block-cyclic */
    bool straight;         /* whole blocks must form rectangles */
    double allowed_time;   /* whole blocks may take this long, where that keeps rectangles */
    double width;
    double height;

    int32_t count;
    const double *speed; /* by processor */
    double total_speed;
    int32_t *processor; /* by rank */
    double *area;       /* by rank */
    double *area_below; /* count + 1 sums of the areas of lower ranks */
    double *root_below; /* the same for their square roots */

    /* Where processors share nodes, the scheme and the cost are those of `nodes`, in which each
     * node is one processor. Otherwise that is NULL. */
    const struct trd_tile_problem *nodes;
    trd_tile_membership hosts;
} trd_tile_problem;

typedef struct trd_tile_bound {
    double value;
    const char *method;
} trd_tile_bound;

/* Borrows the speeds. */
toroid_status trd_tile_read_problem(trd_list speeds, const toroid_options *options, trd_pool *pool,
                                    trd_tile_problem *problem, toroid_error *error);

/* Borrows them too, and takes them as valid. */
void trd_tile_set_speeds(trd_tile_problem *problem, const double *speeds, int32_t count,
                         trd_pool *pool);

const char *trd_tile_scheme_name(trd_tile_scheme scheme);
const char *trd_tile_kernel_name(trd_tile_kernel kernel);
/* "nodes" or "processors", for a message. */
const char *trd_tile_units(const trd_tile_problem *problem);

/* In the free scheme, a factorisation's blocks follow no zones. */
static inline bool trd_tile_has_zones(const trd_tile_problem *problem)
{
    return problem->kernel == TRD_TILE_PRODUCT || problem->scheme != TRD_TILE_FREE;
}

/* Of the grids of all the processors, the one whose zones have the least widths and heights. */
trd_tile_shape trd_tile_compact_grid(const trd_tile_problem *problem);

/* Takes the largest rounding error of a sum over the processors off a bound. */
static inline double trd_tile_round_down(const trd_tile_problem *problem, double bound)
{
    return bound * (1 - 1e-12 - problem->count * DBL_EPSILON);
}

static inline void trd_tile_raise(trd_tile_bound *bound, double value, const char *method)
{
    if (value > bound->value) {
        *bound = (trd_tile_bound){value, method};
    }
}

/* Something to sort: by key, and then by index. */
typedef struct trd_tile_entry {
    double key;
    int32_t index;
} trd_tile_entry;

void trd_tile_sort(trd_tile_entry *entries, int64_t count);

#endif
