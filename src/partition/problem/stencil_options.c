/* From the options to a stencil. */
#include <string.h>

#include "base/number.h"
#include "base/options.h"
#include "partition/problem/stencil.h"
#include "plan/plan.h"

enum { MOST_WIDTH = 1000000, MOST_IMAGES = 100000 };

/* What keeps two axes from having a fold, or NULL. */
static const char *obstacle_to_fold(const trd_geometry *geometry, int x, int y)
{
    return y < 0                        ? "two axes"
           : !geometry->periodic[x]     ? "a periodic x, the last axis: give --periodic 0,1"
           : geometry->periodic[y]      ? "an open y, the first axis: give --periodic 0,1"
           : geometry->side[x] % 2 != 0 ? "an even number of cells along x, the last axis"
                                        : NULL;
}

static toroid_status read_fold(const toroid_options *options, trd_stencil *stencil,
                               toroid_error *error)
{
    const trd_geometry *geometry = &stencil->geometry;
    const char *fold = trd_option_text(options, TRD_OPTION_FOLD);
    const char *lacking = obstacle_to_fold(geometry, stencil->x_axis, stencil->y_axis);
    stencil->may_fold = fold == NULL && lacking == NULL;
    if (fold == NULL || trd_option_equals(options, TRD_OPTION_FOLD, "none")) {
        return TOROID_OK;
    }
    stencil->boundary[0] = *fold == 'T' ? TRD_FOLD_T : TRD_FOLD_F;
    if (geometry->axes != 2) {
        lacking = "a grid of two axes, (y, x)";
    } else if (stencil->boundary[0] == TRD_FOLD_T && geometry->side[0] == 1) {
        lacking = "at least two rows";
    }
    return lacking == NULL
               ? TOROID_OK
               : TRD_REFUSE(error, "the grid is %s, and --fold %s needs %s",
                            trd_sides_label(geometry->axes, geometry->side).text, fold, lacking);
}

/* Returns the number of widths, or 0 if the text is no list of them. */
static int parse_widths(const char *text, int32_t *widths)
{
    for (int count = 0; count < TRD_AXES; text++) {
        const size_t length = strcspn(text, ",");
        int64_t width = 0;
        if (!trd_parse_int(text, length, &width) || width < 0 || width > MOST_WIDTH) {
            return 0;
        }
        widths[count++] = (int32_t)width;
        text += length;
        if (*text == '\0') {
            return count;
        }
    }
    return 0;
}

static toroid_status read_ghosts(const char *text, trd_stencil *stencil, toroid_error *error)
{
    const int axes = stencil->geometry.axes;
    stencil->ghosts = true;
    stencil->corners = strncmp(text, "box:", 4) == 0;
    const bool known = stencil->corners || strncmp(text, "star:", 5) == 0;
    const int count = known ? parse_widths(strchr(text, ':') + 1, stencil->width) : 0;
    if (count == 0) {
        return TRD_REFUSE(error,
                          "--stencil is star:W or box:W, where W is a width from 0 to %d or "
                          "one for each axis, not \"%.40s\"",
                          MOST_WIDTH, text);
    }
    if (count != 1 && count != axes) {
        return TRD_REFUSE(error, "--stencil has %d widths; give 1, or %d for this grid's axes",
                          count, axes);
    }
    for (int axis = count; axis < axes; axis++) {
        stencil->width[axis] = stencil->width[0];
    }
    if (trd_most_images(stencil) > MOST_IMAGES) {
        return TRD_REFUSE(error, "--stencil %.40s reaches more than %d periodic images of the grid",
                          text, MOST_IMAGES);
    }
    return TOROID_OK;
}

toroid_status trd_stencil_of_options(const trd_geometry *geometry, const toroid_options *options,
                                     trd_stencil *stencil, toroid_error *error)
{
    *stencil = trd_stencil_of(geometry);
    TRD_TRY(read_fold(options, stencil, error));
    const char *ghosts = trd_option_text(options, TRD_OPTION_STENCIL);
    return ghosts != NULL ? read_ghosts(ghosts, stencil, error) : TOROID_OK;
}

void trd_orient_stencil(const toroid_options *options, const char *direction, trd_stencil *stencil)
{
    const char *x = memchr(direction, 'x', (size_t)stencil->geometry.axes);
    const char *y = memchr(direction, 'y', (size_t)stencil->geometry.axes);
    if (x != NULL && y != NULL && !trd_option_is_set(options, TRD_OPTION_FOLD) &&
        obstacle_to_fold(&stencil->geometry, (int)(x - direction), (int)(y - direction)) == NULL) {
        stencil->may_fold = true;
        stencil->x_axis = (int)(x - direction);
        stencil->y_axis = (int)(y - direction);
    }
}

toroid_status trd_stencil_of_plan(const toroid_plan *plan, const trd_geometry *geometry,
                                  trd_stencil *stencil, toroid_error *error)
{
    toroid_options *options = NULL;
    toroid_status status = trd_plan_options(plan, &options, error);
    if (status == TOROID_OK) {
        status = trd_stencil_of_options(geometry, options, stencil, error);
    }
    toroid_options_free(options);
    return status;
}
