/* One pass over a grid's cells, or over its edges along an axis: checks, totals and a hash. */
#ifndef TRD_PARTITION_PROBLEM_STATISTICS_H
#define TRD_PARTITION_PROBLEM_STATISTICS_H

#include "partition/problem/problem.h"

typedef struct trd_survey {
    int64_t count; /* of those that exist */
    double total;
    double lightest;
    double heaviest;
    int64_t heaviest_cell;
    bool whole;
    int64_t divisor; /* if whole, the greatest common one */
    uint64_t hash;
} trd_survey;

/* Both need only the problem's grid, geometry and weighting. */
toroid_status trd_survey_cells(const trd_problem *problem, trd_run *run, trd_survey *survey,
                               toroid_error *error);
toroid_status trd_survey_edges(const trd_problem *problem, int axis, trd_survey *survey,
                               toroid_error *error);

/* For a grid that is one piece of `whole`, from position `low` on. Merged into the survey of no
 * piece, those of all the pieces give that of the whole. */
toroid_status trd_survey_piece(const trd_problem *problem, const trd_geometry *whole,
                               const int32_t *low, trd_run *run, trd_survey *survey,
                               toroid_error *error);
trd_survey trd_survey_of_no_piece(const trd_geometry *whole);
void trd_survey_merge(trd_survey *survey, const trd_survey *piece);

/* The steps of trd_problem_make before and after the survey of the cells. */
toroid_status trd_problem_open(const toroid_grid *grid, const toroid_options *options,
                               trd_problem *problem, toroid_error *error);
toroid_status trd_problem_settle(trd_problem *problem, trd_survey survey,
                                 const toroid_options *options, toroid_error *error);

/* Takes one more weight into `whole` and `divisor`. */
void trd_survey_divide(trd_survey *survey, double weight);

#endif
