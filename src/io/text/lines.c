#include "io/text/lines.h"

#include <string.h>

#include "base/arithmetic.h"

enum { LONGEST_LINE_MB = 64 };

/* Formats that people hand over by mistake, with what to do about it. */
static const struct {
    const char *magic;
    const char *advice;
    int offset;
    bool needs_zero; /* a text could start so too, but would have no zero byte */
} foreign_formats[] = {
    {"PK\3\4", "a zip archive, but text is needed here; save the table as CSV", 0, false},
    {"\xd0\xcf\x11\xe0", "an Excel workbook; save the sheet as CSV", 0, false},
    {"BZh91AY&SY", "compressed with bzip2; unpack it, or pipe it in as \"-\"", 0, false},
    {"\xfd\x37zXZ", "compressed with xz; unpack it, or pipe it in as \"-\"", 0, false},
    {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it, or pipe it in as \"-\"", 0, false},
    {"\x89PNG", "a picture; save its values as .npy", 0, false},
    {"\x93NUMPY", "a .npy file, but text is needed here; write it with numpy.savetxt", 0, false},
    {"\x89HDF", "NetCDF or HDF5, but text is needed here; save the values as CSV", 0, false},
    {"CDF", "NetCDF, but text is needed here; save the values as CSV", 0, true},
    {"GRIB", "GRIB; convert it to NetCDF", 0, true},
    {"MATLAB ", "a MATLAB file; save the array as CSV or NetCDF", 0, true},
    {"ustar", "a tar archive; unpack it, and name the file inside", 257, true},
    {"version https://git-lfs", "a Git LFS pointer; run \"git lfs pull\" to get the data", 0,
     false},
};

static toroid_status refuse_zero_byte(int64_t line, toroid_error *error)
{
    return TRD_REFUSE(error,
                      "line %" PRId64 " holds a zero byte, so it is no text; if it is UTF-16 "
                      "without a byte-order mark, or UTF-32, convert it, as with "
                      "\"iconv -f UTF-16LE -t UTF-8\"",
                      line);
}

static toroid_status check_format(const trd_input *input, toroid_error *error)
{
    const char *first = input->buffer + input->start;
    const size_t length = (size_t)(input->end - input->start);
    const bool has_zero = memchr(first, 0, length) != NULL;
    for (int at = 0; at < TRD_COUNT(foreign_formats); at++) {
        const char *magic = foreign_formats[at].magic;
        const size_t offset = (size_t)foreign_formats[at].offset;
        if ((has_zero || !foreign_formats[at].needs_zero) && length >= offset + strlen(magic) &&
            memcmp(first + offset, magic, strlen(magic)) == 0) {
            return TRD_REFUSE(error, "it is %s", foreign_formats[at].advice);
        }
    }
    return TOROID_OK;
}

trd_lines trd_lines_of(trd_input *input)
{
    return (trd_lines){.input = input};
}

toroid_status trd_lines_next(trd_lines *lines, trd_span *line, toroid_error *error)
{
    trd_input *input = lines->input;
    if (lines->number == 0) {
        TRD_TRY(check_format(input, error));
    }
    if (!lines->holding) {
        input->start += lines->offset;
        lines->offset = 0;
    }
    char *text = NULL;
    int64_t length = 0;
    int64_t stop = 0;
    for (;;) {
        text = input->buffer + input->start + lines->offset;
        length = input->end - input->start - lines->offset;
        text[length] = '\0';
        stop += (int64_t)strcspn(text + stop, "\r\n");
        if (stop > (int64_t)LONGEST_LINE_MB << 20) {
            return TRD_REFUSE(error, "line %" PRId64 " is longer than the limit of %d MB",
                              lines->number + 1, LONGEST_LINE_MB);
        }
        /* The character after a CR must be seen too. */
        if (stop + 2 <= length || input->ended) {
            break;
        }
        TRD_TRY(trd_input_fill(input, lines->offset + length + 1, error));
    }
    if (length == 0) {
        *line = (trd_span){0};
        return TOROID_OK;
    }
    lines->number++;
    if (stop < length && text[stop] == '\0') {
        return refuse_zero_byte(lines->number, error);
    }
    lines->offset += stop + (stop < length) + (text[stop] == '\r' && text[stop + 1] == '\n');
    *line = (trd_span){text, stop};
    return TOROID_OK;
}

void trd_lines_hold(trd_lines *lines)
{
    lines->input->start += lines->offset;
    lines->offset = 0;
    lines->holding = true;
    lines->held_number = lines->number;
}

void trd_lines_rewind(trd_lines *lines)
{
    lines->offset = 0;
    lines->holding = false;
    lines->number = lines->held_number;
}
