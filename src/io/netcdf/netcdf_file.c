#include "io/netcdf/netcdf_file.h"

#ifdef TRD_HAVE_NETCDF

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "io/netcdf/netcdf_classic.h"
#include "io/text/words.h"

enum { DEEPEST_GROUP = 64, MOST_VARIABLES = 1 << 20, HEADER_CHUNK = 8192 };

#define CALL(file, call) TRD_TRY(trd_netcdf_check(&(file)->nc, (file)->nc.call, error))

/* An enum is stored as its integer type. Any other type is its own. */
static nc_type stored_type(const trd_nc_file *file, int group, nc_type type)
{
    nc_type base = NC_NAT;
    const bool is_enum = type > NC_MAX_ATOMIC_TYPE &&
                         file->nc.nc_inq_enum(group, type, NULL, &base, NULL, NULL) == NC_NOERR;
    return is_enum ? base : type;
}

static toroid_status list_variable(trd_nc_file *file, int group, int id, const char *prefix,
                                   toroid_error *error)
{
    trd_nc_variable variable = {.group = group, .id = id};
    char name[NC_MAX_NAME + 1] = "";
    CALL(file, nc_inq_var(group, id, name, &variable.type, &variable.rank, NULL, NULL));
    variable.type = stored_type(file, group, variable.type);
    trd_text path = {.pool = file->pool};
    trd_text_printf(&path, "%s%s", prefix, name);
    int *ids = TRD_NEW(file->pool, variable.rank, int);
    variable.dimension = TRD_NEW(file->pool, variable.rank, trd_nc_dimension);
    file->variables = trd_pool_grow(file->pool, file->variables, &file->capacity, file->count + 1,
                                    sizeof variable);
    TRD_TRY(trd_pool_check(file->pool, "the list of variables", error));
    CALL(file, nc_inq_var(group, id, NULL, NULL, NULL, ids, NULL));
    for (int axis = 0; axis < variable.rank; axis++) {
        size_t length = 0;
        CALL(file, nc_inq_dim(group, ids[axis], variable.dimension[axis].name, &length));
        variable.dimension[axis].id = ids[axis];
        variable.dimension[axis].length = length < INT64_MAX ? (int64_t)length : INT64_MAX;
    }
    variable.path = path.bytes;
    variable.name = path.bytes + strlen(prefix);
    file->variables[file->count++] = variable;
    return TOROID_OK;
}

static toroid_status list_group(trd_nc_file *file, int group, const char *prefix, int depth,
                                toroid_error *error)
{
    int variables = 0;
    int children = 0;
    CALL(file, nc_inq_nvars(group, &variables));
    CALL(file, nc_inq_grps(group, &children, NULL));
    if (depth > DEEPEST_GROUP || file->count + variables > MOST_VARIABLES) {
        return TRD_REFUSE(error, "it passes the limit of %d variables, or of groups %d deep",
                          MOST_VARIABLES, DEEPEST_GROUP);
    }
    for (int id = 0; id < variables; id++) {
        TRD_TRY(list_variable(file, group, id, prefix, error));
    }
    int *child = TRD_NEW(file->pool, children, int);
    TRD_TRY(trd_pool_check(file->pool, "the list of groups", error));
    CALL(file, nc_inq_grps(group, NULL, child));
    for (int at = 0; at < children; at++) {
        char name[NC_MAX_NAME + 1] = "";
        CALL(file, nc_inq_grpname(child[at], name));
        trd_text path = {.pool = file->pool};
        trd_text_printf(&path, "%s%s/", prefix, name);
        TRD_TRY(trd_pool_check(file->pool, "the list of groups", error));
        TRD_TRY(list_group(file, child[at], path.bytes, depth + 1, error));
    }
    return TOROID_OK;
}

/* For a pipe or gzip, in which libnetcdf cannot seek. */
static toroid_status open_in_memory(trd_input *input, trd_nc_file *file, toroid_error *error)
{
    /* libnetcdf reads a classic header in chunks, and fails if one runs past the end. */
    const int64_t size = input->end + (trd_is_classic_netcdf(input) ? HEADER_CHUNK : 0);
    input->buffer = trd_pool_grow(&input->pool, input->buffer, &input->capacity, size + 1, 1);
    TRD_TRY(trd_pool_check(&input->pool, "its contents", error));
    memset(input->buffer + input->end, 0, (size_t)(size - input->end));
    CALL(file, nc_open_mem("input", NC_NOWRITE, (size_t)size, input->buffer, &file->root));
    return TOROID_OK;
}

toroid_status trd_nc_open(trd_input *input, trd_nc_file *file, toroid_error *error)
{
    *file = (trd_nc_file){.pool = &input->pool};
    /* A real path starts with a slash and has no two in a row, so it is never taken for a URL.
     * libnetcdf would take a backslash in it for a slash. */
    char path[PATH_MAX];
    const bool by_path =
        input->size >= 0 && realpath(input->name, path) != NULL && strchr(path, '\\') == NULL;
    while (!by_path && !input->ended) {
        TRD_TRY(trd_input_fill(input, 2 * input->end, error));
    }
    if (trd_is_classic_netcdf(input)) {
        TRD_TRY(trd_classic_netcdf_check(input, error));
    }
    TRD_TRY(trd_netcdf_lock(&file->nc, error));
    toroid_status status =
        by_path
            ? trd_netcdf_check(&file->nc, file->nc.nc_open(path, NC_NOWRITE, &file->root), error)
            : open_in_memory(input, file, error);
    if (status != TOROID_OK) {
        trd_netcdf_unlock();
        return status;
    }
    status = list_group(file, file->root, "", 0, error);
    if (status != TOROID_OK) {
        trd_nc_close(file);
    }
    return status;
}

void trd_nc_close(trd_nc_file *file)
{
    file->nc.nc_close(file->root);
    trd_netcdf_unlock();
}

toroid_type trd_nc_number_type(nc_type type)
{
    static const toroid_type types[NC_UINT64 + 1] = {
        [NC_BYTE] = TOROID_INT8,     [NC_UBYTE] = TOROID_UINT8,   [NC_SHORT] = TOROID_INT16,
        [NC_USHORT] = TOROID_UINT16, [NC_INT] = TOROID_INT32,     [NC_UINT] = TOROID_UINT32,
        [NC_INT64] = TOROID_INT64,   [NC_UINT64] = TOROID_UINT64, [NC_FLOAT] = TOROID_FLOAT,
        [NC_DOUBLE] = TOROID_DOUBLE};
    return type >= 0 && type <= NC_UINT64 ? types[type] : 0;
}

static nc_type inquire(const trd_nc_file *file, const trd_nc_variable *variable, const char *name,
                       size_t *length)
{
    nc_type type = NC_NAT;
    const int result = file->nc.nc_inq_att(variable->group, variable->id, name, &type, length);
    return result == NC_NOERR ? stored_type(file, variable->group, type) : NC_NAT;
}

nc_type trd_nc_attribute_type(const trd_nc_file *file, const trd_nc_variable *variable,
                              const char *name)
{
    size_t length = 0;
    return inquire(file, variable, name, &length);
}

const char *trd_nc_text(const trd_nc_file *file, const trd_nc_variable *variable, const char *name)
{
    size_t length = 0;
    const nc_type type = inquire(file, variable, name, &length);
    char *text = NULL;
    char *theirs = NULL;
    if (type == NC_CHAR) {
        text = TRD_NEW(file->pool, (int64_t)length + 1, char);
        if (text != NULL) {
            file->nc.nc_get_att_text(variable->group, variable->id, name, text);
        }
    } else if (type == NC_STRING && length == 1 &&
               file->nc.nc_get_att_string(variable->group, variable->id, name, &theirs) ==
                   NC_NOERR) {
        text = theirs != NULL ? trd_pool_text(file->pool, theirs) : NULL;
        file->nc.nc_free_string(1, &theirs);
    }
    return text != NULL ? text : "";
}

bool trd_nc_says(const trd_nc_file *file, const trd_nc_variable *variable, const char *name,
                 const char *words)
{
    trd_span text = trd_span_of(trd_nc_text(file, variable, name));
    while (text.length > 0 && text.start[text.length - 1] == ' ') { /* as Fortran pads it */
        text.length--;
    }
    return trd_word_index(text, words) >= 0;
}

trd_list trd_nc_numbers(const trd_nc_file *file, const trd_nc_variable *variable, const char *name)
{
    size_t length = 0;
    const nc_type type = inquire(file, variable, name, &length);
    double *values = type != NC_NAT ? TRD_NEW(file->pool, (int64_t)length + 1, double) : NULL;
    if (values == NULL) {
        return (trd_list){0};
    }
    if (trd_nc_number_type(type) == 0) {
        /* Some writers store a number as text. */
        const char *text = trd_nc_text(file, variable, name);
        return (trd_list){values, trd_parse_real(text, strlen(text), values)};
    }
    /* libnetcdf does not convert the values of an enum. */
    void *stored = TRD_NEW(file->pool, (int64_t)length + 1, int64_t);
    if (stored == NULL ||
        file->nc.nc_get_att(variable->group, variable->id, name, stored) != NC_NOERR) {
        return (trd_list){0};
    }
    const toroid_type number = trd_nc_number_type(type);
    trd_convert(stored, number, (int64_t)trd_type_size(number), (int64_t)length, values);
    return (trd_list){values, (int64_t)length};
}

#endif
