/* Makes one allocation fail. Only for a test_no_memory.c, whose calls the linker sends here; see
 * CMakeLists.txt. */
#ifndef TESTS_SUPPORT_FAILING_H
#define TESTS_SUPPORT_FAILING_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void *real_aligned_alloc(size_t alignment, size_t size) __asm__("__real_aligned_alloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *failing_realloc(void *block, size_t size) __asm__("__wrap_realloc");
void *failing_aligned_alloc(size_t alignment, size_t size) __asm__("__wrap_aligned_alloc");

/* The call that brings this to 0 fails. */
static _Atomic int64_t calls_left;

void *failing_calloc(size_t count, size_t size)
{
    return --calls_left == 0 ? NULL : real_calloc(count, size);
}

void *failing_realloc(void *block, size_t size)
{
    return --calls_left == 0 ? NULL : real_realloc(block, size);
}

void *failing_aligned_alloc(size_t alignment, size_t size)
{
    return --calls_left == 0 ? NULL : real_aligned_alloc(alignment, size);
}

#endif
