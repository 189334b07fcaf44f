/* Pieces of text, and text that grows as it is written. Running out of memory is noted in the pool.
 */
#ifndef TRD_BASE_TEXT_H
#define TRD_BASE_TEXT_H

#include "base/memory.h"

/* Does not end in a NUL. */
typedef struct trd_span {
    const char *start;
    int64_t length;
} trd_span;

trd_span trd_span_of(const char *text);

/* Starts as {.pool = pool}. After any append that succeeded, `bytes` ends in a NUL. */
typedef struct trd_text {
    trd_pool *pool;
    char *bytes;
    int64_t length;
    int64_t capacity;
} trd_text;

void trd_text_append(trd_text *text, const void *bytes, int64_t length);
void trd_text_put(trd_text *text, const char *words);
void trd_text_printf(trd_text *text, const char *format, ...) TRD_PRINTF(2, 3);

#endif
