/* The forms that a plan can be written in. Each has a row in the table in export.c. */
#ifndef TRD_EXPORT_FORMS_H
#define TRD_EXPORT_FORMS_H

#include "base/text.h"
#include "model/layout.h"
#include "toroid/grid.h"

/* One call of toroid_export. */
typedef struct trd_export {
    const toroid_plan *plan;
    const toroid_options *options;
    trd_pool *pool;
    trd_text output;

    /* For a partition. */
    trd_geometry geometry;
    trd_layout layout;
    const toroid_grid *grid; /* NULL until a form needs it, unless the caller gave one */
    toroid_grid *grid_read;  /* the same, if it is ours to free */

    struct trd_launch *launch; /* for a placement */
} trd_export;

/* Each appends to `output`, or says why the form cannot hold the plan. */
toroid_status trd_export_csv(trd_export *job, toroid_error *error);
toroid_status trd_export_netcdf(trd_export *job, toroid_error *error);
toroid_status trd_export_metis(trd_export *job, toroid_error *error);
toroid_status trd_export_lammps(trd_export *job, toroid_error *error);
toroid_status trd_export_petsc(trd_export *job, toroid_error *error);
toroid_status trd_export_mask_table(trd_export *job, toroid_error *error);
toroid_status trd_export_nemo(trd_export *job, toroid_error *error);
toroid_status trd_export_chameleon(trd_export *job, toroid_error *error);

/* Whether a true-or-false field of the plan, such as "problem.holes", is there and true. */
static inline bool trd_export_flag(const trd_export *job, const char *name)
{
    return trd_number_at(&job->plan->root, name) == 1;
}

#endif
