/* Boxes or owners, and neighbours, in a classic NetCDF file with 64-bit offsets, which every
 * version of the library reads. The neighbours are a contiguous ragged array, as in the CF
 * conventions. */
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "io/netcdf/netcdf_library.h"
#include "partition/output/land.h"
#include "partition/output/part_list.h"

#ifdef TRD_HAVE_NETCDF

/* The grid's own dimensions follow these, for "owner". */
enum { AXIS, PART, LINK, FIRST_OF_GRID };

enum {
    SIDES,
    PERIODIC,
    START,
    SIZE,
    CELLS,
    WEIGHT,
    LOAD,
    DEGREE,
    NEIGHBOURS,
    EDGES,
    TRAFFIC,
    VARIABLES
};

static const struct variable {
    const char *name;
    nc_type type;
    int rank;
    int dimensions[2];
    const char *meaning;
} variables[VARIABLES] = {
    {"sides", NC_INT, 1, {AXIS}, "cells along each axis, the slowest first"},
    {"periodic", NC_INT, 1, {AXIS}, "1 where the axis wraps round"},
    {"start", NC_INT, 2, {PART, AXIS}, "first cell of the box, from 0"},
    {"size", NC_INT, 2, {PART, AXIS}, "width of the box; one that wraps runs past the side"},
    {"cells", NC_DOUBLE, 1, {PART}, "cells of the part, holes not counted"},
    {"weight", NC_DOUBLE, 1, {PART}, "weight of the cells"},
    {"load", NC_DOUBLE, 1, {PART}, "load of the part"},
    {"neighbour_count", NC_INT, 1, {PART}, "number of neighbouring parts"},
    {"neighbours", NC_INT, 1, {LINK}, "neighbours of each part in turn, from 0"},
    {"edges",
     NC_DOUBLE,
     1,
     {LINK},
     "edges cut between the part and the neighbour, or ghosts from it"},
    {"traffic", NC_DOUBLE, 1, {LINK}, "weight of those edges"},
};

/* Whole numbers too are held as doubles, which libnetcdf converts. */
typedef struct contents {
    int64_t length[FIRST_OF_GRID];
    double *values[VARIABLES]; /* NULL for a variable that is left out */
} contents;

static void fill_parts(const trd_export *job, const trd_listed_part *parts, double **values)
{
    const int axes = job->geometry.axes;
    int64_t link = 0;
    for (int64_t part = 0; part < job->layout->parts; part++) {
        for (int axis = 0; axis < axes && values[START] != NULL; axis++) {
            const trd_box *box = &job->layout->boxes[part];
            values[START][part * axes + axis] = box->low[axis];
            values[SIZE][part * axes + axis] = box->high[axis] - box->low[axis];
        }
        const trd_listed_part *listed = &parts[part];
        values[CELLS][part] = listed->cells;
        values[WEIGHT][part] = listed->weight;
        values[LOAD][part] = listed->load;
        values[DEGREE][part] = listed->degree;
        for (int32_t at = 0; at < listed->degree; at++, link++) {
            values[NEIGHBOURS][link] = trd_packed_number(listed->neighbours, at);
            values[EDGES][link] = trd_packed_number(listed->edges, at);
            values[TRAFFIC][link] = trd_packed_number(listed->traffic, at);
        }
    }
}

static toroid_status gather(const trd_export *job, const trd_listed_part *parts, contents *data,
                            toroid_error *error)
{
    *data = (contents){.length = {job->geometry.axes, job->layout->parts}};
    for (int32_t part = 0; part < job->layout->parts; part++) {
        data->length[LINK] += parts[part].degree;
    }
    for (int at = 0; at < VARIABLES; at++) {
        const struct variable *variable = &variables[at];
        const int64_t count = data->length[variable->dimensions[0]] *
                              (variable->rank > 1 ? data->length[variable->dimensions[1]] : 1);
        if (job->layout->kind != TRD_BY_OWNERS || (at != START && at != SIZE)) {
            data->values[at] = TRD_NEW(job->pool, count, double);
        }
    }
    TRD_TRY(trd_pool_check(job->pool, "the NetCDF variables", error));
    for (int axis = 0; axis < job->geometry.axes; axis++) {
        data->values[SIDES][axis] = job->geometry.side[axis];
        data->values[PERIODIC][axis] = job->geometry.periodic[axis];
    }
    fill_parts(job, parts, data->values);
    return TOROID_OK;
}

/* A file in the making. It keeps the first failure, so that a run of calls is checked once. */
typedef struct writer {
    trd_netcdf nc;
    int file;
    int failure;
} writer;

static void note(writer *out, int result)
{
    out->failure = out->failure != NC_NOERR ? out->failure : result;
}

static void put_words(writer *out, int variable, const char *name, const char *words)
{
    note(out, out->nc.nc_put_att_text(out->file, variable, name, strlen(words), words));
}

/* A classic file numbers its dimensions from 0, in the order in which they are defined. A length of
 * 0, where no part has a neighbour, makes the one unlimited dimension. */
static void define_dimension(writer *out, const char *name, int64_t length)
{
    int id = 0;
    note(out, out->nc.nc_def_dim(out->file, name, (size_t)length, &id));
}

static int define_owner(writer *out, const trd_geometry *geometry)
{
    int dimensions[TRD_AXES];
    for (int axis = 0; axis < geometry->axes; axis++) {
        char name[24];
        trd_format(name, sizeof name, "axis_%d", axis);
        define_dimension(out, name, geometry->side[axis]);
        dimensions[axis] = FIRST_OF_GRID + axis;
    }
    int id = 0;
    note(out, out->nc.nc_def_var(out->file, "owner", NC_INT, geometry->axes, dimensions, &id));
    put_words(out, id, "long_name", "part of each cell, from 0");
    note(out, out->nc.nc_put_att_int(out->file, id, "_FillValue", NC_INT, 1, &(int){TRD_NO_PART}));
    return id;
}

static void define_globals(writer *out, const trd_field *root)
{
    put_words(out, NC_GLOBAL, "title", "toroid partition");
    put_words(out, NC_GLOBAL, "method", trd_text_at(root, "method"));
    const char *claims[] = {"cost", "lower_bound"};
    for (int at = 0; at < 2; at++) {
        const double value = trd_number_at(root, claims[at]);
        note(out,
             out->nc.nc_put_att_double(out->file, NC_GLOBAL, claims[at], NC_DOUBLE, 1, &value));
    }
}

static void write_contents(writer *out, const trd_export *job, const contents *data)
{
    define_dimension(out, "axis", data->length[AXIS]);
    define_dimension(out, "part", data->length[PART]);
    define_dimension(out, "link", data->length[LINK]);
    define_globals(out, &job->plan->root);
    int id[VARIABLES] = {0};
    for (int at = 0; at < VARIABLES; at++) {
        const struct variable *variable = &variables[at];
        if (data->values[at] != NULL) {
            note(out, out->nc.nc_def_var(out->file, variable->name, variable->type, variable->rank,
                                         variable->dimensions, &id[at]));
            put_words(out, id[at], "long_name", variable->meaning);
        }
    }
    put_words(out, id[DEGREE], "sample_dimension", "link");
    /* Last, since only the last variable may exceed 4 GB. */
    const int owner = job->layout->kind == TRD_BY_OWNERS ? define_owner(out, &job->geometry) : -1;
    note(out, out->nc.nc_enddef(out->file));

    for (int at = 0; at < VARIABLES && out->failure == NC_NOERR; at++) {
        if (data->values[at] != NULL) {
            note(out, out->nc.nc_put_var_double(out->file, id[at], data->values[at]));
        }
    }
    if (owner >= 0 && out->failure == NC_NOERR) {
        note(out, out->nc.nc_put_var_int(out->file, owner, job->layout->owner));
    }
}

static toroid_status write_in_memory(trd_export *job, const trd_listed_part *parts,
                                     toroid_error *error)
{
    contents data;
    TRD_TRY(gather(job, parts, &data, error));
    writer out = {.failure = NC_NOERR};
    TRD_TRY(trd_netcdf_lock(&out.nc, error));
    NC_memio image = {0};
    note(&out, out.nc.nc_create_mem("plan", NC_64BIT_OFFSET, 0, &out.file));
    if (out.failure == NC_NOERR) {
        write_contents(&out, job, &data);
        note(&out, out.failure == NC_NOERR ? out.nc.nc_close_memio(out.file, &image)
                                           : out.nc.nc_abort(out.file));
    }
    const toroid_status status = trd_netcdf_check(&out.nc, out.failure, error);
    trd_netcdf_unlock();
    if (status == TOROID_OK) {
        trd_text_append(&job->output, image.memory, (int64_t)image.size);
    }
    free(image.memory); /* libnetcdf's own allocation */
    return status;
}

#endif

toroid_status trd_export_netcdf(trd_export *job, toroid_error *error)
{
    const trd_listed_part *parts = NULL;
    TRD_TRY(trd_read_part_list(job, &parts, error));
    TRD_TRY(trd_check_land_if_possible(job, error));
#ifdef TRD_HAVE_NETCDF
    return write_in_memory(job, parts, error);
#else
    return trd_netcdf_refuse_missing(error);
#endif
}
