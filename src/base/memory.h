/* All of the library's allocation.
 *
 * A pool owns blocks and releases them together, and remembers a failure. So a function can ask for
 * several arrays, check once, and leave the cleaning up to whoever made the pool:
 *
 *     double *load = TRD_NEW(pool, parts, double);
 *     int32_t *order = TRD_NEW(pool, parts, int32_t);
 *     TRD_TRY(trd_pool_check(pool, "the loads", error));
 *
 * A pool starts as {0}, and serves one thread at a time. */
#ifndef TRD_BASE_MEMORY_H
#define TRD_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef struct trd_pool {
    struct trd_block *blocks;
    bool failed;
    double wanted; /* bytes asked for by the first request that failed */
} trd_pool;

/* Zeroed room for `count` items; NULL if there is none, or if the size overflows. */
void *trd_pool_alloc(trd_pool *pool, int64_t count, size_t size);
#define TRD_NEW(pool, count, type) ((type *)trd_pool_alloc((pool), (count), sizeof(type)))

/* Resizes one of the pool's blocks, or makes one from NULL. New room is not zeroed. On failure the
 * result is NULL and the block stays as it was. */
void *trd_pool_resize(trd_pool *pool, void *block, int64_t count, size_t size);

/* The same, but doubles `*capacity` only when it is less than `needed`. */
void *trd_pool_grow(trd_pool *pool, void *block, int64_t *capacity, int64_t needed, size_t size);

char *trd_pool_text(trd_pool *pool, const char *text);

/* Releases one block early. Accepts NULL. */
void trd_pool_release(trd_pool *pool, void *block);

/* Takes a block out of its pool, to hand it to the user; trd_block_free then releases it. */
void trd_pool_detach(trd_pool *pool, void *block);
void trd_block_free(void *block);

/* Releases every block, and leaves the pool ready for use. */
void trd_pool_free(trd_pool *pool);

/* Releases a helper's pool, passing any failure on to `parent`. */
void trd_pool_close(trd_pool *pool, trd_pool *parent);

void trd_pool_explain(const trd_pool *pool, const char *purpose, toroid_error *error);

static inline toroid_status trd_pool_check(const trd_pool *pool, const char *purpose,
                                           toroid_error *error)
{
    if (pool->failed) {
        trd_pool_explain(pool, purpose, error);
        return TOROID_NO_MEMORY;
    }
    return TOROID_OK;
}

#endif
