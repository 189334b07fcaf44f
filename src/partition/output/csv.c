/* A table with a row for each box. The lists at the end of a row are separated by spaces. */
#include "base/number.h"
#include "partition/output/land.h"
#include "partition/output/part_list.h"

static void write_header(trd_text *out, int axes)
{
    trd_text_put(out, "part");
    for (int axis = 0; axis < axes; axis++) {
        trd_text_printf(out, ",start_%d", axis);
    }
    for (int axis = 0; axis < axes; axis++) {
        trd_text_printf(out, ",size_%d", axis);
    }
    trd_text_put(out, ",cells,weight,load,neighbour_count,neighbours,edges,traffic\n");
}

static void write_list(trd_text *out, const trd_field *list)
{
    trd_text_put(out, ",");
    for (int64_t at = 0; at < list->count; at++) {
        trd_text_printf(out, "%s%s", at > 0 ? " " : "",
                        trd_format_real(trd_packed_number(list, at)).text);
    }
}

static void write_row(trd_text *out, int axes, const trd_box *box, const trd_listed_part *part)
{
    for (int axis = 0; axis < axes; axis++) {
        trd_text_printf(out, ",%d", box->low[axis]);
    }
    for (int axis = 0; axis < axes; axis++) {
        trd_text_printf(out, ",%d", box->high[axis] - box->low[axis]);
    }
    trd_text_printf(out, ",%s,%s,%s,%d", trd_format_real(part->cells).text,
                    trd_format_real(part->weight).text, trd_format_real(part->load).text,
                    part->degree);
    write_list(out, part->neighbours);
    write_list(out, part->edges);
    write_list(out, part->traffic);
    trd_text_put(out, "\n");
}

toroid_status trd_export_csv(trd_export *job, toroid_error *error)
{
    if (job->layout->kind == TRD_BY_OWNERS) {
        return TRD_REFUSE(error, "the table lists boxes, and this plan's parts have free shapes; "
                                 "try --as netcdf or --as metis, or partition with --method boxes");
    }
    const trd_listed_part *parts = NULL;
    TRD_TRY(trd_read_part_list(job, &parts, error));
    TRD_TRY(trd_check_land_if_possible(job, error));
    write_header(&job->output, job->geometry.axes);
    for (int32_t part = 0; part < job->layout->parts; part++) {
        trd_text_printf(&job->output, "%d", part);
        write_row(&job->output, job->geometry.axes, &job->layout->boxes[part], &parts[part]);
    }
    return TOROID_OK;
}
