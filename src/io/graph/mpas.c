/* The mesh of an MPAS file: each cell lists its neighbours in cellsOnCell, numbered from 1. */
#include <math.h>

#include "io/graph/graph_grid.h"
#include "io/source.h"
#include "model/adjacency.h"

enum { NEIGHBOURS, DEGREES, WEIGHTS, LONGITUDES, LATITUDES, XS, YS, VARIABLES };

typedef struct mesh {
    trd_input *input;
    const toroid_options *options;
    toroid_grid *read[VARIABLES]; /* NULL for one that the file lacks */
    int32_t cells;
} mesh;

static toroid_status read_variable(mesh *file, int slot, const char *name, toroid_error *error)
{
    const trd_netcdf_request request = {name, file->options, .companion = slot != WEIGHTS,
                                        .optional = slot != WEIGHTS};
    TRD_TRY(trd_netcdf_read(file->input, &request, &file->read[slot], error));
    const trd_geometry *shape = file->read[slot] != NULL ? &file->read[slot]->geometry : NULL;
    if (slot != NEIGHBOURS && shape != NULL && (shape->axes > 1 || shape->cells != file->cells)) {
        return TRD_REFUSE(error,
                          "it is an MPAS mesh of %" PRId32 " cells, but %.60s is %s; say --format "
                          "grid to read that as a grid",
                          file->cells, name, trd_sides_label(shape->axes, shape->side).text);
    }
    return TOROID_OK;
}

/* At a coast the neighbour is 0, or in some files the number of cells plus 1. */
static toroid_status link_cells(const mesh *file, toroid_grid *grid, toroid_error *error)
{
    const toroid_grid *table = file->read[NEIGHBOURS];
    const int32_t width = table->geometry.row_length;
    int32_t *first = TRD_NEW(&grid->pool, file->cells + 1, int32_t);
    int32_t *neighbours = TRD_NEW(&grid->pool, table->geometry.cells, int32_t);
    double *row = TRD_NEW(&grid->pool, width, double);
    TRD_TRY(trd_pool_check(&grid->pool, "the mesh", error));
    first[0] = 1;
    for (int32_t cell = 0, links = 0; cell < file->cells; first[++cell] = links + 1) {
        const double degree = trd_grid_value(file->read[DEGREES], cell);
        if (!(degree >= 0 && degree <= width)) {
            return TRD_REFUSE(error, "nEdgesOnCell is %s for cell %" PRId32 ", not 0 to %" PRId32,
                              trd_format_real(degree).text, cell + 1, width);
        }
        trd_grid_row(table, cell, row);
        for (int32_t at = 0; at < degree; at++) {
            if (!(row[at] >= 0 && row[at] <= file->cells + 1 && row[at] == floor(row[at]))) {
                return TRD_REFUSE(error,
                                  "cellsOnCell lists %s for cell %" PRId32 ", which is no cell",
                                  trd_format_real(row[at]).text, cell + 1);
            }
            neighbours[links] = (int32_t)row[at];
            links += row[at] > 0 && row[at] <= file->cells;
        }
    }
    *grid->adjacency = (trd_adjacency){.first = first, .neighbour = neighbours, .base = 1};
    const toroid_status status = trd_check_rows(grid, &(int32_t){0}, error);
    if (status != TOROID_OK) {
        trd_prefix_message(error, "cellsOnCell");
    }
    return status;
}

static bool varies(const toroid_grid *values)
{
    for (int64_t at = 1; values != NULL && at < values->geometry.cells; at++) {
        if (trd_grid_value(values, at) != trd_grid_value(values, 0)) {
            return true;
        }
    }
    return false;
}

/* A planar mesh has longitudes too, but all are 0. */
static toroid_status place_cells(mesh *file, toroid_grid *grid, toroid_error *error)
{
    TRD_TRY(read_variable(file, LONGITUDES, "lonCell", error));
    const int x = varies(file->read[LONGITUDES]) ? LONGITUDES : XS;
    TRD_TRY(x == XS ? read_variable(file, XS, "xCell", error) : TOROID_OK);
    TRD_TRY(read_variable(file, x + 1, x == XS ? "yCell" : "latCell", error));
    double *positions = file->read[x] && file->read[x + 1] ? trd_new_positions(grid) : NULL;
    for (int64_t at = 0; positions != NULL && at < 2 * (int64_t)file->cells; at++) {
        positions[at / 2 * 3 + at % 2] = trd_grid_value(file->read[x + at % 2], at / 2);
    }
    return trd_pool_check(&grid->pool, "the mesh", error);
}

static toroid_status weigh_cells(mesh *file, const char *name, toroid_grid *grid,
                                 toroid_error *error)
{
    TRD_TRY(read_variable(file, WEIGHTS, name, error));
    TRD_TRY(trd_pool_check(&file->read[WEIGHTS]->pool, "the mesh", error));
    trd_describe(grid, ", weighed by %s", file->read[WEIGHTS]->source.description);
    return trd_set_vertex_weights(grid, file->read[WEIGHTS], error);
}

static toroid_status read_mesh(mesh *file, const char *weights, toroid_grid **grid,
                               toroid_error *error)
{
    TRD_TRY(read_variable(file, NEIGHBOURS, "cellsOnCell", error));
    if (file->read[NEIGHBOURS] == NULL) {
        return TOROID_OK;
    }
    const trd_geometry *shape = &file->read[NEIGHBOURS]->geometry;
    file->cells = shape->side[0];
    TRD_TRY(read_variable(file, DEGREES, "nEdgesOnCell", error));
    if (shape->axes != 2 || shape->cells > INT32_MAX / 2 || file->read[DEGREES] == NULL) {
        return TRD_REFUSE(error, "an MPAS mesh needs cellsOnCell(nCells, maxEdges), of fewer than "
                                 "2^30 entries, and nEdgesOnCell(nCells)");
    }
    TRD_TRY(trd_graph_grid_new(file->cells, grid, error));
    trd_describe(*grid, "MPAS mesh");
    TRD_TRY(link_cells(file, *grid, error));
    TRD_TRY(place_cells(file, *grid, error));
    return weights != NULL ? weigh_cells(file, weights, *grid, error) : TOROID_OK;
}

toroid_status trd_mpas_read(trd_input *input, const trd_netcdf_request *request, toroid_grid **grid,
                            toroid_error *error)
{
    mesh file = {.input = input, .options = request->options};
    const toroid_status status = read_mesh(&file, request->variable, grid, error);
    for (int at = 0; at < VARIABLES; at++) {
        toroid_grid_free(file.read[at]);
    }
    return status;
}
