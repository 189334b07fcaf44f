/* What the CF and COARDS conventions, and common habit, say about a NetCDF variable's axes. */
#include "io/netcdf_file.h"

#ifdef TRD_HAVE_NETCDF

#include <math.h>
#include <string.h>
#include <strings.h>

#include "io/source.h"
#include "io/words.h"

bool trd_nc_is_coordinate(const trd_nc_variable *variable)
{
    return variable->rank == 1 && strcmp(variable->name, variable->dimension[0].name) == 0;
}

static const trd_nc_variable *coordinate_of(const trd_nc_file *file,
                                            const trd_nc_dimension *dimension)
{
    for (int64_t at = 0; at < file->count; at++) {
        const trd_nc_variable *variable = &file->variables[at];
        if (trd_nc_is_coordinate(variable) && variable->dimension[0].id == dimension->id) {
            return variable;
        }
    }
    return NULL;
}

static bool is_one_of(const char *text, const char *words)
{
    return trd_word_index(trd_span_of(text), words) >= 0;
}

bool trd_nc_is_longitude(const trd_nc_file *file, const trd_nc_variable *variable)
{
    const char *units = trd_nc_text(file, variable, "units");
    const bool degrees = strncasecmp(units, "deg", 3) == 0;
    return trd_nc_says(file, variable, "units",
                       "degrees_east|degree_east|degrees_e|degree_e|degreese|degreee") ||
           trd_nc_says(file, variable, "standard_name", "longitude|grid_longitude") ||
           (degrees && trd_nc_says(file, variable, "axis", "x")) ||
           ((degrees || units[0] == '\0') && is_one_of(variable->name, "lon|longitude"));
}

bool trd_nc_is_latitude(const trd_nc_file *file, const trd_nc_variable *variable)
{
    return trd_nc_says(file, variable, "units",
                       "degrees_north|degree_north|degrees_n|degree_n|degreesn|degreen") ||
           trd_nc_says(file, variable, "standard_name", "latitude|grid_latitude");
}

const char *trd_nc_gathered_from(const trd_nc_file *file, const trd_nc_dimension *dimension)
{
    const trd_nc_variable *coordinate = coordinate_of(file, dimension);
    return coordinate != NULL ? trd_nc_text(file, coordinate, "compress") : "";
}

/* 0 if the attributes do not tell. FMS writes "cartesian_axis" for "axis". */
static char marked_direction(const trd_nc_file *file, const trd_nc_variable *coordinate)
{
    for (const char *letter = "xyz"; *letter != '\0'; letter++) {
        const char word[] = {*letter, '\0'};
        if (trd_nc_says(file, coordinate, "axis", word) ||
            trd_nc_says(file, coordinate, "cartesian_axis", word)) {
            return *letter;
        }
    }
    if (trd_nc_is_latitude(file, coordinate) ||
        trd_nc_says(file, coordinate, "standard_name", "projection_y_coordinate")) {
        return 'y';
    }
    if (trd_nc_is_longitude(file, coordinate) ||
        trd_nc_says(file, coordinate, "standard_name", "projection_x_coordinate")) {
        return 'x';
    }
    const bool vertical =
        trd_nc_says(file, coordinate, "positive", "up|down") ||
        trd_nc_says(file, coordinate, "units", "pa|hpa|bar|dbar|mbar|millibar|millibars") ||
        trd_nc_says(file, coordinate, "standard_name", "depth|height|altitude|air_pressure");
    return vertical ? 'z' : '\0';
}

static bool is_time(const trd_nc_file *file, const trd_nc_dimension *dimension)
{
    const trd_nc_variable *coordinate = coordinate_of(file, dimension);
    return is_one_of(dimension->name, "t|time|times|time_counter|ocean_time|valid_time") ||
           (coordinate != NULL &&
            (trd_nc_says(file, coordinate, "axis", "t") ||
             trd_nc_says(file, coordinate, "standard_name", "time") ||
             strstr(trd_nc_text(file, coordinate, "units"), " since ") != NULL));
}

int trd_nc_time_axis(const trd_nc_file *file, const trd_nc_variable *variable)
{
    for (int axis = 0; axis < variable->rank; axis++) {
        if (is_time(file, &variable->dimension[axis])) {
            return axis;
        }
    }
    return -1;
}

bool trd_nc_has_records(const trd_nc_file *file, const trd_nc_variable *variable)
{
    /* A dimension belongs to the variable's group or to one above it. */
    for (int group = variable->group; variable->rank > 0;) {
        int count = 0;
        file->nc.nc_inq_unlimdims(group, &count, NULL);
        int *ids = TRD_NEW(file->pool, count, int);
        if (ids == NULL || file->nc.nc_inq_unlimdims(group, &count, ids) != NC_NOERR) {
            break;
        }
        for (int at = 0; at < count; at++) {
            if (ids[at] == variable->dimension[0].id) {
                return true;
            }
        }
        if (file->nc.nc_inq_grp_parent(group, &group) != NC_NOERR) {
            break;
        }
    }
    return false;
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

static double number_or(const trd_nc_file *file, const trd_nc_variable *variable, const char *name,
                        double otherwise)
{
    const trd_list given = trd_nc_numbers(file, variable, name);
    return given.count == 1 ? given.values[0] : otherwise;
}

/* NULL if they are no numbers. */
static const double *read_coordinates(const trd_nc_file *file, const trd_nc_variable *coordinate,
                                      trd_pool *pool)
{
    const int64_t count = coordinate->dimension[0].length;
    double *values = TRD_NEW(pool, count, double);
    if (values == NULL ||
        file->nc.nc_get_var_double(coordinate->group, coordinate->id, values) != NC_NOERR) {
        return NULL;
    }
    const double scale = number_or(file, coordinate, "scale_factor", 1);
    const double offset = number_or(file, coordinate, "add_offset", 0);
    for (int64_t at = 0; at < count; at++) {
        values[at] = values[at] * scale + offset;
    }
    return values;
}

void trd_nc_describe_axis(const trd_nc_file *file, const trd_nc_dimension *dimension,
                          toroid_grid *grid, int axis)
{
    trd_source *source = &grid->source;
    source->axis_name[axis] =
        trd_pool_text(&grid->pool, trd_quote(trd_span_of(dimension->name)).text);
    source->ascends[axis] = true; /* without a coordinate, the index is one */
    source->direction[axis] = trd_direction_of_name(dimension->name);
    const trd_nc_variable *coordinate = coordinate_of(file, dimension);
    if (coordinate == NULL) {
        return;
    }
    const char marked = marked_direction(file, coordinate);
    if (marked != 0) {
        source->direction[axis] = marked;
    }
    const int64_t count = grid->geometry.side[axis];
    const double *values = count > 1 ? read_coordinates(file, coordinate, &grid->pool) : NULL;
    if (values == NULL) {
        return;
    }
    source->coordinates[axis] = values;
    source->longitudes[axis] = trd_nc_is_longitude(file, coordinate);
    /* Ferret's "modulo" holds the period, or is blank where that is the length of the axis. */
    const double period = source->longitudes[axis] ? 360 : number_or(file, coordinate, "modulo", 0);
    source->ascends[axis] = !(span_of(values, count, period) < 0);
    source->may_wrap[axis] = period > 0
                                 ? goes_round(values, count, period)
                                 : trd_nc_attribute_type(file, coordinate, "modulo") != NC_NAT;
}

#endif
