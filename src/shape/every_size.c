/* The profile: the best shape's count and its bound, size by size. */
#include <math.h>

#include "base/arithmetic.h"
#include "io/output.h"
#include "shape/shape_plan.h"
#include "toroid/shape.h"

enum { MOST_ROWS = 1 << 20, SHAPES_OF_WORK = 100 };

static toroid_status fill_rows(const trd_shape_request *request, trd_run *run, trd_pool *pool,
                               int64_t step, const trd_profile_columns *table, toroid_error *error)
{
    const int64_t nodes = request->topology.nodes;
    const double work = trd_shape_work(run);
    trd_shaper shaper = {.topology = &request->topology,
                         .objective = request->objective,
                         .run = run,
                         .pool = pool,
                         .every_size = true,
                         .work = fmin(work, 1e5 + SHAPES_OF_WORK * work / (double)table->rows)};
    const bool symmetric = request->objective == TRD_FEWEST_EXTERNAL && nodes % step == 0;
    for (int64_t row = 0; row < table->rows && !pool->failed; row++) {
        table->size[row] = row * step;
        const int64_t twin = table->rows - 1 - row;
        if (symmetric && twin < row) {
            table->edges[row] = table->edges[twin];
            table->bound[row] = table->bound[twin];
            continue;
        }
        trd_pool scratch = {0};
        trd_shape shape;
        trd_best_shape(&shaper, table->size[row], &scratch, &shape);
        trd_pool_close(&scratch, pool);
        trd_run_forget(run);
        if (!trd_run_poll(run) && run->exact && shape.beyond_search && !pool->failed) {
            return TRD_REFUSE(error, "--exact: %.80s is too large to search at size %" PRId64,
                              request->name, table->size[row]);
        }
        table->edges[row] = trd_edges_for(request->objective, shape.edges);
        table->bound[row] = shape.bound.edges;
    }
    return trd_pool_check(pool, "the profile", error);
}

static toroid_status make_profile(const trd_shape_request *request, const toroid_options *options,
                                  trd_pool *pool, toroid_plan **profile, toroid_error *error)
{
    const int64_t nodes = request->topology.nodes;
    const int64_t step = trd_option_int(options, TRD_OPTION_STEP);
    trd_profile_columns table = {.rows = nodes / step + 1};
    if (request->method != TRD_BEST || request->box || request->busy_count > 0) {
        return TRD_REFUSE(error, "the profile is of the best shapes with every node free, so it "
                                 "takes no --method, --box or --busy");
    }
    if (step > nodes) {
        return TRD_REFUSE(error, "--step is %" PRId64 ", but %.80s has only %" PRId64 " nodes",
                          step, request->name, nodes);
    }
    if (table.rows > MOST_ROWS + 1) {
        return TRD_REFUSE(error,
                          "a profile holds at most %d sizes above 0; for %.80s, give a --step of "
                          "at least %" PRId64,
                          MOST_ROWS, request->name, trd_divide_up(nodes, MOST_ROWS));
    }
    TRD_TRY(trd_plan_new("shape-profile", profile, error));
    trd_field *root = &(*profile)->root;
    const bool internal = request->objective == TRD_MOST_INTERNAL;
    trd_field *problem = trd_put_topology(root, request->name, &request->topology);
    trd_put_text(problem, "objective", trd_objective_name(request));
    trd_put_options(root, options, "shape");
    table.size = trd_put_ints(root, "sizes", NULL, table.rows);
    table.edges =
        trd_put_ints(root, internal ? "internal_edges" : "external_edges", NULL, table.rows);
    table.bound = trd_put_ints(root, internal ? "upper_bounds" : "lower_bounds", NULL, table.rows);
    TRD_TRY(trd_pool_check(&(*profile)->pool, "the profile", error));

    trd_run run;
    trd_run_start(&run, options);
    TRD_TRY(fill_rows(request, &run, pool, step, &table, error));
    int64_t proven = 0;
    double gap = 0;
    for (int64_t row = 0; row < table.rows; row++) {
        proven += table.edges[row] == table.bound[row];
        gap = fmax(gap, trd_edge_gap(TRD_MIN(table.edges[row], table.bound[row]),
                                     TRD_MAX(table.edges[row], table.bound[row])));
    }
    trd_put_int(root, "optimal_sizes", proven);
    trd_put_real(root, "largest_gap", gap);
    trd_put_bool(trd_put_record(root, "search"), "stopped", run.stopped);
    return TOROID_OK;
}

toroid_status toroid_shape_profile(const char *topology, const toroid_options *options,
                                   toroid_plan **profile, toroid_error *error)
{
    if (profile == NULL) {
        return TRD_REFUSE(error, "there is nowhere to put the profile");
    }
    *profile = NULL;
    trd_pool pool = {0};
    trd_shape_request request;
    toroid_status status = trd_read_shape_request(topology, options, &pool, &request, error);
    status = status == TOROID_OK ? make_profile(&request, options, &pool, profile, error) : status;
    trd_pool_free(&pool);
    return trd_plan_finish(profile, status, error);
}

toroid_status trd_read_profile(const toroid_plan *profile, trd_profile_columns *table,
                               toroid_error *error)
{
    TRD_TRY(trd_plan_expect(profile, "shape-profile", error));
    const trd_field *root = &profile->root;
    const bool internal = trd_field_at(root, "internal_edges") != NULL;
    const trd_field *sizes = trd_field_of_kind(root, "sizes", TRD_FIELD_INTS);
    const trd_field *edges =
        trd_field_of_kind(root, internal ? "internal_edges" : "external_edges", TRD_FIELD_INTS);
    const trd_field *bounds =
        trd_field_of_kind(root, internal ? "upper_bounds" : "lower_bounds", TRD_FIELD_INTS);
    if (sizes == NULL || edges == NULL || bounds == NULL || edges->count != sizes->count ||
        bounds->count != sizes->count) {
        return TRD_REJECT(error, "the profile needs a count and a bound for each of its sizes");
    }
    *table = (trd_profile_columns){sizes->count, internal, sizes->ints, edges->ints, bounds->ints};
    return TOROID_OK;
}

toroid_status toroid_shape_save_profile(const toroid_plan *profile, const char *path,
                                        toroid_error *error)
{
    TRD_TRY(toroid_plan_check_output(profile, path, error));
    TRD_TRY(toroid_check_ending(path, ".csv .txt", error));
    trd_profile_columns table;
    TRD_TRY(trd_read_profile(profile, &table, error));
    trd_pool pool = {0};
    trd_text text = {.pool = &pool};
    trd_text_put(&text, table.internal ? "size,internal_edges,upper_bound,optimal\n"
                                       : "size,external_edges,lower_bound,optimal\n");
    for (int64_t row = 0; row < table.rows; row++) {
        trd_text_printf(&text, "%" PRId64 ",%" PRId64 ",%" PRId64 ",%d\n", table.size[row],
                        table.edges[row], table.bound[row], table.edges[row] == table.bound[row]);
    }
    const toroid_status status = trd_write_text(path, &text, error);
    trd_pool_free(&pool);
    return status;
}
