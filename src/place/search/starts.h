/* Placements that are built from the structure of the problem. Each fills `where`, and notes a lack
 * of memory in `pool`. */
#ifndef TRD_PLACE_SEARCH_STARTS_H
#define TRD_PLACE_SEARCH_STARTS_H

#include "base/random.h"
#include "place/search/regions.h"

/* The ranks as the cells of a grid. */
typedef struct trd_rank_grid {
    trd_topology shape;
    const int32_t *rank_of_cell;      /* NULL if cell and rank are the same */
    double weight[TRD_TOPOLOGY_AXES]; /* of the traffic along each axis */
    bool all_pairs;                   /* along a line, and not only between neighbours */
} trd_rank_grid;

static inline int32_t trd_rank_of_cell(const trd_rank_grid *grid, int32_t cell)
{
    return grid->rank_of_cell != NULL ? grid->rank_of_cell[cell] : cell;
}

/* Finds a mesh or torus in the heavy part of the traffic, however its ranks are numbered. */
bool trd_recognise_grid(const trd_traffic *traffic, trd_rank_grid *grid, trd_pool *pool);

/* Folds the grid into a torus or a regular tree. False if it does not go in. */
bool trd_fold_grid(const trd_placing *placing, const trd_rank_grid *grid, trd_random *random,
                   trd_budget *budget, int32_t *where, trd_pool *pool);

/* Halves the grid along with the machine, each time across the axis that is cheapest to cut. */
void trd_slice_grid(const trd_regions *regions, const trd_rank_grid *grid, int32_t *where,
                    trd_pool *pool);

/* Halves the traffic along with the machine (Pellegrini's dual recursive bisection), making each
 * cut in `tries` ways. It keeps to the classes. */
void trd_halve_traffic(const trd_regions *regions, const trd_placing *placing, int tries,
                       trd_random *random, trd_budget *budget, int32_t *where, trd_pool *pool);

#endif
