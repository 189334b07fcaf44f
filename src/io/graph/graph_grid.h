/* Files that hold a graph to be partitioned. The caller frees `*grid` even after a failure. */
#ifndef TRD_IO_GRAPH_GRAPH_GRID_H
#define TRD_IO_GRAPH_GRAPH_GRID_H

#include "io/netcdf/netcdf_grid.h"
#include "io/text/tokenizer.h"

/* Reads a graph in the format that the option "format" names, or a NetCDF file that holds an MPAS
 * mesh. For any other file it leaves `*grid` NULL, and uses up none of the input. */
toroid_status trd_graph_file_read(trd_input *input, const trd_netcdf_request *request,
                                  toroid_grid **grid, toroid_error *error);

/* Reads a text as a METIS graph or a BoxArray if it is one, and otherwise as a table. */
toroid_status trd_graph_or_table_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                      toroid_grid **grid, toroid_error *error);

/* These leave `*grid` NULL, and use up nothing, if the file is not of their kind. */
toroid_status trd_mpas_read(trd_input *input, const trd_netcdf_request *request, toroid_grid **grid,
                            toroid_error *error);
toroid_status trd_box_array_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                 toroid_grid **grid, toroid_error *error);

/* A row for each box: its lowest cell, its highest, and perhaps its cost. */
toroid_status trd_box_table_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                 toroid_grid **grid, toroid_error *error);

#endif
