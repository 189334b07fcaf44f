/* All the trees over a group of processors that can be best for the sum, in any rectangle.
 *
 * In a rectangle of height h, a tree over a group of area A costs u/h + v h for some (u, v). Two
 * trees side by side add their points, and a transposed tree has (vA, u/A). So a group needs only
 * the lower left convex hull of its points, which is made from the hulls of its halves.
 *
 * No zone costs less than a square. A point is dropped where, at its best height, it passes the
 * squares of its own group by more than a known plan passes the squares of all. */
#ifndef TRD_TILE_HULLS_H
#define TRD_TILE_HULLS_H

#include "tile/tree.h"

typedef struct trd_tile_point {
    double u;
    double v;
    int32_t from[2]; /* the points of the halves; for a leaf, -1 and its first rank */
    bool turned;
} trd_tile_point;

typedef struct trd_tile_hull {
    int32_t start;
    int32_t count;
    double excess; /* the least of its points, over the squares; infinite without any */
} trd_tile_hull;

typedef struct trd_tile_hulls {
    trd_pool *pool;
    double slack;
    double longest;         /* side of the matrix */
    trd_tile_point *points; /* hull after hull, each by rising u */
    int64_t capacity;
    int32_t used;
    int64_t work; /* not yet spent */
    bool full;

    /* Of the hull in the making. The caller sets the first two. */
    double area;
    double roots; /* the sum of the square roots of the areas */
    int32_t count;
} trd_tile_hulls;

/* For plans that cost no more than `cost`. */
trd_tile_hulls trd_tile_hulls_new(const trd_tile_problem *problem, double cost, trd_pool *pool);

/* Where a tree uses this leaf several times, they take the ranks from `first_rank` up. */
trd_tile_hull trd_tile_leaf_hull(trd_tile_hulls *store, int32_t first_rank, double area);

void trd_tile_add_split(trd_tile_hulls *store, const trd_tile_hull *first,
                        const trd_tile_hull *second);
trd_tile_hull trd_tile_finish_hull(trd_tile_hulls *store);

/* False once the budget or the memory has run out. */
bool trd_tile_hulls_spend(trd_tile_hulls *store, trd_budget *budget);

/* Replaces a tree of cost `cost` if the hull of all the processors has a better one. Returns the
 * lower of the two costs. */
double trd_tile_take_best(const trd_tile_hulls *store, const trd_tile_hull *all, double cost,
                          trd_tile_tree *tree);

#endif
