/* What the user asked for: the problem, the class of plans, and the constraints on them. */
#ifndef TRD_PARTITION_PROBLEM_REQUEST_H
#define TRD_PARTITION_PROBLEM_REQUEST_H

#include "partition/problem/loads.h"
#include "partition/problem/method.h"
#include "partition/problem/tile_rule.h"

typedef struct trd_request {
    trd_problem problem;
    const toroid_options *options;
    const trd_method *method;
    trd_features features;
    int32_t parts; /* with drop_land, the most that there may be */
    /* A method that covers the grid may give a part holes alone. A scored plan may have empty parts
     * too. */
    bool may_be_empty;
    bool has_grid;
    int32_t slabs[TRD_AXES]; /* if has_grid */

    bool wrap;
    bool connected;
    bool symmetric;
    bool drop_land;
    trd_tile_rule tiles;
    int32_t land_halo;

    int32_t min_width[TRD_AXES];
    int32_t max_size[TRD_AXES]; /* the side, where there is no cap */
    int strips;                 /* the axis that jagged strips divide; -1 for any */
    int32_t block[TRD_AXES]; /* cuts lie on its multiples; the whole side where none is allowed */
    double max_cells;        /* the largest cap; infinite without one */
    const double *caps;      /* one per part, borrowed from the options; NULL if all are alike */

    double move_cost;
    int pruning; /* the place of the choice of the option "prune" */
} trd_request;

static inline double trd_cap_of(const trd_request *request, int32_t part)
{
    return request->caps != NULL ? request->caps[part] : request->max_cells;
}

static inline void trd_lift_caps(trd_request *request)
{
    request->max_cells = HUGE_VAL;
    request->caps = NULL;
}

/* "--max-cells", with the cap if it is the same for all parts. */
trd_label trd_cap_label(const trd_request *request);

/* Refuses a grid whose table of sums cannot fit in memory, before any pass over its cells. */
toroid_status trd_check_sums_memory(const toroid_grid *grid, const toroid_options *options,
                                    toroid_error *error);

/* Completes a request whose `problem` has been made. Refuses options that contradict each other or
 * the method, and counts that plainly cannot fit. `parts` is 0 where "grid" gives them. */
toroid_status trd_request_complete(trd_request *request, int64_t parts,
                                   const toroid_options *options, toroid_error *error);

/* One of its steps: fills in `min_width` and `block`, from the problem and the options. */
toroid_status trd_read_widths(trd_request *request, toroid_error *error);

/* The most slabs that those leave room for along an axis. */
int64_t trd_room_for_slabs(const trd_request *request, int axis);

/* The options that were given to limit the cuts, and "--max-cells" too if `with_cap`. */
trd_label trd_limits_label(const trd_request *request, bool with_cap);

/* Rejects a layout that is not of the class asked for, or that breaks a constraint. */
toroid_status trd_check_rules(const trd_request *request, const trd_layout *layout,
                              const trd_loads *loads, toroid_error *error);

#endif
