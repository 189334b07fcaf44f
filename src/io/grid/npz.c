/* The offsets of the fields are those of PKWARE's APPNOTE.TXT, sections 4.3 and 4.5.3. */
#include "io/grid/npz.h"

#include <string.h>
#include <zlib.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "io/grid/npy.h"
#include "io/source.h"
#include "io/text/words.h"

enum { LOCAL_HEADER = 30, DIRECTORY_ENTRY = 46, END_RECORD = 22, ZIP64_LOCATOR = 20 };
enum { STORED = 0, ZIP64_FIELD = 1, LONGEST_COMMENT = 65535, LONGEST_LISTING = 600 };
enum { DENSEST_DEFLATE = 1032, LARGEST_STEP = 1 << 30 };

/* A read outside the archive gives 0 and notes the damage, so one check at the end will do. */
typedef struct archive {
    char *bytes;
    int64_t size;
    bool damaged;
} archive;

typedef struct zip_member {
    trd_span name; /* without ".npy"; empty for a file that is no array */
    bool readable; /* neither encrypted nor packed by another method */
    bool deflated;
    int64_t checksum;
    int64_t size;
    int64_t packed_size;
    int64_t offset; /* of its local header */
} zip_member;

bool trd_is_npz(const trd_input *input)
{
    return trd_input_starts_with(input, "PK\3\4", 4);
}

static bool holds(archive *zip, int64_t at, int64_t length)
{
    zip->damaged |= at < 0 || at > zip->size || length > zip->size - at;
    return !zip->damaged;
}

/* No sound field passes 2^60, and a few such can be added without overflow. */
static int64_t number_at(archive *zip, int64_t at, int length)
{
    uint64_t value = 0;
    for (int place = 0; place < length && holds(zip, at, length); place++) {
        value |= (uint64_t)(unsigned char)zip->bytes[at + place] << 8 * place;
    }
    zip->damaged |= value >> 60 != 0;
    return zip->damaged ? 0 : (int64_t)value;
}

static bool has_signature(const archive *zip, int64_t at, const char *signature)
{
    return at >= 0 && at <= zip->size - 4 && memcmp(zip->bytes + at, signature, 4) == 0;
}

/* Returns the offset of the central directory, which has `*count` entries. */
static int64_t find_directory(archive *zip, int64_t *count)
{
    int64_t end = zip->size - END_RECORD;
    while (!zip->damaged && !has_signature(zip, end, "PK\5\6")) {
        zip->damaged = --end < zip->size - END_RECORD - LONGEST_COMMENT;
    }
    if (has_signature(zip, end - ZIP64_LOCATOR, "PK\6\7")) {
        end = number_at(zip, end - ZIP64_LOCATOR + 8, 8);
        *count = number_at(zip, end + 32, 8);
        return number_at(zip, end + 48, 8);
    }
    *count = number_at(zip, end + 10, 2);
    return number_at(zip, end + 16, 4);
}

/* Each number that is too large for its own field stands among the extra fields instead. */
static void read_zip64_field(archive *zip, int64_t at, int64_t end, zip_member *entry)
{
    while (at + 4 <= end && !zip->damaged && number_at(zip, at, 2) != ZIP64_FIELD) {
        at += 4 + number_at(zip, at + 2, 2);
    }
    int64_t *numbers[] = {&entry->size, &entry->packed_size, &entry->offset};
    for (int which = 0; which < TRD_COUNT(numbers) && at + 12 <= end; which++) {
        if (*numbers[which] == UINT32_MAX) {
            *numbers[which] = number_at(zip, at + 4, 8);
            at += 8;
        }
    }
}

/* Reads the directory's entry at `*at`, and moves on to the next. */
static zip_member next_member(archive *zip, int64_t *at)
{
    const int64_t start = *at;
    zip->damaged |= !has_signature(zip, start, "PK\1\2");
    const int64_t method = number_at(zip, start + 10, 2);
    const bool encrypted = number_at(zip, start + 8, 2) & 1;
    zip_member entry = {.readable = !encrypted && (method == STORED || method == Z_DEFLATED),
                        .deflated = method == Z_DEFLATED};
    entry.checksum = number_at(zip, start + 16, 4);
    entry.packed_size = number_at(zip, start + 20, 4);
    entry.size = number_at(zip, start + 24, 4);
    entry.offset = number_at(zip, start + 42, 4);
    const int64_t name = start + DIRECTORY_ENTRY;
    const int64_t extra = name + number_at(zip, start + 28, 2);
    const int64_t comment = extra + number_at(zip, start + 30, 2);
    read_zip64_field(zip, extra, comment, &entry);
    *at = comment + number_at(zip, start + 32, 2);
    if (extra - name > 4 && has_signature(zip, extra - 4, ".npy")) {
        entry.name = (trd_span){zip->bytes + name, extra - name - 4};
    }
    return entry;
}

static toroid_status check_sound(const archive *zip, toroid_error *error)
{
    return zip->damaged ? TRD_REFUSE(error, "the zip archive is cut short or damaged") : TOROID_OK;
}

static bool is_named(const zip_member *entry, const char *name)
{
    return (int64_t)strlen(name) == entry->name.length &&
           memcmp(name, entry->name.start, strlen(name)) == 0;
}

static toroid_status choose_member(archive *zip, const trd_netcdf_request *request, trd_pool *pool,
                                   zip_member *chosen, toroid_error *error)
{
    trd_text names = {.pool = pool};
    int64_t count = 0;
    int64_t matches = 0;
    for (int64_t at = find_directory(zip, &count); count > 0 && !zip->damaged; count--) {
        const zip_member entry = next_member(zip, &at);
        if (entry.name.length == 0) {
            continue;
        }
        if (names.length <= LONGEST_LISTING) {
            trd_text_printf(&names, "%s%s", names.length > 0 ? ", " : "",
                            trd_quote(entry.name).text);
            trd_text_put(&names, names.length > LONGEST_LISTING && count > 1 ? " and more" : "");
        }
        if (request->variable == NULL || is_named(&entry, request->variable)) {
            *chosen = entry;
            matches++;
        }
    }
    TRD_TRY(trd_pool_check(pool, "the list of arrays", error));
    TRD_TRY(check_sound(zip, error));
    if (names.length == 0) {
        return TRD_REFUSE(error, "it is a zip archive without NumPy arrays, such as .xlsx; unpack "
                                 "it, or save the sheet as CSV");
    }
    if (matches == 0) {
        return TRD_REFUSE(error, "it has no array \"%.80s\", only these: %s", request->variable,
                          names.bytes);
    }
    return matches == 1
               ? TOROID_OK
               : TRD_REFUSE(error, "it holds several arrays; choose one with %s: %s",
                            request->companion ? "FILE:NAME" : "--variable NAME", names.bytes);
}

/* Returns zlib's code, which is Z_STREAM_END if the data unpacks to just the size stated. */
static int inflate_member(const zip_member *entry, char *packed, char *target)
{
    z_stream stream = {.next_in = (Bytef *)packed, .next_out = (Bytef *)target};
    int result = inflateInit2(&stream, -MAX_WBITS);
    while (result == Z_OK) {
        stream.avail_in =
            (uInt)TRD_MIN(entry->packed_size - (int64_t)stream.total_in, LARGEST_STEP);
        stream.avail_out = (uInt)TRD_MIN(entry->size - (int64_t)stream.total_out, LARGEST_STEP);
        result = inflate(&stream, Z_NO_FLUSH);
    }
    const bool too_short = result == Z_STREAM_END && (int64_t)stream.total_out != entry->size;
    inflateEnd(&stream);
    return too_short ? Z_DATA_ERROR : result;
}

/* Makes `array` an input that holds all of the member's bytes. */
static toroid_status extract(archive *zip, const zip_member *entry, trd_input *array,
                             toroid_error *error)
{
    if (!entry->readable) {
        return TRD_REFUSE(error, "it is encrypted, or packed otherwise than NumPy does; unzip it");
    }
    int64_t at = entry->offset + LOCAL_HEADER + number_at(zip, entry->offset + 26, 2);
    at += number_at(zip, entry->offset + 28, 2);
    zip->damaged |= entry->deflated ? entry->size / DENSEST_DEFLATE > entry->packed_size
                                    : entry->size != entry->packed_size;
    holds(zip, at, entry->packed_size);
    TRD_TRY(check_sound(zip, error));
    array->buffer = zip->bytes + at;
    array->end = entry->size;
    if (entry->deflated) {
        array->buffer = TRD_NEW(&array->pool, entry->size + 1, char);
        TRD_TRY(trd_pool_check(&array->pool, "its contents", error));
        const int result = inflate_member(entry, zip->bytes + at, array->buffer);
        if (result == Z_MEM_ERROR) {
            return TRD_FAIL(error, TOROID_NO_MEMORY, "not enough memory for unpacking it");
        }
        zip->damaged = result != Z_STREAM_END;
    }
    zip->damaged |=
        (int64_t)crc32_z(0, (const Bytef *)array->buffer, (size_t)entry->size) != entry->checksum;
    TRD_TRY(check_sound(zip, error));
    return trd_is_npy(array) ? TOROID_OK : TRD_REFUSE(error, "it is no .npy file");
}

toroid_status trd_npz_read(trd_input *input, const trd_netcdf_request *request, toroid_grid **grid,
                           toroid_error *error)
{
    archive zip = {0};
    zip_member entry = {0};
    TRD_TRY(trd_input_take(input, INT64_MAX / 2, &input->pool, &zip.bytes, &zip.size, error));
    TRD_TRY(choose_member(&zip, request, &input->pool, &entry, error));
    trd_input array = {.file = -1, .size = -1, .packed_size = -1, .ended = true};
    toroid_status status = extract(&zip, &entry, &array, error);
    status = status == TOROID_OK ? trd_npy_read(&array, grid, error) : status;
    trd_pool_free(&array.pool);
    if (status != TOROID_OK) {
        trd_prefix_message(error, "array %s", trd_quote(entry.name).text);
        return status;
    }
    trd_describe(*grid, ", %s of an .npz archive", trd_quote(entry.name).text);
    return TOROID_OK;
}
