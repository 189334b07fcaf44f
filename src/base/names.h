/* A set of names, numbered in the order in which they came. */
#ifndef TRD_BASE_NAMES_H
#define TRD_BASE_NAMES_H

#include "base/text.h"

/* Starts as {.pool = pool}. */
typedef struct trd_names {
    trd_pool *pool;
    const char **name;
    int32_t count;
    int64_t capacity;
    int32_t *bucket; /* a name's number plus 1, or 0 */
    int64_t buckets;
    char *spare; /* names are short and many, so they are carved from larger blocks */
    int64_t spare_bytes;
} trd_names;

uint64_t trd_hash_name(trd_span name);

/* The number of a name, or -1. */
int32_t trd_names_find(const trd_names *names, trd_span name);

/* The number of a name, which is added if it is new. The caller limits the count. */
toroid_status trd_names_intern(trd_names *names, trd_span name, int32_t *number,
                               toroid_error *error);

#endif
