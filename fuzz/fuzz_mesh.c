/* Graphs to partition: METIS files, edge lists, Matrix Market and lists of boxes. */
#include "support.h"

enum { MOST_VERTICES = 300 };

/* A graph that was read can be partitioned, and its plan verified. */
static void try_mesh(const char *source, const toroid_options *options)
{
    toroid_error error = {""};
    toroid_grid *grid = NULL;
    toroid_plan *plan = NULL;
    if (accepted(toroid_grid_read(source, options, &grid, &error), &error) &&
        toroid_grid_axes(grid) == 1 && toroid_grid_side(grid, 0) <= MOST_VERTICES &&
        accepted(toroid_partition(grid, 3, options, &plan, &error), &error)) {
        REQUIRE(toroid_partition_verify(plan, grid, NULL, NULL, &error) != TOROID_BAD_PLAN);
    }
    toroid_plan_free(plan);
    toroid_grid_free(grid);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const settings[] = {"effort=fast",
                                           "effort=fast format=metis holes=1 stencil=star:2",
                                           "effort=fast format=edges connected=1",
                                           "effort=fast format=mtx",
                                           "effort=fast format=boxes periodic=1,0",
                                           NULL};
    const char *path = save("input", data, size);
    if (!is_netcdf(path)) {
        try_each(try_mesh, path, settings);
    }
    return 0;
}
