/* Random plans of boxes with a stencil, and their ghosts, written apart from the library. */
#ifndef TESTS_SUPPORT_GHOST_CASES_H
#define TESTS_SUPPORT_GHOST_CASES_H

#include "base/random.h"
#include "support/check.h"

enum { GHOST_AXES = 3, GHOST_PARTS = 16 };

/* Axes past the last have a side of 1. */
typedef struct ghost_case {
    int axes;
    int side[GHOST_AXES];
    bool periodic[GHOST_AXES];
    char fold; /* 'F', 'T' or 0 */
    bool corners;
    int width[GHOST_AXES];
    int parts;
    int start[GHOST_PARTS][GHOST_AXES];
    int size[GHOST_PARTS][GHOST_AXES];
} ghost_case;

/* Has rings of 1 and 2, both folds, and stencils wider than the grid. It has no boxes yet. */
ghost_case ghost_case_random(trd_random *random);

/* Cuts the grid into at most so many boxes, which may wrap and may leave cells out. */
void ghost_case_cut(ghost_case *it, trd_random *random, int most_parts);

/* The caller frees it. */
toroid_plan *ghost_case_plan(const ghost_case *it);

/* The number of the cell that a position stands for, or -1. */
int ghost_case_cell(const ghost_case *it, const int *position);

/* The part that holds a cell, or -1. */
int ghost_case_owner(const ghost_case *it, int cell);

typedef enum ghost_role { GHOST_OWN, GHOST_FILLED, GHOST_LEFT } ghost_role;

/* Whether a position is in the part's box, is a ghost of a cell that has an owner, or is neither.
 */
ghost_role ghost_case_role(const ghost_case *it, int part, const int *position);

#endif
