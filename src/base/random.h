/* Seeded random numbers, the same on every machine. */
#ifndef TRD_BASE_RANDOM_H
#define TRD_BASE_RANDOM_H

#include "base/arithmetic.h"

typedef struct trd_random {
    uint64_t state;
} trd_random;

/* Each task takes its own stream, so that results do not depend on which thread runs it. */
static inline trd_random trd_random_new(uint64_t seed, uint64_t stream)
{
    return (trd_random){trd_mix(trd_mix(seed + 1) + stream)};
}

static inline uint64_t trd_random_bits(trd_random *random)
{
    random->state += 0x9e3779b97f4a7c15U;
    return trd_mix(random->state);
}

/* From 0 to limit - 1. */
static inline int32_t trd_random_below(trd_random *random, int32_t limit)
{
    return (int32_t)((trd_random_bits(random) >> 32) * (uint64_t)limit >> 32);
}

/* From `low` to `high`, both included. */
static inline int32_t trd_random_between(trd_random *random, int32_t low, int32_t high)
{
    return low + trd_random_below(random, high - low + 1);
}

/* In [0, 1). */
static inline double trd_random_real(trd_random *random)
{
    return (double)(trd_random_bits(random) >> 11) / TRD_EXACT_LIMIT;
}

#endif
