/* A tiling as a plan, and back. */
#ifndef TRD_TILE_TILE_PLAN_H
#define TRD_TILE_TILE_PLAN_H

#include "plan/plan.h"
#include "tile/grid.h"

typedef struct trd_tile_layout {
    trd_tile_problem problem;
    trd_tile_zone *zones;          /* by processor; NULL if the problem has none */
    trd_tile_grid grid;            /* for the grid scheme */
    int32_t *owners;               /* NULL without whole blocks */
    struct trd_tile_layout *nodes; /* that of problem.nodes, or NULL */
} trd_tile_layout;

/* Makes room for the zones and owners of layout->problem, and of its nodes. */
toroid_status trd_tile_allocate_layout(trd_tile_layout *layout, trd_pool *pool,
                                       toroid_error *error);

/* The level to which the scheme applies. */
static inline const trd_tile_layout *trd_tile_top_level(const trd_tile_layout *layout)
{
    return layout->nodes != NULL ? layout->nodes : layout;
}

/* From the zones or owners alone, so that no solver vouches for itself. */
double trd_tile_cost(const trd_tile_layout *layout, trd_pool *pool);

/* Puts the problem, the layout and all the figures that follow from them. */
void trd_tile_put_layout(trd_field *root, const trd_tile_layout *layout, trd_pool *pool);

/* Checks no more than that the plan has the right form. */
toroid_status trd_tile_read_layout(const toroid_plan *plan, trd_pool *pool, trd_tile_layout *layout,
                                   toroid_error *error);
/* The same, but refuses a plan without whole blocks. */
toroid_status trd_tile_read_blocks(const toroid_plan *plan, trd_pool *pool, trd_tile_layout *layout,
                                   toroid_error *error);

/* Rejects a layout that breaks a rule of its scheme. */
toroid_status trd_tile_check_layout(const trd_tile_layout *layout, trd_pool *pool,
                                    toroid_error *error);

#endif
