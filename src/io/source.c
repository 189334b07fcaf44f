#include "io/source.h"

#include "base/number.h"
#include "base/text.h"

void trd_describe(toroid_grid *grid, const char *format, ...)
{
    char addition[1024];
    va_list arguments;
    va_start(arguments, format);
    trd_vformat(addition, sizeof addition, format, arguments);
    va_end(arguments);
    const char *earlier = grid->source.description;
    trd_text text = {.pool = &grid->pool};
    trd_text_printf(&text, "%s%s", earlier != NULL ? earlier : "", addition);
    grid->source.description = text.bytes;
}

const char *trd_type_name(toroid_type type)
{
    static const char *const names[] = {"",       "int8",  "uint8",  "int16",   "uint16", "int32",
                                        "uint32", "int64", "uint64", "float32", "float64"};
    return names[type];
}
