#include "partition/output/forms.h"

#include "base/number.h"
#include "partition/output/box_tree.h"

static double cells_held(const trd_geometry *geometry, const trd_layout *layout)
{
    double held = 0;
    if (layout->kind == TRD_BY_OWNERS) {
        for (int64_t cell = 0; cell < geometry->cells; cell++) {
            held += layout->owner[cell] != TRD_NO_PART;
        }
        return held;
    }
    for (int32_t part = 0; part < layout->parts; part++) {
        held += (double)trd_box_cells(geometry, &layout->boxes[part]);
    }
    return held;
}

toroid_status trd_check_cells_held(const toroid_plan *plan, const trd_geometry *geometry,
                                   const trd_layout *layout, toroid_error *error)
{
    const double held = cells_held(geometry, layout);
    const double cells = trd_number_at(&plan->root, "problem.cells");
    if (held < cells && trd_number_at(&plan->root, "problem.sparse") != 1) {
        return TRD_REJECT(error, "the plan is for %s cells, but its parts hold only %s",
                          trd_format_real(cells).text, trd_format_real(held).text);
    }
    return TOROID_OK;
}

/* Cuts and owners cannot overlap. */
static toroid_status check_disjoint(const trd_export *job, toroid_error *error)
{
    if (job->layout->kind != TRD_BY_BOXES) {
        return TOROID_OK;
    }
    trd_pool scratch = {0};
    trd_box_tree tree;
    const toroid_status status =
        trd_box_tree_make(job->layout, &job->geometry, &scratch, &tree, error);
    trd_pool_free(&scratch);
    return status;
}

toroid_status trd_read_exported_layout(trd_export *job, toroid_error *error)
{
    job->layout = TRD_NEW(job->pool, 1, trd_layout);
    TRD_TRY(trd_pool_check(job->pool, "the plan", error));
    TRD_TRY(trd_layout_of_plan(job->plan, job->pool, &job->geometry, job->layout, error));
    TRD_TRY(check_disjoint(job, error));
    return trd_check_cells_held(job->plan, &job->geometry, job->layout, error);
}
