/* HYCOM's patch.input, as xcspmd reads it in mod_xc_mp.h. */
#include <string.h>

#include "partition/codes/hycom.h"

enum { NUMBERS_A_LINE = 8, MOST_NUMBER = 999999, CLOSED = 0, PERIODIC = 2, ARCTIC = 3 };

int trd_compare_hycom_tiles(const void *left, const void *right)
{
    const trd_box *a = left;
    const trd_box *b = right;
    const int axis = a->low[TRD_Y] != b->low[TRD_Y] ? TRD_Y : TRD_X;
    return TRD_COMPARE(a->low[axis], b->low[axis]);
}

static int32_t width_of(const trd_box *box, int axis)
{
    return box->high[axis] - box->low[axis];
}

/* The number of tiles in the strip that starts with tile `first`. */
static int32_t strip_length(const trd_layout *layout, int32_t first)
{
    int32_t end = first;
    while (end < layout->parts &&
           layout->boxes[end].low[TRD_Y] == layout->boxes[first].low[TRD_Y]) {
        end++;
    }
    return end - first;
}

typedef struct extent {
    int32_t strips;
    int32_t longest; /* the most tiles in a strip */
    int32_t last;    /* the tiles in the top strip */
    int32_t widest[2];
} extent;

static extent extent_of(const trd_layout *layout)
{
    extent all = {0};
    for (int32_t first = 0; first < layout->parts; first += all.last, all.strips++) {
        all.last = strip_length(layout, first);
        all.longest = TRD_MAX(all.longest, all.last);
    }
    for (int32_t part = 0; part < layout->parts; part++) {
        for (int axis = 0; axis < 2; axis++) {
            all.widest[axis] = TRD_MAX(all.widest[axis], width_of(&layout->boxes[part], axis));
        }
    }
    return all;
}

static bool fills_strips_in_order(const int32_t *side, const trd_layout *layout)
{
    trd_box before = {.high = {0, side[TRD_X]}};
    bool follows = true;
    for (int32_t part = 0; part < layout->parts; before = layout->boxes[part++]) {
        const trd_box *box = &layout->boxes[part];
        follows &= before.high[TRD_X] == side[TRD_X]
                       ? box->low[TRD_X] == 0 && box->low[TRD_Y] == before.high[TRD_Y]
                       : box->low[TRD_X] == before.high[TRD_X] &&
                             box->low[TRD_Y] == before.low[TRD_Y] &&
                             box->high[TRD_Y] == before.high[TRD_Y];
    }
    return follows && before.high[TRD_Y] == side[TRD_Y] && before.high[TRD_X] == side[TRD_X];
}

const char *trd_fault_of_patches(const trd_stencil *stencil, const trd_layout *layout)
{
    const int32_t *side = stencil->geometry.side;
    if (!fills_strips_in_order(side, layout)) {
        return "HYCOM needs tiles that fill strips of rows, and numbers them strip by strip";
    }
    for (int32_t part = 0; part < layout->parts; part++) {
        for (int axis = 0; axis < 2; axis++) {
            if (width_of(&layout->boxes[part], axis) < TRD_MIN(TRD_HYCOM_HALO, side[axis])) {
                return "a tile is narrower than HYCOM's halo of 6 cells";
            }
        }
    }
    const extent all = extent_of(layout);
    bool arctic = all.last == all.longest && trd_fits_arctic(side[TRD_X], all.last);
    for (int32_t part = layout->parts - all.last; part < layout->parts; part++) {
        arctic &= width_of(&layout->boxes[part], TRD_X) == side[TRD_X] / all.last;
    }
    return arctic || !trd_has_fold(stencil)
               ? NULL
               : "under the Arctic fold, HYCOM needs an even number of equal tiles in the top "
                 "strip, and no more in any other";
}

/* The reader skips the first 12 columns of each line. */
static void put_list(trd_text *out, const char *name, int32_t strip, const int32_t *values,
                     int32_t count)
{
    trd_text_printf(out, "%s(%3d) = ", name, strip % 1000);
    for (int32_t at = 0; at < count; at++) {
        trd_text_printf(out, "%s%6d", at > 0 && at % NUMBERS_A_LINE == 0 ? "\n            " : "",
                        values[at]);
    }
    trd_text_put(out, "\n");
}

static void put_heading(trd_export *job, const trd_stencil *stencil, const extent *all)
{
    const trd_field *parts = trd_field_of_kind(&job->plan->root, "parts", TRD_FIELD_LIST);
    const int32_t *side = job->geometry.side;
    const int32_t ranks = job->layout->parts;
    double least = HUGE_VAL;
    double most = 0;
    for (int64_t part = 0; parts != NULL && part < parts->count; part++) {
        least = fmin(least, trd_number_at(parts->items[part], "cells"));
        most = fmax(most, trd_number_at(parts->items[part], "cells"));
    }
    const int region = trd_has_fold(stencil)           ? ARCTIC
                       : job->geometry.periodic[TRD_X] ? PERIODIC
                                                       : CLOSED;
    trd_text_put(&job->output,
                 "  npes   npe   mpe   idm   jdm  ibig  jbig  nreg  minsea  maxsea  avesea\n");
    trd_text_printf(&job->output, "%6d%6d%6d%6d%6d%6d%6d%6d%8.0f%8.0f%8.0f\n\n", ranks,
                    all->longest, all->strips, side[TRD_X], side[TRD_Y], all->widest[TRD_X],
                    all->widest[TRD_Y], region, fmin(least, most), most,
                    floor(trd_number_at(&job->plan->root, "problem.cells") / ranks));
}

/* A strip with fewer tiles than the longest ends in some of width 0. */
static toroid_status put_tiles(trd_export *job, const trd_layout *layout, const extent *all,
                               toroid_error *error)
{
    int32_t *starts = TRD_NEW(job->pool, all->longest, int32_t);
    int32_t *widths = TRD_NEW(job->pool, all->longest, int32_t);
    int32_t *bottoms = TRD_NEW(job->pool, all->strips, int32_t);
    int32_t *heights = TRD_NEW(job->pool, all->strips, int32_t);
    TRD_TRY(trd_pool_check(job->pool, "the strips", error));
    for (int32_t strip = 0, first = 0; strip < all->strips; strip++) {
        const trd_box *boxes = layout->boxes + first;
        const int32_t length = strip_length(layout, first);
        for (int32_t at = 0; at < all->longest; at++) {
            starts[at] = at < length ? boxes[at].low[TRD_X] + 1 : 0;
            widths[at] = at < length ? width_of(&boxes[at], TRD_X) : 0;
        }
        put_list(&job->output, "ispt", strip + 1, starts, all->longest);
        put_list(&job->output, "iipe", strip + 1, widths, all->longest);
        bottoms[strip] = boxes->low[TRD_Y] + 1;
        heights[strip] = width_of(boxes, TRD_Y);
        first += length;
    }
    trd_text_put(&job->output, "\n");
    put_list(&job->output, "jspt", 1, bottoms, all->strips);
    put_list(&job->output, "jjpe", 1, heights, all->strips);
    return TOROID_OK;
}

toroid_status trd_write_patch_input(trd_export *job, toroid_error *error)
{
    const trd_geometry *geometry = &job->geometry;
    if (geometry->axes != 2 || job->layout->kind == TRD_BY_OWNERS || geometry->periodic[TRD_Y] ||
        trd_export_flag(job, "problem.sparse") ||
        strcmp(trd_text_at(&job->plan->root, "problem.axis_directions.0"), "x") == 0) {
        return TRD_REFUSE(error, "HYCOM needs boxes on a map (y, x) whose y is not periodic; "
                                 "partition with --for hycom");
    }
    if (TRD_MAX(job->layout->parts, TRD_MAX(geometry->side[0], geometry->side[1])) > MOST_NUMBER) {
        return TRD_REFUSE(error, "patch.input has room for numbers up to %d", MOST_NUMBER);
    }
    trd_stencil stencil;
    TRD_TRY(trd_stencil_of_plan(job->plan, geometry, &stencil, error));
    const char *fault = trd_fault_of_patches(&stencil, job->layout);
    if (fault != NULL) {
        return TRD_REFUSE(error, "%s; partition with --for hycom", fault);
    }
    const extent all = extent_of(job->layout);
    put_heading(job, &stencil, &all);
    return put_tiles(job, job->layout, &all, error);
}
