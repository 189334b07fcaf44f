#include "place/predict/recommend.h"

#include <math.h>
#include <string.h>

#include "base/options.h"
#include "place/predict/polish.h"
#include "place/predict/predict.h"
#include "place/report.h"

typedef struct contest {
    trd_placing placing;
    toroid_options *options;
    trd_pool pool;
    toroid_error *error;
    int32_t *trial;
    trd_placement best;
    double time;         /* of the best */
    toroid_plan *source; /* that the best came from, and that has its bound */
} contest;

static double predict(contest *work, int32_t rows)
{
    trd_pool scratch = {0};
    const trd_placing shaped = trd_placing_shaped(&work->placing, rows, &scratch);
    const double time =
        scratch.failed ? HUGE_VAL : trd_predict_time(&shaped, work->trial, &scratch);
    trd_pool_close(&scratch, &work->pool);
    return time;
}

static toroid_status try_objective(contest *work, const char *objective)
{
    const trd_placing *placing = &work->placing;
    toroid_plan *plan = NULL;
    TRD_TRY(toroid_options_set(work->options, "objective", objective, work->error));
    TRD_TRY(toroid_place(placing->machine, placing->pattern, work->options, &plan, work->error));
    const trd_field *processors = trd_field_at(&plan->root, "processor_of_rank");
    for (int32_t rank = 0; rank < placing->ranks; rank++) {
        work->trial[rank] = (int32_t)processors->ints[rank];
    }
    const int64_t rows = placing->rows > 0 ? trd_field_at(&plan->root, "grid")->ints[0] : 0;
    const double time = predict(work, (int32_t)rows);
    if (work->source == NULL || time < work->time) {
        toroid_plan_free(work->source);
        work->source = plan;
        work->best.rows = (int32_t)rows;
        memcpy(work->best.where, work->trial, (size_t)placing->ranks * sizeof *work->trial);
        work->time = time;
    } else {
        toroid_plan_free(plan);
    }
    return trd_pool_check(&work->pool, "the predicted time", work->error);
}

static bool can_polish(const contest *work)
{
    return work->placing.rows > 0 && work->placing.machine->links > 0;
}

/* A smaller gain is within the error of the prediction. That is larger where the search goes by
 * the prediction itself, and so seeks out its errors; most of all on a torus, whose routers differ
 * in which way they send a message half-way round. */
static double clear_gain(const contest *work)
{
    if (!can_polish(work)) {
        return 0.97;
    }
    return work->placing.machine->kind == TRD_MACHINE_TREE ? 0.92 : 0.85;
}

static toroid_status polish(contest *work)
{
    trd_run run;
    trd_pool scratch = {0};
    trd_run_start(&run, work->options);
    const trd_placing shaped = trd_placing_shaped(&work->placing, work->best.rows, &scratch);
    if (!scratch.failed) {
        work->time = trd_polish_summa(&shaped, &run, work->best.where, &scratch);
    }
    work->best.stopped = run.stopped;
    trd_pool_close(&scratch, &work->pool);
    return trd_pool_check(&work->pool, "the predicted time", work->error);
}

static toroid_status try_objectives(contest *work, const toroid_options *options)
{
    if (trd_option_is_set(options, "objective")) {
        return try_objective(work, trd_option_text(options, "objective"));
    }
    const char *objectives[3] = {"sum"};
    int count = 1;
    if (work->placing.rows > 0) {
        objectives[count++] = "max";
    }
    if (work->placing.machine->links > 0) {
        objectives[count++] = "congestion";
    }
    const bool polishes = can_polish(work);
    if (trd_option_is_set(options, "time-limit")) {
        const double share = trd_option_real(options, "time-limit") / (count + polishes);
        TRD_TRY(toroid_options_set_real(work->options, "time-limit", share, work->error));
    }
    for (int at = 0; at < count; at++) {
        TRD_TRY(try_objective(work, objectives[at]));
    }
    return polishes ? polish(work) : TOROID_OK;
}

/* A bound holds for every placement, so the plan takes that of the source, with its objective. */
static toroid_status make_plan(contest *work, toroid_plan **plan)
{
    const trd_field *source = &work->source->root;
    work->best.bound = trd_number_at(source, "lower_bound");
    work->best.bound_method = trd_text_at(source, "bound_method");
    work->best.bound_from_search = trd_number_at(source, "search.bound_from_search") == 1;
    work->best.stopped |= trd_number_at(source, "search.stopped") == 1;
    work->best.nodes = (int64_t)trd_number_at(source, "search.nodes");
    trd_placing placing;
    TRD_TRY(toroid_options_set(work->options, "objective", trd_text_at(source, "objective"),
                               work->error));
    TRD_TRY(trd_placing_open(work->placing.machine, work->placing.pattern, work->options, &placing,
                             work->error));
    return trd_plan_of_placement(&placing, &work->best, work->options, plan, work->error);
}

static toroid_status recommend(contest *work, const toroid_options *options, toroid_plan **plan)
{
    TRD_TRY(toroid_options_new(&work->options, work->error));
    TRD_TRY(trd_options_overlay(work->options, options, work->error));
    int32_t *order = trd_default_order(work->placing.ranks, &work->pool);
    work->trial = trd_default_order(work->placing.ranks, &work->pool);
    work->best.where = TRD_NEW(&work->pool, work->placing.ranks, int32_t);
    TRD_TRY(trd_pool_check(&work->pool, "the placement", work->error));
    const double usual = predict(work, work->placing.rows);
    TRD_TRY(try_objectives(work, options));
    const bool gains = work->time < clear_gain(work) * usual;
    if (!gains) {
        work->best.rows = work->placing.rows;
        work->best.where = order;
    }
    TRD_TRY(make_plan(work, plan));
    trd_put_real(&(*plan)->root, "predicted_time", gains ? work->time / usual : 1);
    return trd_plan_finish(plan, TOROID_OK, work->error);
}

toroid_status trd_recommend(const toroid_machine *machine, const toroid_pattern *pattern,
                            const toroid_options *options, toroid_plan **plan, toroid_error *error)
{
    contest work = {.error = error};
    TRD_TRY(trd_placing_open(machine, pattern, options, &work.placing, error));
    const toroid_status status = recommend(&work, options, plan);
    toroid_plan_free(work.source);
    toroid_options_free(work.options);
    trd_pool_free(&work.pool);
    return status;
}
