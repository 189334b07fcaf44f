/* Follows the grammar in Unidata's "NetCDF File Format Specifications". */
#include "io/netcdf/netcdf_classic.h"

#include <math.h>

#include "base/arithmetic.h"

enum { LONGEST_HEADER = 1 << 26, LONGEST_NAME = 256, MOST_DIMENSIONS = 1024 };

/* After a fault every read gives 0, so loops end and one check at the end will do. Sizes are
 * doubles, which cannot overflow and are exact for any file that exists. */
typedef struct classic_header {
    trd_input *input;
    int64_t at;
    int64_t size;
    int count_bytes;
    int offset_bytes;
    toroid_status status;
    toroid_error *error;
} classic_header;

bool trd_is_classic_netcdf(const trd_input *input)
{
    return trd_input_starts_with(input, "CDF\1", 4) || trd_input_starts_with(input, "CDF\2", 4) ||
           trd_input_starts_with(input, "CDF\5", 4);
}

static void require(classic_header *h, bool sound)
{
    if (!sound && h->status == TOROID_OK) {
        h->status = TRD_REFUSE(
            h->error, "the NetCDF header is cut short or damaged, near byte %" PRId64, h->at);
    }
}

static double padded(double bytes)
{
    return 4 * ceil(bytes / 4);
}

static void skip(classic_header *h, double bytes)
{
    require(h, bytes <= (double)(TRD_MIN(h->size, LONGEST_HEADER) - h->at));
    if (h->status == TOROID_OK) {
        h->at += (int64_t)bytes;
        h->status = trd_input_fill(h->input, h->at, h->error);
        require(h, h->input->end - h->input->start >= h->at);
    }
}

static double number(classic_header *h, int bytes)
{
    skip(h, bytes);
    double value = 0;
    for (int back = bytes; back > 0 && h->status == TOROID_OK; back--) {
        value = 256 * value + (unsigned char)h->input->buffer[h->input->start + h->at - back];
    }
    return value;
}

static int64_t count_up_to(classic_header *h, int64_t most)
{
    const double count = number(h, h->count_bytes);
    require(h, count <= (double)most);
    return h->status == TOROID_OK ? (int64_t)count : 0;
}

static int64_t list_length(classic_header *h)
{
    skip(h, 4); /* the tag */
    return count_up_to(h, TRD_MIN(h->size, LONGEST_HEADER) / 8);
}

static void skip_name(classic_header *h)
{
    skip(h, padded((double)count_up_to(h, LONGEST_NAME)));
}

static int type_size(classic_header *h)
{
    static const int sizes[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const double type = number(h, 4);
    require(h, type >= 1 && type < TRD_COUNT(sizes));
    return h->status == TOROID_OK ? sizes[(int)type] : 0;
}

static void skip_attributes(classic_header *h)
{
    for (int64_t left = list_length(h); left > 0 && h->status == TOROID_OK; left--) {
        skip_name(h);
        const int size = type_size(h);
        skip(h, padded(size * number(h, h->count_bytes)));
    }
}

/* Where the last byte of data lies. A dimension of length 0 is the one that counts records. */
static double end_of_data(classic_header *h, double records, const double *length,
                          int64_t dimensions)
{
    double fixed_end = 0;
    double first_record_end = 0;
    double record_size = 0;
    int64_t record_variables = 0;
    for (int64_t left = list_length(h); left > 0 && h->status == TOROID_OK; left--) {
        skip_name(h);
        double bytes = 1;
        bool in_records = false;
        for (int64_t axes = count_up_to(h, MOST_DIMENSIONS); axes > 0; axes--) {
            const double side = length[count_up_to(h, dimensions - 1)];
            in_records |= side == 0;
            bytes *= TRD_MAX(side, 1);
        }
        skip_attributes(h);
        bytes *= type_size(h);
        skip(h, h->count_bytes); /* the stated size, which is too short a field for large data */
        const double end = number(h, h->offset_bytes) + bytes;
        if (in_records) {
            first_record_end = fmax(first_record_end, end);
            /* Records are padded only when they hold several variables. */
            record_size = record_variables++ == 0 ? bytes : padded(record_size) + padded(bytes);
        } else {
            fixed_end = fmax(fixed_end, end);
        }
    }
    return fmax(fixed_end, records > 0 ? first_record_end + (records - 1) * record_size : 0);
}

toroid_status trd_classic_netcdf_check(trd_input *input, toroid_error *error)
{
    const char version = input->buffer[input->start + 3];
    classic_header h = {.input = input,
                        .at = 4,
                        .size = trd_input_left(input),
                        .count_bytes = version == 5 ? 8 : 4,
                        .offset_bytes = version == 1 ? 4 : 8,
                        .error = error};
    const double records = number(&h, h.count_bytes);
    const int64_t dimensions = list_length(&h);
    double *length = TRD_NEW(&input->pool, dimensions + 1, double);
    TRD_TRY(trd_pool_check(&input->pool, "the header", error));
    for (int64_t at = 0; at < dimensions && h.status == TOROID_OK; at++) {
        skip_name(&h);
        length[at] = (double)count_up_to(&h, (int64_t)TRD_EXACT_LIMIT);
    }
    skip_attributes(&h);
    const double needed = end_of_data(&h, records, length, dimensions);
    if (h.status == TOROID_OK && needed > (double)h.size) {
        return TRD_REFUSE(
            error, "the file is cut short: its header promises %.16g bytes, but it has %" PRId64,
            needed, h.size);
    }
    return h.status;
}
