/* Tells a file's format from its content, and hands it to its reader. */
#include <string.h>

#include "io/npy.h"
#include "io/source.h"
#include "model/topology.h"

static toroid_status read_topology(const char *text, toroid_grid **grid, toroid_error *error)
{
    static const uint8_t one = 1;
    trd_topology topology;
    TRD_TRY(trd_topology_parse(text, &topology, error));
    const toroid_status status = trd_grid_new(topology.axes, topology.side, grid, error);
    if (status != TOROID_OK) {
        trd_prefix_message(error, "topology \"%.80s\"", text);
        return status;
    }
    (*grid)->values = (trd_array){.data = (const char *)&one, .type = TOROID_UINT8};
    memcpy((*grid)->geometry.periodic, topology.periodic, sizeof(*grid)->geometry.periodic);
    trd_describe(*grid, "topology, every cell weighs 1");
    return TOROID_OK;
}

static toroid_status read_file(const char *path, toroid_grid **grid, toroid_error *error)
{
    trd_input input;
    toroid_status status = trd_input_open(path, &input, error);
    if (status == TOROID_OK) {
        status = trd_is_npy(&input) ? trd_npy_read(&input, grid, error)
                                    : TRD_REFUSE(error, "it is in no known format");
    }
    return trd_input_close(&input, status, error);
}

toroid_status toroid_grid_read(const char *source, const toroid_options *options,
                               toroid_grid **grid, toroid_error *error)
{
    (void)options;
    if (grid != NULL) {
        *grid = NULL;
    }
    if (source == NULL || grid == NULL) {
        return TRD_REFUSE(error, "toroid_grid_read: `source` or `grid` is NULL");
    }
    toroid_status status = trd_names_topology(source) ? read_topology(source, grid, error)
                                                      : read_file(source, grid, error);
    if (status == TOROID_OK) {
        (*grid)->source.path = trd_pool_text(&(*grid)->pool, source);
        status = trd_pool_check(&(*grid)->pool, "the grid", error);
    }
    if (status != TOROID_OK) {
        toroid_grid_free(*grid);
        *grid = NULL;
    }
    return status;
}
