/* One call of toroid_export. Each form has a row in the table in src/export.c, and a writer among
 * the files of its job, which appends to `output` or says why the form cannot hold the plan. */
#ifndef TRD_PLAN_EXPORT_H
#define TRD_PLAN_EXPORT_H

#include "base/text.h"
#include "model/geometry.h"
#include "plan/plan.h"
#include "toroid/grid.h"

typedef struct trd_export {
    const toroid_plan *plan;
    const toroid_options *options;
    trd_pool *pool;
    trd_text output;

    const toroid_grid *grid; /* NULL until a form needs it, unless the caller gave one */
    toroid_grid *grid_read;  /* the same, if it is ours to free */

    /* What the forms of one job share; that job defines the types. */
    trd_geometry geometry;
    struct trd_layout *layout;
    struct trd_launch *launch;
} trd_export;

/* Whether a true-or-false field of the plan, such as "problem.holes", is there and true. */
static inline bool trd_export_flag(const trd_export *job, const char *name)
{
    return trd_number_at(&job->plan->root, name) == 1;
}

#endif
