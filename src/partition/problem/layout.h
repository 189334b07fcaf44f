/* Which part owns each cell: the heart of a partition plan. */
#ifndef TRD_PARTITION_PROBLEM_LAYOUT_H
#define TRD_PARTITION_PROBLEM_LAYOUT_H

#include "model/geometry.h"
#include "plan/plan.h"

enum { TRD_NO_PART = -1 };

/* Slab i of an axis holds at[i] <= x < at[i + 1]. The last entry is at[0] + side, so the last slab
 * wraps when at[0] > 0. Tiles are numbered row-major. */
typedef struct trd_cuts {
    int32_t slabs[TRD_AXES];
    int32_t *at[TRD_AXES];
} trd_cuts;

typedef enum trd_layout_kind { TRD_BY_BOXES, TRD_BY_CUTS, TRD_BY_OWNERS } trd_layout_kind;

typedef struct trd_layout {
    trd_layout_kind kind;
    int32_t parts;
    trd_box *boxes;        /* one per part, unless by owners */
    trd_cuts cuts;         /* by cuts */
    int32_t *part_of_tile; /* by cuts: TRD_NO_PART for a dropped tile; NULL if tile i is part i */
    int32_t *owner;        /* by owners: one per cell, TRD_NO_PART for a hole */
} trd_layout;

static inline int32_t trd_part_of_tile(const trd_layout *layout, int64_t tile)
{
    return layout->part_of_tile != NULL ? layout->part_of_tile[tile] : (int32_t)tile;
}

/* Room for the cuts of a process grid. */
trd_cuts trd_cuts_new(int axes, const int32_t *slabs, trd_pool *pool);
void trd_cuts_copy(int axes, trd_cuts *to, const trd_cuts *from);
int64_t trd_tile_count(int axes, const int32_t *slabs);
trd_box trd_tile_box(int axes, const trd_cuts *cuts, int64_t tile);

/* Borrows `cuts` and `part_of_tile`, and works out the parts and their boxes. */
trd_layout trd_layout_of_cuts(int axes, const trd_cuts *cuts, int32_t *part_of_tile,
                              trd_pool *pool);

/* Of a layout by boxes or by cuts. Running out of memory is noted in the pool. */
trd_layout trd_layout_copy(const trd_geometry *geometry, const trd_layout *layout, trd_pool *pool);

/* Fills in an owner for every cell. Holes inside a box get its part; cells in no box get none.
 * Rejects boxes that overlap. */
toroid_status trd_layout_paint(const trd_layout *layout, const trd_geometry *geometry,
                               int32_t *owner, toroid_error *error);

/* The same for the cells between `low` and `high` along the first axis. */
toroid_status trd_layout_paint_slab(const trd_layout *layout, const trd_geometry *geometry,
                                    int32_t low, int32_t high, int32_t *owner, toroid_error *error);

/* Puts "boxes", "cuts" and "part_of_tile", or "owners", as the layout has them. */
void trd_put_layout(trd_field *root, const trd_layout *layout, const trd_geometry *geometry);

/* Reads a list with the first position of each slab per axis, and rejects a malformed one. */
toroid_status trd_cuts_of_field(const trd_field *list, const trd_geometry *geometry, trd_pool *pool,
                                trd_cuts *cuts, toroid_error *error);

/* Reads a partition plan's geometry and layout, and rejects what is malformed or out of range. */
toroid_status trd_layout_of_plan(const toroid_plan *plan, trd_pool *pool, trd_geometry *geometry,
                                 trd_layout *layout, toroid_error *error);

#endif
