#include "io/netcdf/cf.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "io/text/words.h"

static const char *find(const trd_cf_variable *variable, const char *name)
{
    for (const char *const *pair = variable->attributes; pair != NULL && *pair != NULL; pair += 2) {
        if (strcmp(pair[0], name) == 0) {
            return pair[1];
        }
    }
    return NULL;
}

static const char *text_of(const trd_cf_variable *variable, const char *name)
{
    const char *text = find(variable, name);
    return text != NULL ? text : "";
}

static bool says(const trd_cf_variable *variable, const char *name, const char *words)
{
    trd_span text = trd_span_of(text_of(variable, name));
    while (text.length > 0 && text.start[text.length - 1] == ' ') { /* as Fortran pads it */
        text.length--;
    }
    return trd_word_index(text, words) >= 0;
}

bool trd_cf_is_longitude(const trd_cf_variable *variable)
{
    const char *units = text_of(variable, "units");
    const bool degrees = strncasecmp(units, "deg", 3) == 0;
    return says(variable, "units",
                "degrees_east|degree_east|degrees_e|degree_e|degreese|degreee") ||
           says(variable, "standard_name", "longitude|grid_longitude") ||
           (degrees && says(variable, "axis", "x")) ||
           ((degrees || units[0] == '\0') &&
            trd_word_index(trd_span_of(variable->name), "lon|longitude") >= 0);
}

bool trd_cf_is_latitude(const trd_cf_variable *variable)
{
    return says(variable, "units",
                "degrees_north|degree_north|degrees_n|degree_n|degreesn|degreen") ||
           says(variable, "standard_name", "latitude|grid_latitude");
}

/* 0 if the attributes do not tell. FMS writes "cartesian_axis" for "axis". */
static char marked_direction(const trd_cf_variable *variable)
{
    for (const char *letter = "xyz"; *letter != '\0'; letter++) {
        const char word[] = {*letter, '\0'};
        if (says(variable, "axis", word) || says(variable, "cartesian_axis", word)) {
            return *letter;
        }
    }
    if (trd_cf_is_latitude(variable) ||
        says(variable, "standard_name", "projection_y_coordinate")) {
        return 'y';
    }
    if (trd_cf_is_longitude(variable) ||
        says(variable, "standard_name", "projection_x_coordinate")) {
        return 'x';
    }
    const bool vertical = says(variable, "positive", "up|down") ||
                          says(variable, "units", "pa|hpa|bar|dbar|mbar|millibar|millibars") ||
                          says(variable, "standard_name", "depth|height|altitude|air_pressure");
    return vertical ? 'z' : '\0';
}

/* From the first value to the last. With a period, the values may jump by that on the way. */
static double span_of(const double *values, int64_t count, double period)
{
    double span = 0;
    for (int64_t at = 1; at < count; at++) {
        const double step = values[at] - values[at - 1];
        span += period > 0 ? remainder(step, period) : step;
    }
    return span;
}

/* Cells that go right round leave about one step between the last centre and the first. A region
 * leaves more, and a repeated column none. */
static bool goes_round(const double *values, int64_t count, double period)
{
    const double gap = period - fabs(span_of(values, count, period));
    const double first = fabs(span_of(values, 2, period));
    const double last = fabs(span_of(values + count - 2, 2, period));
    return gap > 0.5 * fmin(first, last) && gap < 1.5 * fmax(first, last);
}

void trd_cf_describe_axis(const trd_cf_variable *variable, const double *values, toroid_grid *grid,
                          int axis)
{
    trd_source *source = &grid->source;
    const char marked = marked_direction(variable);
    if (marked != 0) {
        source->direction[axis] = marked;
    }
    const int64_t count = grid->geometry.side[axis];
    if (values == NULL || count < 2) {
        return;
    }
    source->coordinates[axis] = values;
    source->longitudes[axis] = trd_cf_is_longitude(variable);
    /* Ferret's "modulo" holds the period, or is blank where that is the length of the axis. */
    const char *modulo = text_of(variable, "modulo");
    double period = 360;
    if (!source->longitudes[axis] && !trd_parse_real(modulo, strlen(modulo), &period)) {
        period = 0;
    }
    source->ascends[axis] = !(span_of(values, count, period) < 0);
    source->may_wrap[axis] =
        period > 0 ? goes_round(values, count, period) : find(variable, "modulo") != NULL;
}

toroid_status toroid_grid_set_coordinate(toroid_grid *grid, int32_t axis, const double *values,
                                         const char *const *attributes, toroid_error *error)
{
    const int64_t count = toroid_grid_side(grid, axis);
    if (count == 0 || grid->source.axis_name[axis] == NULL) {
        return TRD_REFUSE(error, "toroid_grid_set_coordinate: the grid has no named axis %" PRId32,
                          axis);
    }
    double *copy = values != NULL ? TRD_NEW(&grid->pool, count, double) : NULL;
    if (copy != NULL) {
        memcpy(copy, values, (size_t)count * sizeof *copy);
    }
    trd_cf_describe_axis(&(trd_cf_variable){grid->source.axis_name[axis], attributes}, copy, grid,
                         axis);
    return trd_pool_check(&grid->pool, "the coordinates", error);
}
