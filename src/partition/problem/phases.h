/* Several weights for each cell. Such a problem's own weights are their sums, and what concerns one
 * phase is worked out on a blend: a problem with a single weight, on the cells of all the phases.
 */
#ifndef TRD_PARTITION_PROBLEM_PHASES_H
#define TRD_PARTITION_PROBLEM_PHASES_H

#include "partition/problem/loads.h"
#include "partition/problem/statistics.h"

/* Checks and hashes each phase, into an entry of `stats`. `whole` and `low` are as for
 * trd_block_statistics, or NULL for a whole grid. */
toroid_status trd_phase_statistics(const trd_problem *problem, const trd_geometry *whole,
                                   const int32_t *low, trd_run *run, trd_statistics *stats,
                                   toroid_error *error);

/* Records those of the whole grid, and takes their weights into the `whole` and `divisor` of `sum`.
 */
void trd_settle_phases(trd_problem *problem, const trd_statistics *each, trd_statistics *sum);

/* Weighs cells as one phase does. Its totals and units are still those of the sum. */
trd_problem trd_phase_alone(const trd_problem *problem, int phase);

/* The problem in which a cell weighs the sum of its phases' weights times `shares`. The halo and
 * the other prices stay as they are. */
toroid_status trd_problem_of_blend(const trd_problem *problem, const double *shares,
                                   const toroid_options *options, trd_run *run, trd_problem *blend,
                                   toroid_error *error);

/* As trd_problem_row, for one phase. A grid with one weight has phase 0. */
void trd_phase_row(const trd_problem *problem, int phase, int64_t row, double *weights);

/* Given the loads of the summed weights, works out those of each phase, and the cost. */
toroid_status trd_loads_of_phases(const trd_problem *problem, const trd_layout *layout,
                                  trd_pool *pool, trd_loads *loads, toroid_error *error);

/* Its last step. `loads` borrows `phases`. */
void trd_combine_phases(const trd_problem *problem, trd_loads *phases, trd_loads *loads);

#endif
