#include "io/grid/npy_header.h"

#include <string.h>

#include "base/number.h"

enum { LONGEST_HEADER = 1 << 16, LONGEST_WORD = 32 };

/* Each of these moves `*text` past what it finds, and is false if that is not there. */
static bool take(const char **text, const char *word)
{
    *text += strspn(*text, " \t\r\n");
    const bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static bool take_string(const char **text, char word[LONGEST_WORD])
{
    const char *quote = take(text, "'") ? "'" : take(text, "\"") ? "\"" : NULL;
    const size_t length = quote != NULL ? strcspn(*text, quote) : LONGEST_WORD;
    if (length >= LONGEST_WORD) {
        return false;
    }
    for (size_t at = 0; at < length; at++) {
        word[at] = (char)((*text)[at] >= ' ' && (*text)[at] <= '~' ? (*text)[at] : '?');
    }
    word[length] = '\0';
    *text += length;
    return take(text, quote);
}

static bool take_shape(const char **text, trd_npy_header *header)
{
    if (!take(text, "(")) {
        return false;
    }
    for (header->axes = 0; !take(text, ")"); header->axes++) {
        const size_t length = strspn(*text, "0123456789");
        int64_t side = 0;
        if (!trd_parse_int(*text, length, &side)) {
            return false;
        }
        if (header->axes < TRD_AXES) {
            header->side[header->axes] = side;
        }
        *text += length;
        take(text, "L"); /* Python 2's long integers */
        take(text, ",");
    }
    return true;
}

static toroid_status read_type(const char *name, trd_npy_header *header, toroid_error *error)
{
    const char order = name[0];
    const char *code = order != '\0' && strchr("<>|=", order) != NULL ? name + 1 : name;
    header->swapped = order == (TRD_BIG_ENDIAN ? '<' : '>');
    header->kind = code[0];
    if (header->kind == 'c') {
        return TRD_REFUSE(error, "it holds complex numbers, which are no weights; save abs(array) "
                                 "or array.real");
    }
    static const char *const known[] = {"b1", "i1", "i2", "i4", "i8", "u1", "u2",
                                        "u4", "u8", "f2", "f4", "f8", "f16"};
    for (size_t at = 0; at < sizeof known / sizeof *known; at++) {
        int64_t size = 0;
        if (strcmp(code, known[at]) == 0 && trd_parse_int(code + 1, strlen(code + 1), &size)) {
            header->size = (int)size;
            return TOROID_OK;
        }
    }
    return TRD_REFUSE(error, "its dtype \"%s\" is not a boolean, integer or float type", name);
}

static toroid_status read_dictionary(const char *text, trd_npy_header *header, toroid_error *error)
{
    const char *start = text;
    char type[LONGEST_WORD] = "";
    bool has_order = false;
    bool has_shape = false;
    bool sound = take(&text, "{");
    while (sound && !take(&text, "}")) {
        char key[LONGEST_WORD] = "";
        sound = take_string(&text, key) && take(&text, ":");
        if (sound && strcmp(key, "descr") == 0) {
            if (take(&text, "[")) {
                return TRD_REFUSE(error, "it holds records; save one field, as in array[\"name\"]");
            }
            sound = take_string(&text, type);
        } else if (sound && strcmp(key, "fortran_order") == 0) {
            header->fortran = take(&text, "True");
            sound = has_order = header->fortran || take(&text, "False");
        } else {
            sound = has_shape = sound && strcmp(key, "shape") == 0 && take_shape(&text, header);
        }
        take(&text, ",");
    }
    if (!sound) {
        return TRD_REFUSE(error, "the .npy header is damaged at its character %td", text - start);
    }
    if (type[0] == '\0' || !has_order || !has_shape) {
        return TRD_REFUSE(error, "the .npy header lacks descr, fortran_order or shape");
    }
    return read_type(type, header, error);
}

static toroid_status need(trd_input *input, int64_t bytes, toroid_error *error)
{
    TRD_TRY(trd_input_fill(input, bytes, error));
    return input->end - input->start >= bytes
               ? TOROID_OK
               : TRD_REFUSE(error, "the file is cut short, inside its .npy header");
}

toroid_status trd_npy_read_header(trd_input *input, trd_npy_header *header, toroid_error *error)
{
    *header = (trd_npy_header){0};
    TRD_TRY(need(input, 12, error));
    const unsigned char *lead = (const unsigned char *)input->buffer + input->start;
    if (lead[6] < 1 || lead[6] > 3) {
        return TRD_REFUSE(error, "it is .npy version %d.%d; only 1 to 3 are known", lead[6],
                          lead[7]);
    }
    const int length_bytes = lead[6] == 1 ? 2 : 4;
    int64_t length = 0;
    for (int at = 0; at < length_bytes; at++) {
        length |= (int64_t)lead[8 + at] << 8 * at;
    }
    if (length > LONGEST_HEADER) {
        return TRD_REFUSE(error, "its .npy header claims %" PRId64 " bytes; the limit is %d",
                          length, LONGEST_HEADER);
    }
    input->start += 8 + length_bytes;
    TRD_TRY(need(input, length, error));
    char *text = TRD_NEW(&input->pool, length + 1, char);
    TRD_TRY(trd_pool_check(&input->pool, "the header", error));
    memcpy(text, input->buffer + input->start, (size_t)length);
    input->start += length;
    return read_dictionary(text, header, error);
}
