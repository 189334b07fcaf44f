#include "io/grid/npy.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "io/grid/npy_header.h"
#include "io/output.h"
#include "io/source.h"

bool trd_is_npy(const trd_input *input)
{
    return trd_input_starts_with(input, TRD_NPY_MAGIC, sizeof TRD_NPY_MAGIC - 1);
}

/* Called with a constant size, for which the compiler finds the machine's own instruction. */
static inline void reverse_each(char *data, int64_t count, int size)
{
    for (char *element = data; element < data + count * size; element += size) {
        for (int at = 0; at < size / 2; at++) {
            const char low = element[at];
            element[at] = element[size - 1 - at];
            element[size - 1 - at] = low;
        }
    }
}

TRD_VECTORISED static void swap_each(char *data, int64_t count, int size)
{
    if (size == 2) {
        reverse_each(data, count, 2);
    } else if (size == 4) {
        reverse_each(data, count, 4);
    } else if (size == 8) {
        reverse_each(data, count, 8);
    } else {
        reverse_each(data, count, size);
    }
}

void trd_swap_bytes(char *data, int64_t count, int size)
{
    swap_each(data, count, size);
}

/* NumPy takes any byte but 0 for true. */
TRD_VECTORISED static void make_zero_or_one(char *data, int64_t count)
{
    for (int64_t at = 0; at < count; at++) {
        data[at] = (char)(data[at] != 0);
    }
}

static float from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    float size = fraction == 0 ? INFINITY : NAN;
    if (exponent < 31) {
        const int64_t steps = exponent == 0 ? fraction : (1024LL + fraction) << (exponent - 1);
        size = (float)steps * 0x1p-24F;
    }
    return bits >> 15 ? -size : size;
}

/* float16 and longdouble are no toroid_type, so they become float32 and float64. */
static toroid_status convert_floats(toroid_grid *grid, char *data, int size, toroid_error *error)
{
    const int64_t cells = grid->geometry.cells;
    if (size == 16 && sizeof(long double) != 16) {
        return TRD_REFUSE(error, "this machine has no 16-byte floats; save the array as float64");
    }
    void *converted =
        trd_pool_alloc(&grid->pool, cells, size == 2 ? sizeof(float) : sizeof(double));
    TRD_TRY(trd_pool_check(&grid->pool, "the array", error));
    for (int64_t at = 0; at < cells; at++) {
        if (size == 2) {
            ((float *)converted)[at] = from_half(((const uint16_t *)data)[at]);
        } else {
            ((double *)converted)[at] = (double)((const long double *)data)[at];
        }
    }
    trd_pool_release(&grid->pool, data);
    trd_grid_use_values(grid, converted, size == 2 ? TOROID_FLOAT : TOROID_DOUBLE);
    return TOROID_OK;
}

static toroid_status use_elements(toroid_grid *grid, char *data, const trd_npy_header *header,
                                  toroid_error *error)
{
    const int size = header->size;
    if (header->swapped) {
        trd_swap_bytes(data, grid->geometry.cells, size);
    }
    if (header->kind == 'f' && (size == 2 || size == 16)) {
        trd_describe(grid, "NumPy array (float%d)", 8 * size);
        return convert_floats(grid, data, size, error);
    }
    if (header->kind == 'b') {
        make_zero_or_one(data, grid->geometry.cells);
    }
    toroid_type type = size == 4 ? TOROID_FLOAT : TOROID_DOUBLE;
    if (header->kind != 'f') {
        type = size == 1   ? TOROID_INT8
               : size == 2 ? TOROID_INT16
               : size == 4 ? TOROID_INT32
                           : TOROID_INT64;
        type += header->kind != 'i'; /* each unsigned type follows its signed one */
    }
    trd_describe(grid, "NumPy array (%s)", header->kind == 'b' ? "bool" : trd_type_name(type));
    trd_grid_use_values(grid, data, type);
    return TOROID_OK;
}

static toroid_status read_elements(trd_input *input, toroid_grid *grid, int size, char **data,
                                   toroid_error *error)
{
    const trd_label shape = trd_sides_label(grid->geometry.axes, grid->geometry.side);
    int64_t wanted = 0;
    if (!trd_multiply(grid->geometry.cells, size, &wanted)) {
        return TRD_REFUSE(error, "its header promises a %s array, which no file holds", shape.text);
    }
    int64_t held = trd_input_left(input);
    if (held < 0 || held >= wanted) {
        TRD_TRY(trd_input_expect(input, wanted, error));
        TRD_TRY(trd_input_take(input, wanted, &grid->pool, data, &held, error));
    }
    if (held < wanted) {
        return TRD_REFUSE(error,
                          "the file is cut short: a %s array needs %" PRId64
                          " bytes, but only %" PRId64 " follow the header",
                          shape.text, wanted, held);
    }
    /* Reading to the end also checks the sum of a gzip file. */
    TRD_TRY(trd_input_fill(input, 1, error));
    if (input->start < input->end) {
        return TRD_REFUSE(error, "more bytes follow the %s array; save one array to a file",
                          shape.text);
    }
    return TOROID_OK;
}

toroid_status trd_npy_read(trd_input *input, toroid_grid **grid, toroid_error *error)
{
    trd_npy_header header;
    TRD_TRY(trd_npy_read_header(input, &header, error));
    TRD_TRY(trd_grid_new(header.axes, header.side, grid, error));
    char *data = NULL;
    TRD_TRY(read_elements(input, *grid, header.size, &data, error));
    TRD_TRY(use_elements(*grid, data, &header, error));
    if (header.fortran) {
        int64_t stride = (int64_t)trd_type_size((*grid)->values.type);
        for (int axis = 0; axis < header.axes; axis++) {
            (*grid)->values.stride[axis] = stride;
            stride *= header.side[axis];
        }
        trd_describe(*grid, ", Fortran order");
    }
    return TOROID_OK;
}

toroid_status trd_npy_write_int32(const char *path, const trd_geometry *geometry,
                                  const int32_t *values, toroid_error *error)
{
    enum { LEAD = 10, ALIGNMENT = 64 };
    char header[4 * ALIGNMENT] = TRD_NPY_MAGIC "\x01";
    int length = LEAD;
    length += trd_format(header + length, sizeof header - LEAD,
                         "{'descr': '%ci4', 'fortran_order': False, 'shape': (",
                         TRD_BIG_ENDIAN ? '>' : '<');
    for (int axis = 0; axis < geometry->axes; axis++) {
        length += trd_format(header + length, sizeof header - (size_t)length, "%" PRId32 ", ",
                             geometry->side[axis]);
    }
    const int padded = (int)trd_divide_up(length + (int)sizeof ")}", ALIGNMENT) * ALIGNMENT;
    trd_format(header + length, sizeof header - (size_t)length, "%-*s\n", padded - length - 1,
               ")}");
    header[8] = (char)(padded - LEAD);
    const trd_bytes pieces[] = {{header, padded},
                                {values, geometry->cells * (int64_t)sizeof *values}};
    return trd_write_file(path, pieces, TRD_COUNT(pieces), error);
}
