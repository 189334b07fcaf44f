#include "partition/output/forms.h"

toroid_status trd_read_exported_layout(trd_export *job, toroid_error *error)
{
    job->layout = TRD_NEW(job->pool, 1, trd_layout);
    TRD_TRY(trd_pool_check(job->pool, "the plan", error));
    return trd_layout_of_plan(job->plan, job->pool, &job->geometry, job->layout, error);
}
