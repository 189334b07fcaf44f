#include "io/lines.h"

#include <string.h>

enum { LONGEST_LINE_MB = 64 };

trd_lines trd_lines_of(trd_input *input)
{
    trd_lines lines = {.input = input, .decoded = {.pool = &input->pool}};
    const char *first = input->buffer + input->start;
    if (trd_input_starts_with(input, "\xef\xbb\xbf", 3)) {
        input->start += 3;
    } else if (trd_input_starts_with(input, "\xff\xfe", 2) ||
               trd_input_starts_with(input, "\xfe\xff", 2)) {
        lines.encoding = first[0] == '\xff' ? TRD_UTF16_LITTLE : TRD_UTF16_BIG;
        input->start += 2;
    } else if (input->end - input->start >= 4 && (first[0] == 0) != (first[1] == 0) &&
               (first[0] == 0) == (first[2] == 0) && (first[1] == 0) == (first[3] == 0)) {
        /* Without a mark, UTF-16 shows in that every other byte is 0. */
        lines.encoding = first[1] == 0 ? TRD_UTF16_LITTLE : TRD_UTF16_BIG;
    }
    return lines;
}

/* The character that starts `at` bytes into `text`. */
static int unit_at(const trd_lines *lines, const char *text, int64_t at)
{
    const unsigned char *bytes = (const unsigned char *)text + at;
    if (lines->encoding == TRD_BYTES) {
        return bytes[0];
    }
    return lines->encoding == TRD_UTF16_LITTLE ? bytes[0] | bytes[1] << 8
                                               : bytes[0] << 8 | bytes[1];
}

/* The first line end or NUL at or after `at`, or else the end of the whole characters. */
static int64_t find_stop(const trd_lines *lines, char *text, int64_t at, int64_t length)
{
    if (lines->encoding == TRD_BYTES) {
        text[length] = '\0';
        return at + (int64_t)strcspn(text + at, "\r\n");
    }
    for (; at + 2 <= length; at += 2) {
        const int unit = unit_at(lines, text, at);
        if (unit == '\r' || unit == '\n' || unit == 0) {
            break;
        }
    }
    return at;
}

/* Returns the number of bytes. */
static int put_utf8(int code, unsigned char *bytes)
{
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    const int length = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (int at = length - 1; at > 0; at--, code >>= 6) {
        bytes[at] = (unsigned char)(0x80 | (code & 0x3f));
    }
    bytes[0] = (unsigned char)(leads[length] | code);
    return length;
}

static toroid_status decode(trd_lines *lines, trd_span *line, toroid_error *error)
{
    trd_text *text = &lines->decoded;
    text->bytes = trd_pool_grow(text->pool, text->bytes, &text->capacity, line->length * 3 / 2, 1);
    TRD_TRY(trd_pool_check(text->pool, "a line", error));
    int64_t length = 0;
    for (int64_t at = 0; at < line->length; at += 2) {
        int code = unit_at(lines, line->start, at);
        const int next = at + 2 < line->length ? unit_at(lines, line->start, at + 2) : 0;
        if (code >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) { /* a surrogate pair */
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        length += put_utf8(code, (unsigned char *)text->bytes + length);
    }
    *line = (trd_span){text->bytes, length};
    return TOROID_OK;
}

toroid_status trd_lines_next(trd_lines *lines, trd_span *line, toroid_error *error)
{
    trd_input *input = lines->input;
    if (!lines->holding) {
        input->start += lines->offset;
        lines->offset = 0;
    }
    const int64_t unit = lines->encoding == TRD_BYTES ? 1 : 2;
    char *text = NULL;
    int64_t length = 0;
    int64_t stop = 0;
    for (;;) {
        text = input->buffer + input->start + lines->offset;
        length = input->end - input->start - lines->offset;
        stop = find_stop(lines, text, stop, length);
        if (stop > (int64_t)LONGEST_LINE_MB << 20) {
            return TRD_REFUSE(error, "line %" PRId64 " is longer than the limit of %d MB",
                              lines->number + 1, LONGEST_LINE_MB);
        }
        /* The character after a CR must be seen too. */
        if (stop + 2 * unit <= length || input->ended) {
            break;
        }
        TRD_TRY(trd_input_fill(input, lines->offset + length + 1, error));
    }
    if (length == 0) {
        *line = (trd_span){0};
        return TOROID_OK;
    }
    lines->number++;
    const int ending = stop + unit <= length ? unit_at(lines, text, stop) : -1;
    if (ending == 0 || (ending < 0 && stop < length)) {
        return TRD_REFUSE(error, "line %" PRId64 " is not text: it %s", lines->number,
                          ending == 0 ? "holds a zero byte" : "ends in half a UTF-16 character");
    }
    const bool both =
        ending == '\r' && stop + 2 * unit <= length && unit_at(lines, text, stop + unit) == '\n';
    lines->offset += stop + unit * ((ending > 0) + both);
    *line = (trd_span){text, stop};
    return lines->encoding == TRD_BYTES ? TOROID_OK : decode(lines, line, error);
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
