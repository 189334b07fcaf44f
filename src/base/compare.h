/* Orders for qsort and bsearch. */
#ifndef TRD_BASE_COMPARE_H
#define TRD_BASE_COMPARE_H

#include <stdint.h>

static inline int trd_compare_int32(const void *a, const void *b)
{
    const int32_t first = *(const int32_t *)a;
    const int32_t second = *(const int32_t *)b;
    return (first > second) - (first < second);
}

static inline int trd_compare_int64(const void *a, const void *b)
{
    const int64_t first = *(const int64_t *)a;
    const int64_t second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

#endif
