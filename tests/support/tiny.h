/* Random problems small enough to enumerate, and their cost, written apart from the library. */
#ifndef TESTS_SUPPORT_TINY_H
#define TESTS_SUPPORT_TINY_H

#include "base/random.h"
#include "support/check.h"

enum { TINY_AXES = 4, TINY_CELLS = 256, TINY_PARTS = 64 };

/* What a problem may have beyond holes, wrap-around, sides of 1 and 2, and zero or real weights. */
enum { TINY_EDGES = 1, TINY_SPEEDS = 2, TINY_NEIGHBOURS = 4, TINY_LIMITS = 8, TINY_ALL = 15 };

/* Every problem has a fold; ghosts, a land weight or both; a cap on the sides of a box. */
enum { TINY_FOLD = 16, TINY_GHOSTS = 32, TINY_MAX_SIZE = 64 };

/* And these: two or three phases, and a cap for each part. */
enum { TINY_PHASES = 1 << 10, TINY_CAPS = 1 << 11, TINY_LATER_PHASES = 2 };

typedef struct tiny {
    int axes;
    int cells;
    int existing;
    int parts;
    int64_t side[TINY_AXES];
    bool periodic[TINY_AXES];
    char fold; /* 'F' or 'T'; 0 where it is not said */
    bool holes;
    bool wrap;
    bool has_edges;
    bool has_speeds;
    double weight[TINY_CELLS];
    double edge[TINY_AXES]
               [TINY_CELLS]; /* from each cell to the next; all alike without has_edges */
    double speed[TINY_PARTS];
    double neighbour_cost;
    int min_width[TINY_AXES];
    int block[TINY_AXES];
    int max_cells;           /* 0 for no cap */
    int max_size[TINY_AXES]; /* 0 for no cap */
    int strips;              /* the axis that jagged strips divide, plus 1; 0 for any */

    bool ghosts;
    bool corners;
    bool counts_land;
    int width[TINY_AXES];
    double ghost_weight;
    double land_weight;

    bool has_caps; /* in place of max_cells */
    double cap[TINY_PARTS];
    int later_phases;
    bool phases_add;
    double phase[TINY_LATER_PHASES][TINY_CELLS];
} tiny;

/* Each of `features` appears in about a third of the problems. `parts` is at most the cells that
 * exist, but the limits may leave no valid plan. Speeds are filled in for every possible part. */
tiny tiny_random(trd_random *random, int most_cells, int most_parts, unsigned features);

bool tiny_exists(const tiny *problem, int cell);
int tiny_coordinate(const tiny *problem, int cell, int axis);
/* The cell at the other end of the edge that leads on along an axis, or -1. */
int tiny_next(const tiny *problem, int cell, int axis);

/* The cell that a position stands for, or -1. It may be a hole. */
int tiny_cell_at(const tiny *problem, char fold, const int *position);

/* The largest load, or those of the phases combined; infinite if a part is over the cap, or is
 * empty and may not be. */
double tiny_cost(const tiny *problem, const int32_t *owner, int parts, bool may_be_empty);

typedef struct tiny_box {
    int low[TINY_AXES];
    int width[TINY_AXES];
} tiny_box;

/* The same for boxes, which may also hold land and have their own images as ghosts. */
double tiny_cost_of_boxes(const tiny *problem, const tiny_box *boxes, int parts, bool may_be_empty);

/* The problem as the library takes it. It borrows from the tiny. */
typedef struct tiny_input {
    toroid_grid *grid;
    toroid_grid *edges[TINY_AXES];
    toroid_grid *phases[TINY_LATER_PHASES];
    toroid_options *options;
} tiny_input;

/* `more` holds further options, as for options_of. */
tiny_input tiny_open(const tiny *problem, const char *more);
void tiny_close(tiny_input *input);

/* Asserts that a plan verifies, that its cost is what tiny_cost makes it and no less than
 * `optimum`, that its bound is no more, and that it is optimal if it says so. Returns the cost. */
double tiny_check(const tiny *problem, const tiny_input *input, const toroid_plan *plan,
                  double optimum);

#endif
