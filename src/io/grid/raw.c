#include "io/grid/raw.h"

#include "base/arithmetic.h"
#include "base/options.h"
#include "io/grid/grid_file.h"
#include "io/grid/npy.h"
#include "io/grid/npy_header.h"
#include "io/source.h"
#include "model/reading.h"

/* In the order of the option "raw-type". The first two are told apart by the file's size. */
static const toroid_type types[] = {TOROID_FLOAT, TOROID_DOUBLE, TOROID_INT16, TOROID_INT32};

static toroid_status make_grid(const toroid_options *options, toroid_grid **grid,
                               toroid_error *error)
{
    const trd_list shape = trd_option_list(options, TRD_OPTION_RAW_SHAPE);
    int64_t sides[TRD_AXES];
    for (int64_t axis = 0; axis < TRD_MIN(shape.count, TRD_AXES); axis++) {
        sides[axis] = (int64_t)shape.values[axis];
    }
    const toroid_status status = trd_grid_new(shape.count, sides, grid, error);
    if (status != TOROID_OK) {
        trd_prefix_message(error, "--raw-shape");
    }
    return status;
}

static toroid_status mark_missing(toroid_grid *grid, double least, toroid_error *error)
{
    grid->absent = TRD_NEW(&grid->pool, grid->geometry.cells, uint8_t);
    TRD_TRY(trd_pool_check(&grid->pool, "the missing cells", error));
    for (int64_t cell = 0; cell < grid->geometry.cells; cell++) {
        grid->absent[cell] = trd_grid_value(grid, cell) >= least ? TRD_MISSING : 0;
    }
    return TOROID_OK;
}

toroid_status trd_raw_read(trd_input *input, const toroid_options *options,
                           const trd_file_habits *habits, toroid_grid **grid, toroid_error *error)
{
    int choice = 0;
    TRD_TRY(trd_option_choice(options, "partition", TRD_OPTION_RAW_TYPE, &choice, error));
    TRD_TRY(make_grid(options, grid, error));
    const trd_geometry *geometry = &(*grid)->geometry;
    const int64_t record = TRD_MAX(1, habits->record);
    const int64_t count = trd_divide_up(TRD_MIN(geometry->cells, INT64_MAX / 16), record) * record;
    char *data = NULL;
    int64_t held = 0;
    trd_trust_like_a_grid(input);
    TRD_TRY(trd_input_take(input, 8 * count + 1, &(*grid)->pool, &data, &held, error));
    const toroid_type type = types[choice >= 0 ? choice : held == 8 * count];
    const int size = (int)trd_type_size(type);
    if (held != size * count) {
        return TRD_REFUSE(error,
                          "a %s array of %s takes %" PRId64 " bytes, but the file holds %s%" PRId64
                          "; check --raw-shape and --raw-type",
                          trd_sides_label(geometry->axes, geometry->side).text, trd_type_name(type),
                          size * count, held > 8 * count ? "over " : "", TRD_MIN(held, 8 * count));
    }
    if (!TRD_BIG_ENDIAN) {
        trd_swap_bytes(data, geometry->cells, size);
    }
    trd_grid_use_values(*grid, data, type);
    trd_describe(*grid, "raw big-endian array (%s)", trd_type_name(type));
    trd_note_reading(*grid, options, TRD_OPTION_RAW_SHAPE);
    trd_note_reading(*grid, options, TRD_OPTION_RAW_TYPE);
    return habits->missing_from > 0 ? mark_missing(*grid, habits->missing_from, error) : TOROID_OK;
}
