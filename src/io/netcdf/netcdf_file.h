/* An open NetCDF file: its variables, from all groups, and their attributes. */
#ifndef TRD_IO_NETCDF_FILE_H
#define TRD_IO_NETCDF_FILE_H

#include "io/netcdf/netcdf_grid.h"
#include "io/netcdf/netcdf_library.h"

#ifdef TRD_HAVE_NETCDF

typedef struct trd_nc_dimension {
    int id;
    int64_t length;
    char name[NC_MAX_NAME + 1];
} trd_nc_dimension;

typedef struct trd_nc_variable {
    int group;
    int id;
    const char *path; /* with its groups, as in "data/mask" */
    const char *name; /* the end of the path */
    nc_type type;     /* for an enum, that of its integers */
    int rank;
    trd_nc_dimension *dimension;
} trd_nc_variable;

typedef struct trd_nc_file {
    trd_netcdf nc;
    trd_pool *pool;
    int root;
    trd_nc_variable *variables;
    int64_t count;
    int64_t capacity;
} trd_nc_file;

/* Holds libnetcdf's lock until the file is closed. After a failure there is nothing to close. */
toroid_status trd_nc_open(trd_input *input, trd_nc_file *file, toroid_error *error);
void trd_nc_close(trd_nc_file *file);

/* 0 for text and for types that the file defines. */
toroid_type trd_nc_number_type(nc_type type);

/* NC_NAT if the variable has no such attribute. */
nc_type trd_nc_attribute_type(const trd_nc_file *file, const trd_nc_variable *variable,
                              const char *name);

/* Both are empty where the attribute is missing, and note a lack of memory in the file's pool. */
const char *trd_nc_text(const trd_nc_file *file, const trd_nc_variable *variable, const char *name);
trd_list trd_nc_numbers(const trd_nc_file *file, const trd_nc_variable *variable, const char *name);

/* Whether a text attribute is one of `words`, as for trd_word_index. */
bool trd_nc_says(const trd_nc_file *file, const trd_nc_variable *variable, const char *name,
                 const char *words);

/* In netcdf_axes.c: what the conventions (CF, COARDS) say about axes. */

bool trd_nc_is_coordinate(const trd_nc_variable *variable);
/* Whether it holds longitudes or latitudes. */
bool trd_nc_is_geographic(const trd_nc_file *file, const trd_nc_variable *variable);

/* Where the dimension lists some cells of several others, their names. Else it is empty. */
const char *trd_nc_gathered_from(const trd_nc_file *file, const trd_nc_dimension *dimension);

/* The variable's axis that is named or marked as time, or -1. */
int trd_nc_time_axis(const trd_nc_file *file, const trd_nc_variable *variable);

/* Whether the variable's first axis is unlimited, and so may well be time too. */
bool trd_nc_has_records(const trd_nc_file *file, const trd_nc_variable *variable);

/* Notes the axis's name, direction and coordinates, and whether it may wrap. */
void trd_nc_describe_axis(const trd_nc_file *file, const trd_nc_dimension *dimension,
                          toroid_grid *grid, int axis);

/* What NEMO's global attributes say, or else its variable jperio. */
trd_stated_ends trd_nc_stated_ends(const trd_nc_file *file);

/* In netcdf_choice.c. `*variable` is NULL where an optional one is missing. */
toroid_status trd_nc_choose(const trd_nc_file *file, const trd_netcdf_request *request,
                            const trd_nc_variable **variable, toroid_error *error);

#endif
#endif
