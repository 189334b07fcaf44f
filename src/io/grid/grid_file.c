#include "io/grid/grid_file.h"

#include "base/arithmetic.h"
#include "io/graph/graph_formats.h"
#include "io/grid/esri.h"
#include "io/grid/npy.h"
#include "io/grid/npz.h"
#include "io/grid/table_grid.h"
#include "io/text/matrix_market.h"

enum { TRUSTED_BYTES = 1 << 24 };

void trd_trust_like_a_grid(trd_input *input)
{
    input->trusted = TRD_MAX(input->trusted, TRUSTED_BYTES);
}

toroid_status trd_array_file_read(trd_input *input, const trd_netcdf_request *request,
                                  trd_tokenizer *tokenizer, toroid_grid **grid, toroid_error *error)
{
    if (input->start == input->end) {
        return TRD_REFUSE(error, "it is empty");
    }
    if (trd_is_netcdf(input)) {
        return trd_netcdf_read(input, request, grid, error);
    }
    if (trd_is_npy(input)) {
        return trd_npy_read(input, grid, error);
    }
    if (trd_is_npz(input)) {
        return trd_npz_read(input, request, grid, error);
    }
    *tokenizer = trd_tokenizer_of(input, request->options);
    bool found = false;
    TRD_TRY(trd_is_esri(&tokenizer->lines, &found, error));
    if (found) {
        return trd_esri_read(&tokenizer->lines, grid, error);
    }
    TRD_TRY(trd_is_matrix_market(tokenizer, &found, error));
    if (found) {
        TRD_TRY(trd_matrix_market_read(tokenizer, request->entry_values, grid, error));
        return request->entry_values ? TOROID_OK : trd_drop_repeated_entries(*grid, error);
    }
    return TOROID_OK;
}

/* A regular graph in METIS's format has the look of a table. */
static toroid_status refuse_graph(trd_tokenizer *tokenizer, toroid_error *error)
{
    toroid_graph *graph = NULL;
    trd_metis_likeness likeness = TRD_NOT_METIS;
    toroid_status status = trd_graph_new(&graph, error);
    status = status == TOROID_OK ? trd_metis_try(tokenizer, graph, &likeness, error) : status;
    const bool is_graph = likeness == TRD_METIS && graph->edge_count > 0;
    toroid_graph_free(graph);
    if (is_graph && (status == TOROID_OK || status == TOROID_BAD_INPUT)) {
        return TRD_REFUSE(error, "it is a graph in METIS's format, and no grid; say --header none "
                                 "if it is a table");
    }
    return likeness == TRD_RAGGED_METIS ? TOROID_OK : status;
}

toroid_status trd_grid_file_read(trd_input *input, const trd_netcdf_request *request,
                                 toroid_grid **grid, toroid_error *error)
{
    const toroid_options *options = request->options;
    trd_tokenizer tokenizer;
    trd_trust_like_a_grid(input);
    TRD_TRY(trd_array_file_read(input, request, &tokenizer, grid, error));
    if (*grid != NULL) {
        return TOROID_OK;
    }
    const int64_t axes = request->companion ? 0 : trd_option_list(options, TRD_OPTION_BINS).count;
    if (axes > 0) {
        return trd_table_positions_read(&tokenizer, options, (int)TRD_MIN(axes, TRD_AXES), grid,
                                        error);
    }
    TRD_TRY(trd_labels_option(options) == TRD_LABELS_AUTO ? refuse_graph(&tokenizer, error)
                                                          : TOROID_OK);
    return trd_table_grid_read(&tokenizer, options, grid, error);
}
