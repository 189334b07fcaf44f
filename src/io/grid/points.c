#include "io/grid/points.h"

#include <math.h>

#include "base/number.h"
#include "io/source.h"
#include "model/domain.h"
#include "model/reading.h"

static int coordinates_of(const toroid_grid *positions)
{
    return positions->geometry.axes == 1 ? 1 : positions->geometry.row_length;
}

/* False where the file marks a coordinate as missing: the slot holds no particle. */
static bool read_point(const toroid_grid *positions, int64_t at, double *point)
{
    if (positions->geometry.axes == 1) {
        point[0] = trd_grid_value(positions, at);
    } else {
        trd_grid_row(positions, at, point);
    }
    const int axes = coordinates_of(positions);
    for (int axis = 0; positions->absent != NULL && axis < axes; axis++) {
        if (positions->absent[at * axes + axis]) {
            return false;
        }
    }
    return true;
}

/* The domain is never guessed, since the user's code must bin its particles in the same way. */
static toroid_status ask_for_domain(const toroid_grid *positions, toroid_error *error)
{
    const int axes = coordinates_of(positions);
    double range[TRD_AXES][2];
    for (int axis = 0; axis < axes; axis++) {
        range[axis][0] = INFINITY;
        range[axis][1] = -INFINITY;
    }
    for (int64_t at = 0; at < positions->geometry.side[0]; at++) {
        double point[TRD_AXES];
        const bool exists = read_point(positions, at, point);
        for (int axis = 0; exists && axis < axes; axis++) {
            range[axis][0] = fmin(range[axis][0], point[axis]);
            range[axis][1] = fmax(range[axis][1], point[axis]);
        }
    }
    char span[2 * sizeof(trd_digits) * TRD_AXES] = "";
    for (int axis = 0, used = 0; axis < axes; axis++) {
        used +=
            trd_format(span + used, sizeof span - (size_t)used, "%s%s:%s", axis > 0 ? "," : "",
                       trd_format_real(range[axis][0]).text, trd_format_real(range[axis][1]).text);
    }
    return TRD_REFUSE(
        error, "--bins needs --domain, the box that the bins fill; the points span %s", span);
}

static toroid_status check_positions(const toroid_grid *positions, const toroid_options *options,
                                     toroid_error *error)
{
    const trd_geometry *geometry = &positions->geometry;
    const int64_t axes = trd_option_list(options, TRD_OPTION_BINS).count;
    if (axes == 0) {
        return TRD_REFUSE(error, "points need --bins, the shape of the grid to count them into");
    }
    if (positions->sparse) {
        return TRD_REFUSE(error, "--bins is for particle positions, not for a sparse matrix");
    }
    if (axes > TRD_AXES) {
        return TRD_REFUSE(error, "--bins: a grid has 1 to %d axes, not %" PRId64, TRD_AXES, axes);
    }
    if (geometry->axes > 2 || coordinates_of(positions) != axes) {
        return TRD_REFUSE(error,
                          "--bins has %" PRId64 " axes, so there must be a row of %" PRId64
                          " coordinates for each point, but the array is %s; in a text file with "
                          "more columns, a header can name x, y and z",
                          axes, axes, trd_sides_label(geometry->axes, geometry->side).text);
    }
    return trd_option_is_set(options, TRD_OPTION_DOMAIN) ? TOROID_OK
                                                         : ask_for_domain(positions, error);
}

toroid_status trd_count_points(const toroid_grid *positions, const toroid_options *options,
                               toroid_grid **grid, toroid_error *error)
{
    TRD_TRY(check_positions(positions, options, error));
    trd_domain domain;
    TRD_TRY(trd_domain_from_options(options, coordinates_of(positions), &domain, error));
    int64_t sides[TRD_AXES];
    for (int axis = 0; axis < domain.axes; axis++) {
        sides[axis] = domain.bins[axis];
    }
    TRD_TRY(trd_grid_new(domain.axes, sides, grid, error));
    /* No count overflows, since the points are no more than a side of `positions`. */
    uint32_t *counts = TRD_NEW(&(*grid)->pool, (*grid)->geometry.cells, uint32_t);
    TRD_TRY(trd_pool_check(&(*grid)->pool, "the bins", error));
    int64_t counted = 0;
    for (int64_t at = 0; at < positions->geometry.side[0]; at++) {
        double point[TRD_AXES];
        int64_t cell = 0;
        if (!read_point(positions, at, point)) {
            continue;
        }
        if (trd_domain_cell(&domain, point, &cell, error) != TOROID_OK) {
            trd_prefix_message(error, "point %" PRId64, at);
            return TOROID_BAD_INPUT;
        }
        counts[cell]++;
        counted++;
    }
    trd_grid_use_values(*grid, counts, TOROID_UINT32);
    trd_note_reading(*grid, options, TRD_OPTION_BINS);
    trd_note_reading(*grid, options, TRD_OPTION_DOMAIN);
    for (int axis = 0; axis < domain.axes; axis++) {
        (*grid)->source.ascends[axis] = true;
    }
    const char *origin = positions->source.description;
    trd_describe(*grid, "%" PRId64 " points counted into bins%s%s", counted,
                 origin != NULL ? ", from " : "", origin != NULL ? origin : "");
    return trd_pool_check(&(*grid)->pool, "the grid", error);
}

toroid_status toroid_grid_from_points(const double *points, int64_t count, int32_t axes,
                                      const toroid_options *options, toroid_grid **grid,
                                      toroid_error *error)
{
    if (grid != NULL) {
        *grid = NULL;
    }
    if (points == NULL || grid == NULL) {
        return TRD_REFUSE(error, "toroid_grid_from_points: `points` or `grid` is NULL");
    }
    if (count < 1 || count > TRD_MOST_SIDE || axes < 1 || axes > TRD_AXES) {
        return TRD_REFUSE(error,
                          "there must be 1 to %d points of 1 to %d coordinates, not %" PRId64
                          " of %" PRId32,
                          TRD_MOST_SIDE, TRD_AXES, count, axes);
    }
    toroid_grid *positions = NULL;
    TRD_TRY(toroid_grid_borrow(points, TOROID_DOUBLE, 2, (const int64_t[]){count, axes}, NULL,
                               &positions, error));
    const toroid_status status = trd_count_points(positions, options, grid, error);
    toroid_grid_free(positions);
    if (status != TOROID_OK) {
        toroid_grid_free(*grid);
        *grid = NULL;
    }
    return status;
}
