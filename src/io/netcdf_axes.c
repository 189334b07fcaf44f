/* What the CF and COARDS conventions, and common habit, say about a NetCDF variable's axes. */
#include "io/netcdf_file.h"

#ifdef TRD_HAVE_NETCDF

#include <math.h>
#include <string.h>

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
    return is_one_of(trd_nc_text(file, variable, "units"),
                     "degrees_east|degree_east|degrees_e|degree_e|degreese|degreee") ||
           is_one_of(trd_nc_text(file, variable, "standard_name"), "longitude") ||
           is_one_of(variable->name, "lon|longitude");
}

static bool is_time(const trd_nc_file *file, const trd_nc_dimension *dimension)
{
    const trd_nc_variable *coordinate = coordinate_of(file, dimension);
    return is_one_of(dimension->name, "t|time|times|time_counter|ocean_time|valid_time") ||
           (coordinate != NULL &&
            (is_one_of(trd_nc_text(file, coordinate, "axis"), "t") ||
             is_one_of(trd_nc_text(file, coordinate, "standard_name"), "time") ||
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

/* From the first value to the last. Longitudes may jump by 360 on the way. */
static double span_of(const double *values, int64_t count, bool longitudes)
{
    double span = 0;
    for (int64_t at = 1; at < count; at++) {
        const double step = values[at] - values[at - 1];
        span += longitudes ? remainder(step, 360) : step;
    }
    return span;
}

void trd_nc_describe_axis(const trd_nc_file *file, const trd_nc_dimension *dimension,
                          toroid_grid *grid, int axis)
{
    trd_source *source = &grid->source;
    source->axis_name[axis] =
        trd_pool_text(&grid->pool, trd_quote(trd_span_of(dimension->name)).text);
    source->ascends[axis] = true; /* without a coordinate, the index is one */
    const trd_nc_variable *coordinate = coordinate_of(file, dimension);
    double *values = coordinate != NULL ? TRD_NEW(file->pool, dimension->length, double) : NULL;
    if (values == NULL || dimension->length < 2 ||
        file->nc.nc_get_var_double(coordinate->group, coordinate->id, values) != NC_NOERR) {
        return;
    }
    const bool longitudes = trd_nc_is_longitude(file, coordinate);
    const double span = span_of(values, dimension->length, longitudes);
    const double step = fabs(span) / (double)(dimension->length - 1);
    source->ascends[axis] = !(span < 0);
    /* Cells that go right round leave one step between the last centre and the first. */
    source->may_wrap[axis] = trd_nc_attribute_type(file, coordinate, "modulo") != NC_NAT ||
                             (longitudes && fabs(span) + 1.5 * step > 360);
}

#endif
