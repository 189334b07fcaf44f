#include "partition/output/land.h"

#include "partition/problem/rules.h"
#include "toroid/partition.h"

static toroid_status need_grid(trd_export *job, toroid_error *error)
{
    if (job->grid == NULL) {
        const toroid_status status =
            toroid_partition_read_grid(job->plan, NULL, &job->grid_read, error);
        if (status != TOROID_OK) {
            trd_prefix_message(error, "the grid is needed, to tell cells from holes");
            return status;
        }
        job->grid = job->grid_read;
    }
    if (!trd_same_sides(&job->grid->geometry, &job->geometry) || job->grid->sparse) {
        return TRD_REFUSE(error, "the plan is for a dense %s grid, and this one is %s%s",
                          trd_sides_label(job->geometry.axes, job->geometry.side).text,
                          job->grid->sparse ? "a sparse " : "",
                          trd_sides_label(job->grid->geometry.axes, job->grid->geometry.side).text);
    }
    return TOROID_OK;
}

static toroid_status check_cells(const trd_export *job, const trd_request *request,
                                 const int32_t **owners, toroid_error *error)
{
    int32_t *owner = TRD_NEW(job->pool, job->geometry.cells, int32_t);
    TRD_TRY(trd_pool_check(job->pool, "the owners", error));
    TRD_TRY(trd_owners_of_layout(&request->problem, job->layout, owner, error));
    if (owners != NULL) {
        *owners = owner;
    }
    if (request->land_halo == 0 || job->layout->part_of_tile == NULL) {
        return TOROID_OK;
    }
    toroid_error found;
    const toroid_status status = trd_check_dropped_tiles(request, job->layout, job->pool, &found);
    if (status == TOROID_BAD_PLAN) {
        return TRD_REFUSE(error, "%s; partition with --land-halo %d", found.message,
                          request->land_halo);
    }
    return trd_pool_check(job->pool, "a map of the cells", error);
}

/* The grid's hash is not compared: new weights on the same cells leave a decomposition valid. */
toroid_status trd_check_land(trd_export *job, int32_t halo, const int32_t **owners,
                             toroid_error *error)
{
    TRD_TRY(need_grid(job, error));
    toroid_options *options = NULL;
    TRD_TRY(trd_plan_options(job->plan, &options, error));
    trd_run run;
    trd_run_start(&run, NULL);
    trd_request request = {.land_halo = halo};
    double periodic[TRD_AXES];
    for (int axis = 0; axis < job->geometry.axes; axis++) {
        periodic[axis] = job->geometry.periodic[axis];
    }
    toroid_status status =
        trd_option_set_list(options, TRD_OPTION_PERIODIC, periodic, job->geometry.axes, error);
    if (status == TOROID_OK) {
        status = trd_problem_of_plan(job->plan, job->grid, options, &run, &request.problem, error);
    }
    if (status == TOROID_OK) {
        status = check_cells(job, &request, owners, error);
    }
    toroid_options_free(options);
    return status;
}

static bool boxes_fill_grid(const trd_export *job)
{
    int64_t left = job->geometry.cells;
    for (int32_t part = 0; part < job->layout->parts && left >= 0; part++) {
        left -= trd_box_cells(&job->geometry, &job->layout->boxes[part]);
    }
    return left == 0;
}

toroid_status trd_check_land_if_possible(trd_export *job, toroid_error *error)
{
    if (job->layout->kind == TRD_BY_OWNERS || trd_export_flag(job, "problem.sparse") ||
        boxes_fill_grid(job)) {
        return TOROID_OK;
    }
    const toroid_status status = need_grid(job, error);
    if (job->grid == NULL && status != TOROID_NO_MEMORY) {
        return TOROID_OK;
    }
    return status == TOROID_OK ? trd_check_land(job, 0, NULL, error) : status;
}
