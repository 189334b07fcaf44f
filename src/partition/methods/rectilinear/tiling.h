/* A rectilinear plan that is being worked on, and how good it is. All on the table's lattice. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_TILING_H
#define TRD_PARTITION_METHODS_RECTILINEAR_TILING_H

#include <math.h>

#include "base/random.h"
#include "partition/search.h"

/* What all tasks of the search share. */
typedef struct trd_tiling_context {
    const trd_search *search;
    const trd_request *request;
    const trd_prefix_sums *sums;
    const trd_prefix_sums
        *wet; /* a tile needs a rank if it has weight here; NULL if none is dropped */
    int axes;
    bool loads_land;   /* a dropped tile would have a load, which must not count */
    bool symmetric;    /* axis 1 follows axis 0 */
    bool counts_cells; /* in place of loads, to meet the cap */
    double total;
    double neighbour_cost;
    /* The table cannot see edges that weigh 0, so tiles that only might touch count as neighbours,
     * and a cost may be too high. Or it may be too low: only tiles side by side count. */
    bool guesses_neighbours;
} trd_tiling_context;

/* Whether a tile's load does not count. */
static inline bool trd_is_dropped_load(const trd_tiling_context *context, const trd_box *box)
{
    return context->loads_land && trd_box_content(context->wet, box).weight == 0;
}

typedef struct trd_score {
    double excess; /* cells over the caps and wet tiles over the ranks; 0 for a valid plan */
    double value;  /* the cost, plus the price of the weight that moves */
    double cost;
    int64_t ranks;
} trd_score;

typedef struct trd_candidate {
    trd_cuts cuts;
    trd_score score;
} trd_candidate;

typedef struct trd_tiling {
    const trd_tiling_context *context;
    trd_budget *budget;
    trd_cuts cuts;
    bool coarse; /* cuts keep to the lines at which a large matrix is quick to count */
    int64_t tiles;
    int64_t stride[TRD_AXES];

    /* As of the last trd_measure. */
    trd_score score;
    double *load;
    double *latency; /* the share of the load that is for neighbours */
    int64_t heaviest;
    trd_candidate best; /* of all that were measured */
} trd_tiling;

static inline trd_score trd_no_score(void)
{
    return (trd_score){INFINITY, INFINITY, INFINITY, 0};
}

static inline bool trd_better(const trd_score *a, const trd_score *b)
{
    return a->excess != b->excess ? a->excess < b->excess
           : a->value != b->value ? a->value < b->value
                                  : a->ranks < b->ranks;
}

static inline bool trd_meets_bound(const trd_tiling_context *context, const trd_score *score)
{
    return score->excess == 0 && score->value <= context->search->bound.value * (1 + 1e-12);
}

/* Whether the first cut of an axis may leave position 0. */
static inline bool trd_turns(const trd_tiling_context *context, const trd_cuts *cuts, int axis)
{
    return cuts->slabs[axis] > 1 && context->sums->axis[axis].wraps &&
           (!context->symmetric || context->sums->axis[1 - axis].wraps);
}

/* Whether an axis has cuts of its own to move. */
static inline bool trd_is_cut(const trd_tiling_context *context, const trd_cuts *cuts, int axis)
{
    return cuts->slabs[axis] > 1 && !(context->symmetric && axis == 1);
}

static inline int32_t trd_slab_of(const trd_tiling *tiling, int64_t tile, int axis)
{
    return (int32_t)(tile / tiling->stride[axis] % tiling->cuts.slabs[axis]);
}

/* A line of tiles along an axis runs through a tile of each slab. This is the one in slab 0. */
static inline int64_t trd_first_tile(const trd_tiling *tiling, int axis, int64_t scan)
{
    const int64_t stride = tiling->stride[axis];
    return scan / stride * stride * tiling->cuts.slabs[axis] + scan % stride;
}

/* Running out of memory is noted in the pool. */
trd_candidate trd_candidate_new(const trd_tiling_context *context, const int32_t *slabs,
                                trd_pool *pool);
trd_tiling trd_tiling_new(const trd_tiling_context *context, const int32_t *slabs,
                          trd_budget *budget, trd_pool *pool);

/* Copies `from`, which has the same process grid, if it is better. */
bool trd_keep_better(const trd_tiling_context *context, trd_candidate *kept,
                     const trd_candidate *from);

/* The work of finding one prefix. */
int64_t trd_prefix_work(const trd_tiling_context *context, bool coarse);

/* The nearest position at or below `at` that a cut may take. */
int32_t trd_snap(const trd_tiling *tiling, int axis, int32_t at);

/* Moves cuts, in any state of disorder, until every slab is wide enough. */
void trd_tidy(const trd_tiling_context *context, trd_cuts *cuts);

/* Works out the loads and the score of tidy cuts, and keeps them if they are the best so far. */
void trd_measure(trd_tiling *tiling);

/* The weight in `box` that the earlier plan gave to `tile`. */
double trd_weight_kept(const trd_tiling_context *context, int64_t tile, const trd_box *box);

#endif
