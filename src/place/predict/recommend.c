#include "place/predict/recommend.h"

#include <math.h>

#include "base/options.h"
#include "place/predict/polish.h"
#include "place/predict/predict.h"
#include "place/report.h"

typedef struct selection {
    trd_placing placing;
    toroid_options *options;
    trd_pool pool;
    toroid_error *error;
    trd_placement best; /* with the bound of its objective, which holds for any placement */
    trd_goal goal;      /* that the best was found for */
    double time;        /* of the best */
} selection;

static double predict(selection *work, int32_t rows, const int32_t *where)
{
    trd_pool scratch = {0};
    const trd_placing shaped = trd_placing_shaped(&work->placing, rows, &scratch);
    const double time = scratch.failed ? HUGE_VAL : trd_predict_time(&shaped, where, &scratch);
    trd_pool_close(&scratch, &work->pool);
    return time;
}

static toroid_status try_goal(selection *work, trd_goal goal)
{
    trd_placement found;
    work->placing.goal = goal;
    TRD_TRY(trd_solve_placement(&work->placing, work->options, &work->pool, &found, work->error));
    const double time = predict(work, found.rows, found.where);
    if (work->best.where == NULL || time < work->time) {
        work->best = found;
        work->goal = goal;
        work->time = time;
    }
    return trd_pool_check(&work->pool, "the predicted time", work->error);
}

/* That search knows nothing of classes. */
static bool can_polish(const selection *work)
{
    return work->placing.rows > 0 && work->placing.machine->links > 0 &&
           work->placing.classes.count == 0;
}

/* A smaller gain is within the error of the prediction. That is larger where the search goes by
 * the prediction itself, and so seeks out its errors; most of all on a torus, whose routers differ
 * in which way they send a message half-way round. */
static double clear_gain(const selection *work)
{
    if (work->placing.rows == 0 || work->placing.machine->links == 0) {
        return 0.97;
    }
    return work->placing.machine->kind == TRD_MACHINE_TREE ? 0.92 : 0.85;
}

static toroid_status polish(selection *work)
{
    trd_run run;
    trd_pool scratch = {0};
    trd_run_start(&run, work->options);
    const trd_placing shaped = trd_placing_shaped(&work->placing, work->best.rows, &scratch);
    if (!scratch.failed) {
        work->time = trd_polish_summa(&shaped, &run, work->best.where, &scratch);
    }
    work->best.stopped |= run.stopped;
    trd_pool_close(&scratch, &work->pool);
    return trd_pool_check(&work->pool, "the predicted time", work->error);
}

static toroid_status try_goals(selection *work, const toroid_options *options)
{
    if (trd_option_is_set(options, TRD_OPTION_OBJECTIVE)) {
        return try_goal(work, work->placing.goal);
    }
    trd_goal goals[3] = {TRD_SUM};
    int count = 1;
    if (work->placing.rows > 0) {
        goals[count++] = TRD_BOTTLENECK;
    }
    if (work->placing.machine->links > 0) {
        goals[count++] = TRD_CONGESTION;
    }
    const bool polishes = can_polish(work);
    if (trd_option_is_set(options, TRD_OPTION_TIME_LIMIT)) {
        const double share = trd_option_real(options, TRD_OPTION_TIME_LIMIT) / (count + polishes);
        TRD_TRY(trd_option_set_real(work->options, TRD_OPTION_TIME_LIMIT, share, work->error));
    }
    for (int at = 0; at < count; at++) {
        TRD_TRY(try_goal(work, goals[at]));
    }
    return polishes ? polish(work) : TOROID_OK;
}

static toroid_status recommend(selection *work, const toroid_options *options, toroid_plan **plan)
{
    TRD_TRY(toroid_options_new(&work->options, work->error));
    TRD_TRY(trd_options_overlay(work->options, options, work->error));
    int32_t *order = trd_default_order(&work->placing, &work->pool);
    TRD_TRY(trd_pool_check(&work->pool, "the placement", work->error));
    const double usual = predict(work, work->placing.rows, order);
    TRD_TRY(try_goals(work, options));
    const bool gains = work->time < clear_gain(work) * usual;
    if (!gains) {
        work->best.rows = work->placing.rows;
        work->best.where = order;
    }
    work->placing.goal = work->goal;
    TRD_TRY(trd_option_set(work->options, TRD_OPTION_OBJECTIVE, trd_goal_name(work->goal),
                           work->error));
    TRD_TRY(trd_plan_of_placement(&work->placing, &work->best, work->options, plan, work->error));
    trd_put_real(&(*plan)->root, "predicted_time", gains ? work->time / usual : 1);
    return trd_plan_finish(plan, TOROID_OK, work->error);
}

toroid_status trd_recommend(const toroid_machine *machine, const toroid_pattern *pattern,
                            const toroid_options *options, toroid_plan **plan, toroid_error *error)
{
    selection work = {.error = error};
    toroid_status status =
        trd_placing_open(machine, pattern, options, &work.pool, &work.placing, error);
    if (status == TOROID_OK) {
        status = recommend(&work, options, plan);
    }
    toroid_options_free(work.options);
    trd_pool_free(&work.pool);
    return status;
}
