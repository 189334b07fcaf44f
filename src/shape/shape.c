#include "toroid/shape.h"

#include "shape/shape_plan.h"

static toroid_status find_shape(const trd_shape_request *request, trd_run *run, trd_pool *pool,
                                trd_shape *shape, toroid_error *error)
{
    trd_cuboids named = {.pool = pool};
    if (request->method != TRD_BEST) {
        TRD_TRY(trd_construct_shape(request, &named, error));
    }
    trd_shaper shaper = {.topology = &request->topology,
                         .objective = request->objective,
                         .run = run,
                         .pool = pool,
                         .work = trd_shape_work(run)};
    /* With busy nodes this shape is only a start, and not worth a search without end. */
    const bool exact = run->exact;
    run->exact = exact && request->busy_count == 0;
    trd_best_shape(&shaper, request->size, pool, shape);
    run->exact = exact;
    if (request->method != TRD_BEST) {
        shape->cuboids = named;
        shape->edges = trd_cuboid_edges(&request->topology, &named);
    } else if (request->busy_count > 0 && !pool->failed) {
        trd_avoid_busy_nodes(request, run, pool, shape);
    }
    return trd_pool_check(pool, "the shape", error);
}

static toroid_status make_plan(trd_shape_request *request, const toroid_options *options,
                               trd_pool *pool, toroid_plan **plan, toroid_error *error)
{
    trd_run run;
    trd_run_start(&run, options);
    trd_shape shape;
    trd_widest widest = {0};
    TRD_TRY(request->box ? trd_widest_cuboid(request, &run, pool, &shape, &widest, error)
                         : find_shape(request, &run, pool, &shape, error));
    if (run.exact && shape.beyond_search && !run.stopped) {
        return TRD_REFUSE(error,
                          "--exact: no bound proves the best set of %" PRId64 " nodes optimal, and "
                          "%.80s is too large to search; without --exact you get it with its gap",
                          request->size, request->name);
    }
    TRD_TRY(trd_plan_new("shape", plan, error));
    trd_field *root = &(*plan)->root;
    trd_put_text(root, "method",
                 request->method == TRD_BEST ? "best"
                                             : trd_option_text(options, TRD_OPTION_METHOD));
    trd_put_shape(root, request, &shape, &widest);
    trd_field *search = trd_put_record(root, "search");
    trd_put_bool(search, "stopped", run.stopped);
    trd_put_int(search, "nodes", run.nodes);
    trd_put_bool(search, "bound_from_search", shape.bound_from_search);
    trd_put_options(root, options, "shape");
    return TOROID_OK;
}

toroid_status toroid_shape(const char *topology, int64_t size, const toroid_options *options,
                           toroid_plan **plan, toroid_error *error)
{
    if (plan == NULL) {
        return TRD_REFUSE(error, "there is nowhere to put the plan");
    }
    *plan = NULL;
    trd_pool pool = {0};
    trd_shape_request request;
    toroid_status status = trd_read_shape_request(topology, options, &pool, &request, error);
    status = status == TOROID_OK ? trd_set_shape_size(&request, size, error) : status;
    status = status == TOROID_OK ? make_plan(&request, options, &pool, plan, error) : status;
    trd_pool_free(&pool);
    return trd_plan_finish(plan, status, error);
}
