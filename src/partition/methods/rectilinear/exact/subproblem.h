/* One process grid, as the proofs see it.
 *
 * A node of the search gives each cut a range, and stands for all plans whose cuts lie in those.
 * A region takes, along each axis, either one slab or all of them: it is a tile, a row of tiles, a
 * layer, and so on. Its core is the box that it holds wherever the cuts fall. */
#ifndef TRD_PARTITION_METHODS_RECTILINEAR_EXACT_SUBPROBLEM_H
#define TRD_PARTITION_METHODS_RECTILINEAR_EXACT_SUBPROBLEM_H

#include "partition/search.h"

/* In the order of the option "prune". */
typedef enum trd_pruning {
    TRD_PRUNE_ALL,
    TRD_NO_PROBING,
    TRD_NO_SHAVING,
    TRD_NO_FACES,
    TRD_NO_STRIPS,
    TRD_NO_ISOPERIMETRY
} trd_pruning;

/* What all process grids share. */
typedef struct trd_setting {
    const trd_table *table;
    /* With holes and a cost per neighbour: a table in which just those faces weigh something that
     * an edge crosses. Otherwise NULL. */
    const trd_table *links;
    double neighbour_cost; /* in units */
    trd_pruning pruning;
    int64_t plane_work; /* what one look at a plane costs, for the budget */
} trd_setting;

toroid_status trd_setting_make(const trd_search *search, trd_pruning pruning, trd_pool *pool,
                               trd_setting *setting, toroid_error *error);

/* Both ends are included. */
typedef struct trd_range {
    int32_t low;
    int32_t high;
} trd_range;

enum { TRD_ALL_SLABS = -1 };

typedef struct trd_region {
    int32_t slab[TRD_AXES];
    int32_t tiles;
    double speed;   /* of its tiles together */
    double slowest; /* of its tiles */
    /* Without holes, these do not depend on the cuts. */
    double inner_halo; /* per cell, of the edges between its tiles, counted at both ends */
    double latency;    /* the sum over its tiles of speed x the cost of their neighbours */
    double most_cells;
} trd_region;

typedef struct trd_frame {
    const trd_setting *setting;
    int axes;
    int32_t slabs[TRD_AXES];
    bool wraps[TRD_AXES];    /* the first cut may move, and the last is the first plus the side */
    bool symmetric;          /* both axes share their cuts */
    int32_t first[TRD_AXES]; /* where each axis's slabs + 1 cuts start in a node */
    int32_t cuts;            /* the ranges in a node */

    /* Row-major. An axis with several slabs has one more place, the last, for all of them; so the
     * last region is the whole grid. */
    trd_region *regions;
    int64_t region_count;
    int64_t stride[TRD_AXES];
    int32_t places[TRD_AXES];
} trd_frame;

/* Running out of memory is noted in the pool. */
trd_frame trd_frame_new(const trd_setting *setting, const int32_t *slabs, trd_pool *pool);

/* The axes that have cuts of their own. */
static inline int trd_free_axes(const trd_frame *frame)
{
    return frame->symmetric ? 1 : frame->axes;
}

#endif
