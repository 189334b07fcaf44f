/* A method: a class of plans, and a search for a good one. Each is defined in its folder under
 * methods/, and has a row in base/method_list.inc. */
#ifndef TRD_PARTITION_PROBLEM_METHOD_H
#define TRD_PARTITION_PROBLEM_METHOD_H

#include "partition/problem/features.h"
#include "partition/problem/layout.h"

struct trd_request;
struct trd_search;

typedef struct trd_method {
    const char *name; /* a choice of the option "method" */
    trd_layout_kind kind;
    bool covers_grid; /* holes are in parts too, so a part may hold holes alone */
    bool distributed; /* libtoroid_mpi can run it */
    bool exhaustive;  /* its search tries every plan, so the costly direct bounds are left out */

    trd_features supports; /* any other is refused, but for phases: see methods/blends.h */
    trd_features proves;   /* with any other, its search raises no bound, and "exact" is refused */

    /* Leaves a valid plan in search->layout, even if the run has been stopped, or refuses with the
     * constraint that it could not meet. */
    toroid_status (*search)(struct trd_search *search, toroid_error *error);

    /* Whether the search may raise the bound. It must decide by this function, which also tells
     * `verify` whether a plan's bound can have come from it. */
    bool (*can_prove)(const struct trd_search *search);

    /* Rejects a layout of the right kind that is not of the class, or breaks a constraint. */
    toroid_status (*check)(const struct trd_request *request, const trd_layout *layout,
                           trd_pool *pool, toroid_error *error);

    /* For a narrower class of boxes that borrows their search: whether a layout is of it. False
     * without memory. May be NULL. */
    bool (*admits)(const trd_geometry *geometry, const trd_layout *layout, trd_pool *pool);
} trd_method;

/* In the order of the option "method"; NULL beyond the last. */
const trd_method *trd_method_at(int index);

/* The one that stands in for it under the option "for", or NULL: see codes/code.h. */
const trd_method *trd_method_of_code(const toroid_options *options);

/* The method that the options name, or NULL if they name none. */
toroid_status trd_method_of_options(const toroid_options *options, const trd_method **method,
                                    toroid_error *error);

/* The same, but where they name none, the first that suits the features. Refuses a feature that
 * the method does not support. */
toroid_status trd_choose_method(const toroid_options *options, trd_features features,
                                const trd_method **method, toroid_error *error);

/* The method whose class is the widest of those with this kind of layout. */
const trd_method *trd_widest_method(trd_layout_kind kind);

#endif
