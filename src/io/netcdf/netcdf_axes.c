/* What the CF and COARDS conventions, and common habit, say about a NetCDF variable's axes. */
#include "io/netcdf/netcdf_file.h"

#ifdef TRD_HAVE_NETCDF

#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "io/netcdf/cf.h"
#include "io/source.h"
#include "io/text/words.h"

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

/* Without memory, which the file's pool notes, it has no attributes. */
static trd_cf_variable cf_variable(const trd_nc_file *file, const trd_nc_variable *variable)
{
    static const char *const names[] = {"units",          "standard_name", "axis",
                                        "cartesian_axis", "positive",      "modulo"};
    const char **pairs = TRD_NEW(file->pool, 2 * TRD_COUNT(names) + 1, const char *);
    for (int at = 0, count = 0; pairs != NULL && at < TRD_COUNT(names); at++) {
        if (trd_nc_attribute_type(file, variable, names[at]) != NC_NAT) {
            const trd_list number = trd_nc_numbers(file, variable, names[at]);
            pairs[count++] = names[at];
            pairs[count++] = number.count == 1
                                 ? trd_pool_text(file->pool, trd_format_real(number.values[0]).text)
                                 : trd_nc_text(file, variable, names[at]);
        }
    }
    return (trd_cf_variable){variable->name, pairs};
}

bool trd_nc_is_geographic(const trd_nc_file *file, const trd_nc_variable *variable)
{
    const trd_cf_variable marks = cf_variable(file, variable);
    return trd_cf_is_longitude(&marks) || trd_cf_is_latitude(&marks);
}

const char *trd_nc_gathered_from(const trd_nc_file *file, const trd_nc_dimension *dimension)
{
    const trd_nc_variable *coordinate = coordinate_of(file, dimension);
    return coordinate != NULL ? trd_nc_text(file, coordinate, "compress") : "";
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
    if (coordinate != NULL) {
        const trd_cf_variable marks = cf_variable(file, coordinate);
        trd_cf_describe_axis(&marks, read_coordinates(file, coordinate, &grid->pool), grid, axis);
    }
}

/* -1 if the file has no such single number. */
static double read_jperio(const trd_nc_file *file)
{
    for (const trd_nc_variable *each = file->variables; each < file->variables + file->count;
         each++) {
        bool single = strcmp(each->path, "jperio") == 0;
        for (int axis = 0; axis < each->rank; axis++) {
            single &= each->dimension[axis].length == 1;
        }
        double value = 0;
        if (single && file->nc.nc_get_var_double(each->group, each->id, &value) == NC_NOERR) {
            return value;
        }
    }
    return -1;
}

trd_stated_ends trd_nc_stated_ends(const trd_nc_file *file)
{
    const trd_nc_variable global = {.group = file->root, .id = NC_GLOBAL};
    if (trd_nc_attribute_type(file, &global, "NFold") != NC_NAT) {
        const char *pivot = trd_nc_text(file, &global, "NFtype");
        const bool folds = number_or(file, &global, "NFold", 0) == 1;
        return (trd_stated_ends){.stated = !folds || *pivot == 'T' || *pivot == 'F',
                                 .periodic_y = number_or(file, &global, "Jperio", 0) == 1,
                                 .periodic_x = number_or(file, &global, "Iperio", 0) == 1,
                                 .fold = (char)(folds ? *pivot : 0)};
    }
    const double kind = read_jperio(file);
    const bool stated = kind >= 0 && kind <= 7;
    return (trd_stated_ends){.stated = stated,
                             .by_jperio = stated,
                             .periodic_y = kind == 2 || kind == 7,
                             .periodic_x = kind == 1 || kind == 4 || kind == 6 || kind == 7,
                             .fold = (char)(kind == 3 || kind == 4   ? 'T'
                                            : kind == 5 || kind == 6 ? 'F'
                                                                     : 0)};
}

#endif
