#include "io/grid/points.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "io/source.h"
#include "io/text/words.h"
#include "model/domain.h"
#include "model/reading.h"

/* Of all the particles together, since each is counted in turn. */
#define MOST_IMAGES 4e9

typedef struct point {
    double at[TRD_AXES + 1];
    double weight;
} point;

int trd_weight_column_number(const toroid_options *options)
{
    const char *name = trd_option_text(options, TRD_OPTION_WEIGHT_COLUMN);
    return name != NULL ? trd_number_after(trd_span_of(name), "") : -1;
}

static int columns_of(const toroid_grid *rows)
{
    return rows->geometry.axes == 1 ? 1 : rows->geometry.row_length;
}

static int coordinates_of(const trd_points *points)
{
    return columns_of(points->rows) - (points->weight_column >= 0);
}

static bool is_weighted(const trd_points *points)
{
    return points->weight_column >= 0 || points->weights != NULL;
}

/* False where the file marks a coordinate as missing: the slot holds no particle. */
static bool read_point(const trd_points *points, int64_t at, point *found)
{
    const toroid_grid *rows = points->rows;
    const int columns = columns_of(rows);
    double row[TRD_AXES + 1];
    trd_grid_span(rows, at * columns, columns, row);
    found->weight = points->weights != NULL ? points->weights[at] : 1;
    for (int column = 0, axis = 0; column < columns; column++) {
        const bool absent = rows->absent != NULL && rows->absent[at * columns + column];
        if (column == points->weight_column) {
            found->weight = absent ? (double)NAN : row[column];
        } else if (absent) {
            return false;
        } else {
            found->at[axis++] = row[column];
        }
    }
    return true;
}

/* The domain is never guessed, since the user's code must bin its particles in the same way. */
static toroid_status ask_for_domain(const trd_points *points, const toroid_options *options,
                                    toroid_error *error)
{
    const int axes = coordinates_of(points);
    double range[TRD_AXES][2];
    for (int axis = 0; axis < axes; axis++) {
        range[axis][0] = INFINITY;
        range[axis][1] = -INFINITY;
    }
    for (int64_t at = 0; at < points->rows->geometry.side[0]; at++) {
        point each = {0};
        const bool exists = read_point(points, at, &each);
        for (int axis = 0; exists && axis < axes; axis++) {
            range[axis][0] = fmin(range[axis][0], each.at[axis]);
            range[axis][1] = fmax(range[axis][1], each.at[axis]);
        }
    }
    char span[2 * sizeof(trd_digits) * TRD_AXES] = "";
    for (int axis = 0, used = 0; axis < axes; axis++) {
        used +=
            trd_format(span + used, sizeof span - (size_t)used, "%s%s:%s", axis > 0 ? "," : "",
                       trd_format_real(range[axis][0]).text, trd_format_real(range[axis][1]).text);
    }
    return TRD_REFUSE(error, "--%s needs --domain, the box that the bins fill; the points span %s",
                      trd_option_is_set(options, TRD_OPTION_BINS) ? "bins" : "cutoff", span);
}

static toroid_status check_weight_column(const trd_points *points, const toroid_options *options,
                                         toroid_error *error)
{
    const char *name = trd_option_text(options, TRD_OPTION_WEIGHT_COLUMN);
    const int columns = columns_of(points->rows);
    if (name != NULL && points->weights != NULL) {
        return TRD_REFUSE(error, "--weight-column cannot go with an array of weights");
    }
    if (name != NULL && (points->weight_column < 0 || points->weight_column >= columns)) {
        return TRD_REFUSE(error,
                          "--weight-column %s: the columns of this array have no names, and are "
                          "numbered from 0 to %d",
                          trd_quote(trd_span_of(name)).text, columns - 1);
    }
    return TOROID_OK;
}

static toroid_status check_points(const trd_points *points, const toroid_options *options,
                                  toroid_error *error)
{
    const trd_geometry *geometry = &points->rows->geometry;
    const int64_t axes = trd_option_list(options, TRD_OPTION_BINS).count;
    if (!trd_lists_points(options)) {
        return TRD_REFUSE(error, "points need --bins, the shape of the grid to count them into, or "
                                 "--cutoff, which chooses it");
    }
    if (points->rows->sparse) {
        return TRD_REFUSE(error, "--%s is for particle positions, not for a sparse matrix",
                          axes > 0 ? "bins" : "cutoff");
    }
    if (axes > TRD_AXES) {
        return TRD_REFUSE(error, "--bins: a grid has 1 to %d axes, not %" PRId64, TRD_AXES, axes);
    }
    TRD_TRY(check_weight_column(points, options, error));
    const int found = geometry->axes > 2 ? 0 : coordinates_of(points);
    if (axes == 0 && (found < 1 || found > TRD_AXES)) {
        return TRD_REFUSE(error,
                          "--cutoff needs a row of 1 to %d coordinates for each particle, but the "
                          "array is %s",
                          TRD_AXES, trd_sides_label(geometry->axes, geometry->side).text);
    }
    if (axes > 0 && found != axes) {
        return TRD_REFUSE(error,
                          "--bins has %" PRId64 " axes, so there must be a row of %" PRId64
                          " coordinates for each point, but the array is %s; in a text file with "
                          "more columns, a header can name x, y and z",
                          axes, axes, trd_sides_label(geometry->axes, geometry->side).text);
    }
    return points->box != NULL || trd_option_is_set(options, TRD_OPTION_DOMAIN)
               ? TOROID_OK
               : ask_for_domain(points, options, error);
}

/* `reach` is the cutoff as a share of each axis. */
static toroid_status check_reach(const trd_domain *domain, const double *reach, int64_t count,
                                 toroid_error *error)
{
    double images = (double)count;
    for (int axis = 0; axis < domain->axes; axis++) {
        images *= domain->periodic[axis] ? 2 * reach[axis] + 1 : 1;
    }
    return images <= MOST_IMAGES
               ? TOROID_OK
               : TRD_REFUSE(error,
                            "--cutoff reaches %.2g periodic images of the particles, and the limit "
                            "is %.0g; is it in the units of the positions?",
                            images, MOST_IMAGES);
}

static void choose_bins(const trd_points *points, const double *reach, trd_domain *domain)
{
    enum { SLICES = 32 };
    const int64_t count = points->rows->geometry.side[0];
    int64_t held[TRD_AXES][SLICES] = {{0}};
    double crowding[TRD_AXES];
    for (int axis = 0; axis < TRD_AXES; axis++) {
        domain->bins[axis] = SLICES;
        crowding[axis] = 1;
    }
    for (int64_t at = 0; at < count; at++) {
        point each = {0};
        const bool exists = read_point(points, at, &each);
        for (int axis = 0; axis < domain->axes && exists; axis++) {
            const int32_t slice = trd_domain_bin(domain, axis, each.at[axis]);
            const int64_t most = slice >= 0 ? ++held[axis][slice] : 0;
            crowding[axis] = fmax(crowding[axis], (double)(most * SLICES) / (double)count);
        }
    }
    trd_choose_bins(domain->axes, reach, crowding, count, domain->bins);
}

/* Gives the cutoff in bins too. */
static toroid_status lay_out_bins(const trd_points *points, const toroid_options *options,
                                  trd_domain *domain, double *reach, toroid_error *error)
{
    const trd_stated_box *box = points->box;
    const int64_t count = points->rows->geometry.side[0];
    const trd_list ranges = box != NULL ? (trd_list){(const double[]){0, 1}, 2}
                                        : trd_option_list(options, TRD_OPTION_DOMAIN);
    TRD_TRY(trd_domain_of_points(options, ranges, coordinates_of(points), domain, error));
    for (int axis = 0; axis < domain->axes; axis++) {
        const double height =
            box != NULL ? box->height[axis] : domain->high[axis] - domain->low[axis];
        domain->periodic[axis] = box != NULL ? box->periodic[axis] : domain->periodic[axis];
        reach[axis] = trd_option_real(options, TRD_OPTION_CUTOFF) / height;
        reach[axis] = domain->periodic[axis] ? reach[axis] : fmin(reach[axis], 1);
    }
    TRD_TRY(check_reach(domain, reach, count, error));
    if (!trd_option_is_set(options, TRD_OPTION_BINS)) {
        choose_bins(points, reach, domain);
    }
    for (int axis = 0; axis < domain->axes; axis++) {
        /* A cutoff of a whole number of bins stays one, however the division rounds. */
        const double bins = reach[axis] * domain->bins[axis];
        reach[axis] = fabs(bins - round(bins)) < 1e-12 * bins ? round(bins) : bins;
    }
    return TOROID_OK;
}

static trd_particles *new_particles(const trd_points *points, const double *reach, trd_pool *pool)
{
    const int64_t count = points->rows->geometry.side[0];
    trd_particles *particles = TRD_NEW(pool, 1, trd_particles);
    if (particles != NULL) {
        particles->places = TRD_NEW(pool, count * coordinates_of(points), double);
        particles->weights = is_weighted(points) ? TRD_NEW(pool, count, double) : NULL;
        memcpy(particles->reach, reach, sizeof particles->reach);
    }
    return particles;
}

static void keep_particle(trd_particles *particles, const trd_domain *domain, const point *each)
{
    for (int axis = 0; axis < domain->axes; axis++) {
        particles->places[particles->count * domain->axes + axis] =
            trd_domain_place(domain, axis, each->at[axis]);
    }
    if (particles->weights != NULL) {
        particles->weights[particles->count] = each->weight;
    }
    particles->count++;
}

static toroid_status find_bin(const trd_domain *domain, const point *each, int64_t *cell,
                              toroid_error *error)
{
    if (!(each->weight >= 0 && isfinite(each->weight))) {
        return TRD_REFUSE(error, "its weight is %s, but must be finite and not negative",
                          trd_format_real(each->weight).text);
    }
    return trd_domain_cell(domain, each->at, cell, error);
}

static toroid_status fill_bins(const trd_points *points, const trd_domain *domain,
                               toroid_grid *grid, toroid_error *error)
{
    /* No count overflows, since the points are no more than a side of a grid. */
    const bool weighted = is_weighted(points);
    void *sums = trd_pool_alloc(&grid->pool, grid->geometry.cells,
                                weighted ? sizeof(double) : sizeof(uint32_t));
    TRD_TRY(trd_pool_check(&grid->pool, "the bins", error));
    int64_t counted = 0;
    for (int64_t at = 0; at < points->rows->geometry.side[0]; at++) {
        point each = {0};
        int64_t cell = 0;
        if (!read_point(points, at, &each)) {
            continue;
        }
        if (find_bin(domain, &each, &cell, error) != TOROID_OK) {
            trd_prefix_message(error, "point %" PRId64, at);
            return TOROID_BAD_INPUT;
        }
        if (weighted) {
            ((double *)sums)[cell] += each.weight;
        } else {
            ((uint32_t *)sums)[cell]++;
        }
        if (grid->particles != NULL) {
            keep_particle(grid->particles, domain, &each);
        }
        counted++;
    }
    trd_grid_use_values(grid, sums, weighted ? TOROID_DOUBLE : TOROID_UINT32);
    const char *origin = points->rows->source.description;
    trd_describe(grid, "%" PRId64 " %spoints counted into bins%s%s", counted,
                 weighted ? "weighted " : "", origin != NULL ? ", from " : "",
                 origin != NULL ? origin : "");
    return TOROID_OK;
}

static void note_box(const trd_stated_box *box, toroid_grid *grid)
{
    static const char *const names[] = {"x", "y", "z"};
    grid->source.has_domain = true;
    memcpy(grid->source.domain, box->ends, sizeof box->ends);
    for (int axis = 0; axis < TRD_COUNT(names); axis++) {
        grid->source.may_wrap[axis] = box->periodic[axis];
        grid->source.axis_name[axis] = names[axis];
    }
}

toroid_status trd_count_points(const trd_points *points, const toroid_options *options,
                               toroid_grid **grid, toroid_error *error)
{
    static const trd_option_id applied[] = {TRD_OPTION_BINS, TRD_OPTION_DOMAIN, TRD_OPTION_CUTOFF,
                                            TRD_OPTION_WEIGHT_COLUMN};
    trd_domain domain;
    double reach[TRD_AXES] = {0};
    TRD_TRY(check_points(points, options, error));
    TRD_TRY(lay_out_bins(points, options, &domain, reach, error));
    int64_t sides[TRD_AXES];
    for (int axis = 0; axis < domain.axes; axis++) {
        sides[axis] = domain.bins[axis];
    }
    TRD_TRY(trd_grid_new(domain.axes, sides, grid, error));
    if (trd_option_is_set(options, TRD_OPTION_CUTOFF)) {
        (*grid)->particles = new_particles(points, reach, &(*grid)->pool);
    }
    TRD_TRY(fill_bins(points, &domain, *grid, error));
    for (int at = 0; at < TRD_COUNT(applied); at++) {
        trd_note_reading(*grid, options, applied[at]);
    }
    for (int axis = 0; axis < domain.axes; axis++) {
        (*grid)->source.ascends[axis] = true;
    }
    if (points->box != NULL) {
        note_box(points->box, *grid);
    }
    return trd_pool_check(&(*grid)->pool, "the grid", error);
}

toroid_status toroid_grid_from_weighted_points(const double *points, const double *weights,
                                               int64_t count, int32_t axes,
                                               const toroid_options *options, toroid_grid **grid,
                                               toroid_error *error)
{
    if (grid != NULL) {
        *grid = NULL;
    }
    if (points == NULL || grid == NULL) {
        return TRD_REFUSE(error, "toroid_grid_from_points: `points` or `grid` is NULL");
    }
    const int weight_column = trd_weight_column_number(options);
    if (count < 1 || count > TRD_MOST_SIDE || axes < 1 || axes > TRD_AXES + (weight_column >= 0)) {
        return TRD_REFUSE(error,
                          "there must be 1 to %d points of 1 to %d coordinates, not %" PRId64
                          " of %" PRId32,
                          TRD_MOST_SIDE, TRD_AXES, count, axes);
    }
    toroid_grid *rows = NULL;
    TRD_TRY(toroid_grid_borrow(points, TOROID_DOUBLE, 2, (const int64_t[]){count, axes}, NULL,
                               &rows, error));
    const toroid_status status =
        trd_count_points(&(trd_points){rows, weight_column, weights, NULL}, options, grid, error);
    toroid_grid_free(rows);
    if (status != TOROID_OK) {
        toroid_grid_free(*grid);
        *grid = NULL;
    }
    return status;
}

toroid_status toroid_grid_from_points(const double *points, int64_t count, int32_t axes,
                                      const toroid_options *options, toroid_grid **grid,
                                      toroid_error *error)
{
    return toroid_grid_from_weighted_points(points, NULL, count, axes, options, grid, error);
}
