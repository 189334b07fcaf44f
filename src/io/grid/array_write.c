#include "io/grid/array_write.h"

#include "base/number.h"
#include "io/grid/npy.h"
#include "io/output.h"
#include "toroid/plan.h"

static toroid_status write_table(const char *path, const trd_geometry *geometry,
                                 const int32_t *values, const char *separator, toroid_error *error)
{
    trd_pool pool = {0};
    trd_text text = {.pool = &pool};
    const int64_t columns = geometry->axes == 2 ? geometry->side[1] : 1;
    for (int64_t at = 0; at < geometry->cells && !pool.failed; at++) {
        trd_text_put(&text, trd_format_int(values[at]).text);
        trd_text_put(&text, (at + 1) % columns == 0 ? "\n" : separator);
    }
    const toroid_status status = trd_write_text(path, &text, error);
    trd_pool_free(&pool);
    return status;
}

toroid_status trd_write_array(const char *path, const trd_geometry *geometry, const int32_t *values,
                              toroid_error *error)
{
    TRD_TRY(toroid_check_ending(path, ".npy .csv .txt", error));
    const bool commas = path != NULL && trd_has_ending(path, ".csv");
    if (commas || (path != NULL && trd_has_ending(path, ".txt"))) {
        return write_table(path, geometry, values, commas ? "," : " ", error);
    }
    return trd_npy_write_int32(path, geometry, values, error);
}
