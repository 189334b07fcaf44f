#include "io/grid/grid_file.h"

#include "base/arithmetic.h"
#include "io/graph/graph_grid.h"
#include "io/grid/esri.h"
#include "io/grid/npy.h"
#include "io/grid/npz.h"
#include "io/grid/points.h"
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

toroid_status trd_grid_file_read(trd_input *input, const trd_netcdf_request *request,
                                 toroid_grid **grid, toroid_error *error)
{
    const toroid_options *options = request->options;
    trd_tokenizer tokenizer;
    trd_trust_like_a_grid(input);
    TRD_TRY(request->companion ? TOROID_OK : trd_graph_file_read(input, request, grid, error));
    TRD_TRY(*grid != NULL ? TOROID_OK
                          : trd_array_file_read(input, request, &tokenizer, grid, error));
    if (*grid != NULL) {
        return TOROID_OK;
    }
    if (!request->companion && trd_lists_points(options)) {
        return trd_table_positions_read(&tokenizer, options, grid, error);
    }
    const bool may_be_graph = !request->companion &&
                              trd_labels_option(options) == TRD_LABELS_AUTO &&
                              trd_option_equals(options, TRD_OPTION_FORMAT, "auto");
    return may_be_graph ? trd_graph_or_table_read(&tokenizer, options, grid, error)
                        : trd_table_grid_read(&tokenizer, options, grid, error);
}
