#include "io/grid_file.h"

#include <string.h>

#include "base/arithmetic.h"
#include "io/matrix_market.h"
#include "io/npy.h"
#include "io/table.h"

/* A mask or a grid of one weight packs as well as a bomb does. */
enum { TRUSTED_BYTES = 1 << 24 };

/* Formats that people hand over by mistake, with what to do about it. */
static const struct {
    const char *magic;
    const char *advice;
} strangers[] = {
    {"PK\3\4", "a zip archive, such as .npz or .xlsx; save the array as .npy or CSV"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV"},
    {"BZh9", "compressed with bzip2; unpack it, or pipe it in as \"-\""},
    {"\xfd\x37zXZ", "compressed with xz; unpack it, or pipe it in as \"-\""},
    {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or pipe it in as \"-\""},
    {"\x89PNG", "a picture; save its values as .npy"},
    {"GRIB", "GRIB; convert it to NetCDF"},
    {"MATLAB ", "a MATLAB file; save the array as CSV or NetCDF"},
    {"version https://git-lfs", "a Git LFS pointer; run \"git lfs pull\" to get the data"},
};

static toroid_status check_text(const trd_tokenizer *tokenizer, toroid_error *error)
{
    const trd_input *input = tokenizer->lines.input;
    const char *first = input->buffer + input->start;
    const int64_t length = input->end - input->start;
    if (length == 0) {
        return TRD_REFUSE(error, "it is empty");
    }
    for (int at = 0; at < TRD_COUNT(strangers); at++) {
        const char *magic = strangers[at].magic;
        if (trd_input_starts_with(input, magic, (int64_t)strlen(magic))) {
            return TRD_REFUSE(error, "it is %s", strangers[at].advice);
        }
    }
    if (length > 262 && memcmp(first + 257, "ustar", 5) == 0) {
        return TRD_REFUSE(error, "it is a tar archive; unpack it, and name the file inside");
    }
    if (tokenizer->lines.encoding == TRD_BYTES && memchr(first, 0, (size_t)length) != NULL) {
        return TRD_REFUSE(
            error, "it is neither NetCDF nor .npy, and its zero bytes show that it is no text");
    }
    return TOROID_OK;
}

toroid_status trd_grid_file_read(trd_input *input, const trd_netcdf_request *request,
                                 toroid_grid **grid, toroid_error *error)
{
    input->trusted = TRD_MAX(input->trusted, TRUSTED_BYTES);
    if (trd_is_netcdf(input)) {
        return trd_netcdf_read(input, request, grid, error);
    }
    if (trd_is_npy(input)) {
        return trd_npy_read(input, grid, error);
    }
    trd_tokenizer tokenizer = trd_tokenizer_of(input, request->options);
    TRD_TRY(check_text(&tokenizer, error));
    bool matrix = false;
    TRD_TRY(trd_is_matrix_market(&tokenizer, &matrix, error));
    if (matrix) {
        return trd_matrix_market_read(&tokenizer, request->entry_values, grid, error);
    }
    const int64_t bins = request->companion ? 0 : trd_option_list(request->options, "bins").count;
    return trd_table_read(&tokenizer, request->options, (int)TRD_MIN(bins, TRD_AXES), grid, error);
}
