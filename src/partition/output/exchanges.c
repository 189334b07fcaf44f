/* A table with a row for each box of ghosts. */
#include "partition/output/forms.h"
#include "partition/output/halo.h"
#include "partition/output/land.h"

static void write_header(trd_text *out, int axes)
{
    static const char *const names[] = {"start", "size", "source"};
    trd_text_put(out, "part,from");
    for (int at = 0; at < 3 * axes; at++) {
        trd_text_printf(out, ",%s_%d", names[at / axes], at % axes);
    }
    trd_text_put(out, ",mirrored\n");
}

static void write_row(trd_text *out, int axes, const toroid_exchange *row)
{
    const int64_t *const lists[] = {row->start, row->size, row->source};
    trd_text_printf(out, "%" PRId32 ",%" PRId32, row->part, row->from);
    for (int at = 0; at < 3 * axes; at++) {
        trd_text_printf(out, ",%" PRId64, lists[at / axes][at % axes]);
    }
    trd_text_printf(out, ",%" PRId32 "\n", row->mirrored);
}

toroid_status trd_export_exchanges(trd_export *job, toroid_error *error)
{
    toroid_halo halo;
    TRD_TRY(trd_halo_make(job->plan, job->options, job->pool, &halo, error));
    TRD_TRY(trd_check_land_if_possible(job, error));
    write_header(&job->output, job->geometry.axes);
    for (int32_t part = 0; part < halo.layout.parts && !job->pool->failed; part++) {
        const trd_exchanges list = trd_halo_receives(&halo, part, job->pool);
        for (int64_t at = 0; at < list.count; at++) {
            write_row(&job->output, job->geometry.axes, &list.rows[at]);
        }
        trd_pool_release(job->pool, list.rows);
    }
    return TOROID_OK;
}
