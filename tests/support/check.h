/* What every test includes: cmocka, the public headers, and a few assertions. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "toroid/toroid.h"

/* A test takes no state, so this spares each the unused parameter. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Both pass `&error` to the call, which must name it. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        toroid_error error = {""};                                                                 \
        check_status((call), TOROID_OK, &error, "", __FILE__, __LINE__);                           \
    } while (0)

#define assert_fails(call, status, words)                                                          \
    do {                                                                                           \
        toroid_error error = {""};                                                                 \
        check_status((call), (status), &error, (words), __FILE__, __LINE__);                       \
    } while (0)

void check_status(toroid_status found, toroid_status expected, const toroid_error *error,
                  const char *words, const char *file, int line);

/* Options from "name=value name=value switch". The caller frees them. */
toroid_options *options_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sets a list option to the places of the bits of `set`, unless there are none. */
void set_members(toroid_options *options, const char *name, uint64_t set);

/* A number that the plan must have. */
double number_in(const toroid_plan *plan, const char *name);

#endif
