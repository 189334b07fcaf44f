#include "partition/codes/process_grid.h"

#include "base/arithmetic.h"

toroid_status trd_mark_process_grids(const trd_problem *problem, const toroid_options *options,
                                     int32_t most, bool *usable, trd_pool *pool,
                                     toroid_error *error)
{
    (void)pool;
    trd_request limits = {.problem = *problem, .options = options};
    TRD_TRY(trd_read_widths(&limits, error));
    usable[1] = true;
    for (int axis = 0; axis < problem->geometry.axes; axis++) {
        const int64_t room = trd_room_for_slabs(&limits, axis);
        /* Downwards, so that no count takes two factors from one axis. */
        for (int64_t count = most; count >= 1; count--) {
            for (int64_t slabs = 2; usable[count] && slabs <= TRD_MIN(room, most / count);
                 slabs++) {
                usable[count * slabs] = true;
            }
        }
    }
    return TOROID_OK;
}

const char *trd_prime_drawback(const trd_request *request, const struct trd_outcome *outcome)
{
    enum { FEWEST_THAT_MATTER = 11 };
    (void)outcome;
    bool prime = request->parts >= FEWEST_THAT_MATTER && request->problem.geometry.axes > 1;
    for (int32_t factor = 2; prime && factor <= request->parts / factor; factor++) {
        prime = request->parts % factor != 0;
    }
    return prime ? "a prime count of ranks can cut only one axis" : NULL;
}

toroid_status trd_check_three_axes(const toroid_grid *grid, const char *title, toroid_error *error)
{
    if (grid->sparse) {
        return TRD_REFUSE(error, "%s cuts space, and this is a sparse matrix", title);
    }
    return grid->geometry.axes <= 3
               ? TOROID_OK
               : TRD_REFUSE(error, "%s has 1 to 3 axes, but the grid is %s", title,
                            trd_sides_label(grid->geometry.axes, grid->geometry.side).text);
}
