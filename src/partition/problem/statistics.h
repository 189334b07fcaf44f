/* One pass over a grid's cells, or over its edges along an axis: checks, totals and a hash. */
#ifndef TRD_PARTITION_PROBLEM_STATISTICS_H
#define TRD_PARTITION_PROBLEM_STATISTICS_H

#include "partition/problem/problem.h"

typedef struct trd_statistics {
    int64_t count; /* of those that exist */
    double total;
    double lightest;
    double heaviest;
    int64_t heaviest_cell;
    bool whole;
    int64_t divisor; /* if whole, the greatest common one */
    uint64_t hash;
} trd_statistics;

/* Both need only the problem's grid, geometry and weighting. */
toroid_status trd_cell_statistics(const trd_problem *problem, trd_run *run, trd_statistics *stats,
                                  toroid_error *error);
toroid_status trd_edge_statistics(const trd_problem *problem, int axis, trd_statistics *stats,
                                  toroid_error *error);

/* For a grid that is one block of `whole`, from position `low` on. Merged into the statistics of no
 * block, those of all the blocks give that of the whole. */
toroid_status trd_block_statistics(const trd_problem *problem, const trd_geometry *whole,
                                   const int32_t *low, trd_run *run, trd_statistics *stats,
                                   toroid_error *error);
trd_statistics trd_statistics_of_no_block(const trd_geometry *whole);
void trd_statistics_merge(trd_statistics *stats, const trd_statistics *block);

/* The steps of trd_problem_make before and after the pass over the cells. */
toroid_status trd_problem_open(const toroid_grid *grid, const toroid_options *options,
                               trd_problem *problem, toroid_error *error);
toroid_status trd_problem_settle(trd_problem *problem, trd_statistics stats,
                                 const toroid_options *options, toroid_error *error);

/* As trd_problem_open, for one block of a grid, which has no stencil of its own. */
toroid_status trd_problem_open_block(const toroid_grid *grid, const toroid_options *options,
                                     trd_problem *problem, toroid_error *error);

/* Takes one more weight into `whole` and `divisor`. */
void trd_statistics_divide(trd_statistics *stats, double weight);

#endif
