/* Plans written by hand, so that the tests do not depend on what a search finds. */
#ifndef TESTS_EXPORT_PLANS_H
#define TESTS_EXPORT_PLANS_H

#include <stdio.h>
#include <string.h>

#include "support/check.h"

/* A partition plan of these JSON fields, which are written with ' for ". The caller frees it. */
static inline toroid_plan *plan_of(const char *problem, const char *options, const char *rest)
{
    char json[4096];
    snprintf(json, sizeof json,
             "{'format': 'toroid-plan', 'version': 1, 'job': 'partition', 'inputs': [],"
             "'problem': {%s}, 'options': {%s}, %s}",
             problem, options, rest);
    for (char *quote = strchr(json, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    toroid_plan *plan = NULL;
    assert_ok(toroid_plan_from_json(json, &plan, &error));
    return plan;
}

#endif
