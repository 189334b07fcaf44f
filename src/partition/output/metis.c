/* A part file as gpmetis writes one: a line for each vertex, holding its part. The vertices are the
 * cells that exist, in row-major order. */
#include "base/number.h"
#include "partition/output/land.h"

static toroid_status find_owners(trd_export *job, const int32_t **owners, toroid_error *error)
{
    /* Free parts list their holes, but boxes cover them. */
    const bool hides_holes =
        trd_export_flag(job, "problem.holes") && job->layout->kind != TRD_BY_OWNERS;
    if (hides_holes || job->grid != NULL) {
        return trd_check_land(job, 0, owners, error);
    }
    int32_t *owner = TRD_NEW(job->pool, job->geometry.cells, int32_t);
    TRD_TRY(trd_pool_check(job->pool, "the owners", error));
    *owners = owner;
    return trd_layout_paint(job->layout, &job->geometry, owner, error);
}

toroid_status trd_export_metis(trd_export *job, toroid_error *error)
{
    if (trd_export_flag(job, "problem.sparse")) {
        return TRD_REFUSE(error, "the plan cuts a sparse matrix into blocks, and a part file lists "
                                 "the vertices of a graph; try --as csv");
    }
    if (toroid_plan_has(job->plan, "problem.graph") &&
        trd_number_at(&job->plan->root, "problem.cells") < (double)job->geometry.cells) {
        return TRD_REFUSE(error, "the plan leaves vertices out, and a part file needs a part for "
                                 "each; --owners writes the list with -1 for those");
    }
    const int32_t *owner = NULL;
    TRD_TRY(find_owners(job, &owner, error));
    int64_t lines = 0;
    int32_t part = TRD_NO_PART;
    char line[16] = "";
    for (int64_t cell = 0; cell < job->geometry.cells; cell++) {
        if (owner[cell] == TRD_NO_PART) {
            continue;
        }
        if (owner[cell] != part) {
            part = owner[cell];
            trd_format(line, sizeof line, "%d\n", part);
        }
        trd_text_put(&job->output, line);
        lines++;
    }
    /* One line too few would shift every later vertex. */
    const double cells = trd_number_at(&job->plan->root, "problem.cells");
    if ((double)lines != cells || lines == 0) {
        return TRD_REFUSE(error, "the plan is for %s cells, but its parts hold %" PRId64,
                          trd_format_real(cells).text, lines);
    }
    return TOROID_OK;
}
