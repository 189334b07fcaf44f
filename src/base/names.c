#include "base/names.h"

#include <string.h>

#include "base/arithmetic.h"

/* A saved plan holds the hash of its graph's names, so this must stay as it is. */
uint64_t trd_hash_name(trd_span name)
{
    uint64_t hash = 0;
    for (int64_t at = 0; at < name.length; at++) {
        hash = (hash + (unsigned char)name.start[at]) * 0x9e3779b97f4a7c15U;
    }
    return trd_mix(hash);
}

/* The bucket that has the name, or the empty one that would. */
static int32_t *bucket_of(const trd_names *names, trd_span name)
{
    for (uint64_t hash = trd_hash_name(name);; hash++) {
        int32_t *bucket = &names->bucket[hash & (uint64_t)(names->buckets - 1)];
        if (*bucket == 0) {
            return bucket;
        }
        const char *held = names->name[*bucket - 1];
        if (strlen(held) == (size_t)name.length &&
            memcmp(held, name.start, (size_t)name.length) == 0) {
            return bucket;
        }
    }
}

int32_t trd_names_find(const trd_names *names, trd_span name)
{
    return names->count > 0 ? *bucket_of(names, name) - 1 : -1;
}

static toroid_status grow_buckets(trd_names *names, toroid_error *error)
{
    const int64_t buckets = TRD_MAX(64, 2 * names->buckets);
    int32_t *bucket = TRD_NEW(names->pool, buckets, int32_t);
    TRD_TRY(trd_pool_check(names->pool, "the names", error));
    trd_pool_release(names->pool, names->bucket);
    names->bucket = bucket;
    names->buckets = buckets;
    for (int32_t at = 0; at < names->count; at++) {
        *bucket_of(names, trd_span_of(names->name[at])) = at + 1;
    }
    return TOROID_OK;
}

static toroid_status append(trd_names *names, trd_span name, toroid_error *error)
{
    const char **grown = (const char **)trd_pool_grow(
        names->pool, (void *)names->name, &names->capacity, names->count + 1, sizeof *grown);
    TRD_TRY(trd_pool_check(names->pool, "the names", error));
    names->name = grown;
    if (names->spare_bytes <= name.length) {
        names->spare_bytes = name.length + 256 + names->count;
        names->spare = TRD_NEW(names->pool, names->spare_bytes, char);
        TRD_TRY(trd_pool_check(names->pool, "the names", error));
    }
    names->name[names->count++] = memcpy(names->spare, name.start, (size_t)name.length);
    names->spare += name.length + 1;
    names->spare_bytes -= name.length + 1;
    return TOROID_OK;
}

toroid_status trd_names_intern(trd_names *names, trd_span name, int32_t *number,
                               toroid_error *error)
{
    TRD_TRY(2 * (int64_t)names->count >= names->buckets ? grow_buckets(names, error) : TOROID_OK);
    int32_t *bucket = bucket_of(names, name);
    if (*bucket == 0) {
        TRD_TRY(append(names, name, error));
        *bucket = names->count;
    }
    *number = *bucket - 1;
    return TOROID_OK;
}
