/* Failing with a message. */
#ifndef TRD_BASE_ERROR_H
#define TRD_BASE_ERROR_H

#include <inttypes.h>

#include "toroid/base.h"

#define TRD_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

void trd_set_message(toroid_error *error, const char *format, ...) TRD_PRINTF(2, 3);

/* Puts "PLACE: " before the message that `error` already holds. */
void trd_prefix_message(toroid_error *error, const char *format, ...) TRD_PRINTF(2, 3);

/* Macros, so that the static analyser sees which status comes back. */
#define TRD_FAIL(error, status, ...) (trd_set_message((error), __VA_ARGS__), (status))
#define TRD_REFUSE(error, ...) TRD_FAIL((error), TOROID_BAD_INPUT, __VA_ARGS__)
#define TRD_REJECT(error, ...) TRD_FAIL((error), TOROID_BAD_PLAN, __VA_ARGS__)

/* Returns a failure to the caller. Only for functions that have nothing to release. */
#define TRD_TRY(call)                                                                              \
    do {                                                                                           \
        const toroid_status trd_tried = (call);                                                    \
        if (trd_tried != TOROID_OK) {                                                              \
            return trd_tried;                                                                      \
        }                                                                                          \
    } while (0)

#endif
