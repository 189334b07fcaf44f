/* The best partition of a tiny problem, by enumeration that shares no code with the searches. The
 * cost is infinite if there is no plan. */
#ifndef TESTS_SUPPORT_BEST_PARTS_H
#define TESTS_SUPPORT_BEST_PARTS_H

#include "partition/problem/tile_rule.h"
#include "support/tiny.h"

/* For about 10 cells and 4 parts. */
double best_boxes(const tiny *problem, bool jagged);
double best_free_parts(const tiny *problem, bool connected);

/* What is asked of rectilinear cuts, beyond the tiny problem. */
typedef struct ask {
    bool has_grid;
    int slabs[TINY_AXES];
    bool symmetric;
    bool drop_land;
    trd_tile_rule tiles;
    int land_halo;
    const int32_t *earlier; /* owners, when rebalancing */
    double move_price;
} ask;

/* When rebalancing, the cost includes the price of the moves. */
double best_cuts(const tiny *problem, const ask *asked);
double price_of_moves(const tiny *problem, const ask *asked, const int32_t *owner);
tiny_input open_with(const tiny *problem, const ask *asked);

/* Problems with few enough ways to cut them; the second has a stretch of land. */
tiny short_sided(trd_random *random, int most_cells, int most_parts, unsigned features);
tiny coast(trd_random *random);
tiny coast_with(trd_random *random, unsigned features);
/* Asks for a random process grid, and sets the parts to match. */
void choose_grid(trd_random *random, tiny *problem, ask *asked);

#endif
