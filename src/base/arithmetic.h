/* Small sums that every layer needs. */
#ifndef TRD_BASE_ARITHMETIC_H
#define TRD_BASE_ARITHMETIC_H

#include <stdbool.h>
#include <stdint.h>

#define TRD_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TRD_MAX(a, b) ((a) > (b) ? (a) : (b))
#define TRD_CLAMP(value, low, high) TRD_MIN(TRD_MAX((value), (low)), (high))
#define TRD_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define TRD_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Doubles hold every whole number up to this, so sums that stay below it are exact. */
#define TRD_EXACT_LIMIT 9007199254740992.0

/* Compiles a loop for AVX2 as well as for any processor; the loader picks one. Neither version may
 * reorder or fuse floating-point operations, so both give the same result. */
#ifdef TRD_HAVE_TARGET_CLONES
#define TRD_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define TRD_VECTORISED
#endif

/* False if the product overflows. */
static inline bool trd_multiply(int64_t a, int64_t b, int64_t *product)
{
    return !__builtin_mul_overflow(a, b, product);
}

/* For a >= 0 and b > 0. */
static inline int64_t trd_divide_up(int64_t a, int64_t b)
{
    return a / b + (a % b != 0);
}

/* The greatest one, for a, b >= 0. */
static inline int64_t trd_common_divisor(int64_t a, int64_t b)
{
    while (b != 0) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Spreads every bit of `x` over the result (the finaliser of Steele, Lea and Flood's SplitMix). */
static inline uint64_t trd_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

#endif
