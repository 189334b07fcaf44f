#include "base/error.h"

#include <stdarg.h>

#include "base/number.h"

void trd_set_message(toroid_error *error, const char *format, ...)
{
    if (error == NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    trd_vformat(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void trd_prefix_message(toroid_error *error, const char *format, ...)
{
    if (error == NULL) {
        return;
    }
    const toroid_error cause = *error;
    toroid_error place;
    va_list arguments;
    va_start(arguments, format);
    trd_vformat(place.message, sizeof place.message, format, arguments);
    va_end(arguments);
    trd_set_message(error, "%s: %s", place.message, cause.message);
}
