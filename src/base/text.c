#include "base/text.h"

#include <string.h>

#include "base/number.h"

/* Returns where `length` more characters go, or NULL. */
static char *extend(trd_text *text, int64_t length)
{
    char *bytes =
        trd_pool_grow(text->pool, text->bytes, &text->capacity, text->length + length + 1, 1);
    if (bytes == NULL) {
        return NULL;
    }
    text->bytes = bytes;
    text->length += length;
    bytes[text->length] = '\0';
    return bytes + text->length - length;
}

trd_span trd_span_of(const char *text)
{
    return (trd_span){text, (int64_t)strlen(text)};
}

void trd_text_append(trd_text *text, const void *bytes, int64_t length)
{
    char *end = extend(text, length);
    if (end != NULL && length > 0) {
        memcpy(end, bytes, (size_t)length);
    }
}

void trd_text_put(trd_text *text, const char *words)
{
    trd_text_append(text, words, (int64_t)strlen(words));
}

void trd_text_printf(trd_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = trd_vformat(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = length >= 0 ? extend(text, length) : NULL;
    if (end != NULL) {
        va_start(arguments, format);
        trd_vformat(end, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
}
