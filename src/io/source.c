#include "io/source.h"

#include "base/number.h"
#include "base/text.h"
#include "io/text/words.h"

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

char trd_direction_of_name(const char *name)
{
    static const char *const names[] = {"x|nx|lon|nlon|rlon|longitude",
                                        "y|ny|lat|nlat|rlat|latitude",
                                        "z|nz|lev|nlev|level|depth|height|altitude"};
    for (int direction = 0; direction < 3; direction++) {
        if (trd_word_index(trd_span_of(name), names[direction]) >= 0) {
            return "xyz"[direction];
        }
    }
    return 0;
}

const char *trd_type_name(toroid_type type)
{
    static const char *const names[] = {"",       "int8",  "uint8",  "int16",   "uint16", "int32",
                                        "uint32", "int64", "uint64", "float32", "float64"};
    return names[type];
}
