/* A grid holds values, from which the options "cells", "weight" and "holes" make cell weights.
 *
 * Cells are numbered in row-major order. No job changes a grid, so threads may share one. */
#ifndef TOROID_GRID_H
#define TOROID_GRID_H

#include "toroid/options.h"

/* One of the calls below makes a grid, and toroid_grid_free releases it. */
typedef struct toroid_grid toroid_grid;

/* This names the type of an array's elements, which are in the machine's byte order. */
typedef int32_t toroid_type;
enum {
    TOROID_INT8 = 1,
    TOROID_UINT8 = 2,
    TOROID_INT16 = 3,
    TOROID_UINT16 = 4,
    TOROID_INT32 = 5,
    TOROID_UINT32 = 6,
    TOROID_INT64 = 7,
    TOROID_UINT64 = 8,
    TOROID_FLOAT = 9,
    TOROID_DOUBLE = 10
};

/* Borrows an array of 1 to 6 axes, which must stay alive and unchanged while the grid is in use.
 * `strides` are in bytes and may be negative or zero; NULL means row-major without gaps. */
TOROID_API toroid_status toroid_grid_borrow(const void *values, toroid_type type, int32_t axes,
                                            const int64_t *sides, const int64_t *strides,
                                            toroid_grid **grid, toroid_error *error);

/* Makes a grid of a sparse matrix, in which each listed entry weighs 1. The entries are copied. */
TOROID_API toroid_status toroid_grid_from_entries(int64_t rows, int64_t columns, int64_t count,
                                                  const int64_t *row, const int64_t *column,
                                                  toroid_grid **grid, toroid_error *error);

/* Counts `count` points of `axes` coordinates each into the bins that the options "bins" and
 * "domain" state. A point outside the domain is an error, unless "periodic" wraps that axis. */
TOROID_API toroid_status toroid_grid_from_points(const double *points, int64_t count, int32_t axes,
                                                 const toroid_options *options, toroid_grid **grid,
                                                 toroid_error *error);

/* Works as toroid_grid_from_points does, with a weight for each point. NULL `weights` means 1 for
 * each. With the option "cutoff", both calls choose the bins where none are stated, and keep a copy
 * of the points. */
TOROID_API toroid_status toroid_grid_from_weighted_points(const double *points,
                                                          const double *weights, int64_t count,
                                                          int32_t axes,
                                                          const toroid_options *options,
                                                          toroid_grid **grid, toroid_error *error);

/* Borrows a graph in compressed rows, as METIS takes it, as a grid of one axis with a cell for each
 * vertex. The neighbours of vertex v are those from starts[v] up to starts[v + 1]. Each edge is
 * listed at both its ends, once, and none is a loop. Both arrays hold TOROID_INT32 or TOROID_INT64,
 * and count from `base`, which is 0 or 1. There is a vertex weight for each vertex and an edge
 * weight for each neighbour, both of `weight_type`; NULL means 1. All four arrays are borrowed, and
 * must stay alive and unchanged while the grid is in use. */
TOROID_API toroid_status toroid_grid_borrow_graph(int64_t vertices, const void *starts,
                                                  const void *neighbours, toroid_type index_type,
                                                  int32_t base, const void *vertex_weights,
                                                  const void *edge_weights, toroid_type weight_type,
                                                  toroid_grid **grid, toroid_error *error);

/* Makes a graph of `count` boxes of 1 to 3 axes, in which an edge weighs the face that two boxes
 * share. `corners` holds each box's lowest cell and then its highest, as in AMReX. A box weighs its
 * cost, or its cells if `costs` is NULL. It follows the options "periodic" and "domain", and copies
 * the arrays. */
TOROID_API toroid_status toroid_grid_from_boxes(int64_t count, int32_t axes, const int64_t *corners,
                                                const double *costs, const toroid_options *options,
                                                toroid_grid **grid, toroid_error *error);

/* Places a graph's vertices in pictures. `positions` has a row of 2 or 3 numbers for each, and is
 * copied. */
TOROID_API toroid_status toroid_grid_set_positions(toroid_grid *grid, const toroid_grid *positions,
                                                   toroid_error *error);

/* Reads a NetCDF, .npy, CSV or Matrix Market file, a graph, a list of boxes or the atoms of
 * LAMMPS, or makes a topology such as "torus:8x8". */
TOROID_API toroid_status toroid_grid_read(const char *source, const toroid_options *options,
                                          toroid_grid **grid, toroid_error *error);

/* Removes the cells at which `mask`, a grid of the same shape, is 0. The mask is copied. */
TOROID_API toroid_status toroid_grid_set_mask(toroid_grid *grid, const toroid_grid *mask,
                                              toroid_error *error);

/* Removes the cells at which `missing`, a byte for each in row-major order, is not 0. Like a file's
 * fill values, and unlike a mask, these holes belong to the values. */
TOROID_API toroid_status toroid_grid_set_missing(toroid_grid *grid, const uint8_t *missing,
                                                 toroid_error *error);

/* Weighs each edge along `axis` on its own, in place of the option "halo". `weights` has the
 * grid's shape and holds, at each cell, the weight of the edge to the next cell along the axis.
 * It is borrowed, and must outlive `grid`. */
TOROID_API toroid_status toroid_grid_set_edge_weights(toroid_grid *grid, int32_t axis,
                                                      const toroid_grid *weights,
                                                      toroid_error *error);

/* Adds a phase: further values of the grid's shape, which become weights as the grid's own do. A
 * cell exists where any phase has one, unless the grid's mask removes it. `weights` is borrowed,
 * and must outlive `grid`. There may be 16 phases, the grid's own included. */
TOROID_API toroid_status toroid_grid_add_phase(toroid_grid *grid, const toroid_grid *weights,
                                               toroid_error *error);

/* Adds a further map of the grid's shape, as the option "features" does, for "feature-weights" or a
 * fit to price. `map` is borrowed, and must outlive `grid`. There may be 16. */
TOROID_API toroid_status toroid_grid_add_feature(toroid_grid *grid, const toroid_grid *map,
                                                 toroid_error *error);

/* Says what a NetCDF file would say of an axis. The `name`, which is copied, labels pictures and
 * tells an export which axis is x, y or z. With `ascends`, a picture draws the axis from the bottom
 * up. */
TOROID_API toroid_status toroid_grid_set_axis(toroid_grid *grid, int32_t axis, const char *name,
                                              int32_t ascends, toroid_error *error);

/* Gives an axis that has been named the coordinate of each cell, and that coordinate's NetCDF
 * attributes, as in {"units", "degrees_east", NULL}. As in a file, they tell whether the axis
 * wraps, whether it is x, y or z, and whether a mask fits. Both are copied, and either may be NULL.
 */
TOROID_API toroid_status toroid_grid_set_coordinate(toroid_grid *grid, int32_t axis,
                                                    const double *values,
                                                    const char *const *attributes,
                                                    toroid_error *error);

/* Fills in the weight that `options` give each cell, row-major, with -1 for a hole. `count` is the
 * number of cells. With several phases it is their sum. A sparse matrix is refused. */
TOROID_API toroid_status toroid_grid_weights(const toroid_grid *grid, const toroid_options *options,
                                             double *weights, int64_t count, toroid_error *error);

/* Returns the number of axes. */
TOROID_API int32_t toroid_grid_axes(const toroid_grid *grid);

/* Returns the length of an axis, or 0 for one that the grid does not have. */
TOROID_API int64_t toroid_grid_side(const toroid_grid *grid, int32_t axis);

/* Returns nonzero where the file marks the axis's coordinate as wrapping round, as longitudes do.
 * Such an axis is periodic unless the option "periodic" says otherwise. */
TOROID_API int32_t toroid_grid_may_wrap(const toroid_grid *grid, int32_t axis);

/* Returns the name that a file or toroid_grid_set_axis gave an axis, or NULL if it has none. The
 * name lives as long as the grid. */
TOROID_API const char *toroid_grid_axis_name(const toroid_grid *grid, int32_t axis);

/* Returns the coordinate of each cell along an axis, as a file or toroid_grid_set_coordinate gave
 * them, or NULL if there are none. They live as long as the grid. */
TOROID_API const double *toroid_grid_coordinates(const toroid_grid *grid, int32_t axis);

/* Frees a grid, but not the arrays that it borrowed. */
TOROID_API void toroid_grid_free(toroid_grid *grid);

#endif
