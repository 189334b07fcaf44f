/* A partition as a code with a process grid sees it: slabs along x, y and z. */
#ifndef TRD_PARTITION_OUTPUT_TILING_H
#define TRD_PARTITION_OUTPUT_TILING_H

#include "model/grid.h"
#include "partition/output/forms.h"

/* What a code's decomposition can hold. */
typedef struct trd_target {
    const char *name;
    int directions; /* x and y, or x, y and z */
    bool drops_tiles;
    bool leaves_no_gap;  /* it calls two axes x and y, even if they are x and z */
    bool any_rank_order; /* it can be told how to number its ranks; otherwise x is fastest */
    bool y_fastest;      /* or y is, of x and y */
} trd_target;

typedef struct trd_direction {
    char name;
    int axis; /* of the plan; -1 if that has none, and then there is one slab of one cell */
    int32_t side;
    int32_t slabs;
    const int32_t *at; /* from 0 to `side` */
} trd_direction;

typedef struct trd_code_tiling {
    int axes;       /* of the plan */
    int directions; /* up to the last that the plan has an axis for */
    trd_direction along[3];
    bool x_first; /* axes without a mark count from the plan's first, not from its last */
    trd_cuts cuts;
    const int32_t *part_of_tile; /* as in trd_layout */
    int32_t dropped;
    bool ranks_are_parts; /* the code gives each tile the rank that is its part's number */
} trd_code_tiling;

/* The plan's axis for x, y and z, or -1. With `x_first`, that is the default for unmarked axes. */
toroid_status trd_order_plan_axes(const trd_export *job, bool x_first, int axis_of[TRD_AXES],
                                  toroid_error *error);

/* The grid's axes in the same order, without gaps. Marks that contradict each other are ignored. */
void trd_order_grid_axes(const toroid_grid *grid, bool x_first, int axis_of[TRD_AXES]);

/* Refuses a plan that `target` cannot hold. */
toroid_status trd_code_tiling_make(const trd_export *job, const trd_target *target,
                                   trd_code_tiling *tiling, toroid_error *error);

/* The part of the tile that is number `index` when x runs fastest, or TRD_NO_PART. */
int32_t trd_code_tiling_part(const trd_code_tiling *tiling, int32_t index);

/* Writes comment lines, each starting with `mark`, on how the axes and parts were matched. */
void trd_code_tiling_describe(trd_export *job, const trd_code_tiling *tiling, const char *mark);

#endif
