#include "io/grid_file.h"

#include "base/arithmetic.h"
#include "io/esri.h"
#include "io/matrix_market.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/table.h"

/* A mask or a grid of one weight packs as well as a bomb does. */
enum { TRUSTED_BYTES = 1 << 24 };

toroid_status trd_grid_file_read(trd_input *input, const trd_netcdf_request *request,
                                 toroid_grid **grid, toroid_error *error)
{
    input->trusted = TRD_MAX(input->trusted, TRUSTED_BYTES);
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
    trd_lines lines = trd_lines_of(input);
    bool raster = false;
    TRD_TRY(trd_is_esri(&lines, &raster, error));
    if (raster) {
        return trd_esri_read(&lines, grid, error);
    }
    trd_tokenizer tokenizer = trd_tokenizer_of(input, request->options);
    bool matrix = false;
    TRD_TRY(trd_is_matrix_market(&tokenizer, &matrix, error));
    if (matrix) {
        TRD_TRY(trd_matrix_market_read(&tokenizer, request->entry_values, grid, error));
        return request->entry_values ? TOROID_OK : trd_drop_repeated_entries(*grid, error);
    }
    const int64_t bins = request->companion ? 0 : trd_option_list(request->options, "bins").count;
    return trd_table_read(&tokenizer, request->options, (int)TRD_MIN(bins, TRD_AXES), grid, error);
}
