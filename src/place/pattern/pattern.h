/* The inside of a toroid_pattern. */
#ifndef TRD_PLACE_PATTERN_PATTERN_H
#define TRD_PLACE_PATTERN_PATTERN_H

#include "base/options.h"
#include "place/pattern/traffic.h"
#include "toroid/place.h"

typedef enum trd_pattern_kind { TRD_SUMMA, TRD_STENCIL, TRD_ANY_TRAFFIC } trd_pattern_kind;

struct toroid_pattern {
    trd_pool pool; /* owns the pattern too */
    trd_pattern_kind kind;
    int32_t ranks;
    trd_topology grid;   /* of a stencil or of SUMMA; with one axis, SUMMA's shape is open */
    trd_traffic traffic; /* but for SUMMA, whose traffic depends on the broadcast */
    trd_list speeds;     /* per rank: the speed that its part was made for; empty if not known */
    trd_list caps;       /* per rank: the most cells that its device holds; empty if not known */

    /* For a partition, a rank's load is this, plus the `sent` of `priced` at the cost of each link.
     * NULL for any other pattern, and for several phases or particles. */
    double *fixed_load;
    trd_traffic priced;

    const char *source; /* as the user wrote it; NULL if it was made from memory */
    const char *description;
    uint64_t hash; /* not of the speeds and caps */
};

/* The caller ends with trd_pattern_finish, even after a failure. */
toroid_status trd_pattern_new(toroid_pattern **pattern, toroid_error *error);

/* If `status` is a failure or memory ran out, frees and clears the pattern. */
toroid_status trd_pattern_finish(toroid_pattern **pattern, toroid_status status,
                                 toroid_error *error);

toroid_status trd_check_ranks(int64_t ranks, toroid_error *error);

/* Adds a message between two valid ranks, unless its amount is missing, negative or absurd. */
toroid_status trd_add_checked_message(trd_messages *messages, int64_t from, int64_t to,
                                      double amount, toroid_error *error);

/* Gives the pattern its traffic. `description` must be a literal. */
toroid_status trd_pattern_use(toroid_pattern *pattern, int64_t ranks, const trd_messages *messages,
                              const char *description, toroid_error *error);

toroid_status trd_pattern_use_plan(toroid_pattern *pattern, const toroid_plan *plan,
                                   toroid_error *error);

/* The messages of the kernel that a tile plan was made for, among its `ranks` processors. */
toroid_status trd_pattern_use_tiling(toroid_pattern *pattern, const toroid_plan *plan,
                                     int64_t ranks, toroid_error *error);

#endif
