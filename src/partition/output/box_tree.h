/* A k-d tree that finds which of many disjoint boxes holds a cell. */
#ifndef TRD_PARTITION_OUTPUT_BOX_TREE_H
#define TRD_PARTITION_OUTPUT_BOX_TREE_H

#include "partition/problem/layout.h"

/* A box that does not wrap: a part's whole box, or a piece of one that does. */
typedef struct trd_box_piece {
    trd_box box;
    int32_t part;
} trd_box_piece;

/* A link is the index of a fork, or -1 less the index of a piece. */
typedef struct trd_fork {
    int32_t axis;
    int32_t at;
    int32_t link[2]; /* for the cells below `at`, and for the others */
} trd_fork;

typedef struct trd_box_tree {
    int axes;
    int32_t root;
    trd_fork *forks;
    trd_box_piece *pieces;
} trd_box_tree;

/* Rejects boxes that overlap. The tree keeps no pointer into `layout`. */
toroid_status trd_box_tree_make(const trd_layout *layout, const trd_geometry *geometry,
                                trd_pool *pool, trd_box_tree *tree, toroid_error *error);

typedef void (*trd_piece_fn)(void *context, const trd_box_piece *shared);

/* Visits once what each piece shares with `box`, which lies within the grid and is not empty. */
void trd_box_tree_visit(const trd_box_tree *tree, const trd_box *box, trd_piece_fn visit,
                        void *context);

/* The part whose box holds the cell at `place`, or TRD_NO_PART. */
static inline int32_t trd_box_tree_find(const trd_box_tree *tree, const int32_t *place)
{
    int32_t link = tree->root;
    while (link >= 0) {
        const trd_fork *fork = &tree->forks[link];
        link = fork->link[place[fork->axis] >= fork->at];
    }
    const trd_box_piece *piece = &tree->pieces[-1 - link];
    for (int axis = 0; axis < tree->axes; axis++) {
        if (place[axis] < piece->box.low[axis] || place[axis] >= piece->box.high[axis]) {
            return TRD_NO_PART;
        }
    }
    return piece->part;
}

#endif
