/* The weights that the options make of a grid, for the caller to see. */
#include "partition/codes/code.h"

static toroid_status weigh(const toroid_grid *grid, const toroid_options *options, double *weights,
                           toroid_error *error)
{
    trd_run run;
    trd_problem problem;
    trd_run_start(&run, NULL);
    TRD_TRY(trd_problem_of_job(grid, options, &run, &problem, error));
    for (int64_t row = 0; row < grid->geometry.rows; row++) {
        trd_problem_row(&problem, row, weights + row * grid->geometry.row_length);
    }
    return TOROID_OK;
}

toroid_status toroid_grid_weights(const toroid_grid *grid, const toroid_options *options,
                                  double *weights, int64_t count, toroid_error *error)
{
    if (grid == NULL || weights == NULL) {
        return TRD_REFUSE(error, "the grid or the array for its weights is NULL");
    }
    if (grid->sparse) {
        return TRD_REFUSE(error, "a sparse matrix is never made into an array of weights");
    }
    if (count != grid->geometry.cells) {
        return TRD_REFUSE(error, "the grid has %" PRId64 " cells, but there is room for %" PRId64,
                          grid->geometry.cells, count);
    }
    toroid_options *preset = NULL;
    toroid_status status = trd_options_for_code(grid, options, &preset, error);
    status = status == TOROID_OK ? weigh(grid, preset, weights, error) : status;
    toroid_options_free(preset);
    return status;
}
