#include "place/report.h"

toroid_status toroid_place(const toroid_machine *machine, const toroid_pattern *pattern,
                           const toroid_options *options, toroid_plan **plan, toroid_error *error)
{
    if (plan == NULL) {
        return TRD_REFUSE(error, "toroid_place: `plan` is NULL");
    }
    *plan = NULL;
    trd_placing placing;
    TRD_TRY(trd_placing_open(machine, pattern, options, &placing, error));
    trd_pool pool = {0};
    const trd_placement best = {placing.rows, trd_default_order(placing.ranks, &pool),
                                .bound_method = "no cost is negative"};
    toroid_status status = trd_pool_check(&pool, "the search", error);
    if (status == TOROID_OK) {
        status = trd_plan_of_placement(&placing, &best, options, plan, error);
    }
    trd_pool_free(&pool);
    return status;
}
