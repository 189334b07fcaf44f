#include "polish.h"

#include "base/anneal.h"
#include "predict.h"

/* With fewer swaps than this for each rank, annealing finds nothing. */
enum { WORK_PER_MESSAGE = 90, LEAST_SWAPS_PER_RANK = 8 };

typedef struct polisher {
    const trd_placing *placing;
    trd_pool *pool;
    int32_t *trial; /* a place for every processor; the first are the ranks' */
    int32_t *best;
    double time; /* of the best */
} polisher;

static double offer(polisher *work)
{
    const double time = trd_predict_time(work->placing, work->trial, work->pool);
    if (time < work->time) {
        work->time = time;
        memcpy(work->best, work->trial, (size_t)work->placing->ranks * sizeof *work->best);
    }
    return time;
}

/* Neighbouring processors take diagonals, so each group has some roots of every step. */
static void offer_diagonals(polisher *work)
{
    const trd_placing *placing = work->placing;
    const toroid_machine *machine = placing->machine;
    for (int32_t rank = 0; rank < placing->ranks; rank++) {
        const int32_t column = rank % placing->columns;
        const int32_t diagonal = (rank / placing->columns + column) % placing->rows;
        const int32_t place = diagonal * placing->columns + column;
        work->trial[rank] = machine->kind == TRD_MACHINE_TREE ? machine->tree.order[place] : place;
    }
    offer(work);
}

static void swap(int32_t *list, int32_t a, int32_t b)
{
    const int32_t held = list[a];
    list[a] = list[b];
    list[b] = held;
}

/* Swaps within the list until it starts with the best placement. */
static void start_from_best(polisher *work)
{
    for (int32_t place = 0; place < work->placing->processors; place++) {
        work->trial[place] = place;
    }
    for (int32_t rank = 0; rank < work->placing->ranks; rank++) {
        int32_t place = rank;
        while (work->trial[place] != work->best[rank]) {
            place++;
        }
        swap(work->trial, rank, place);
    }
}

static void anneal(polisher *work, trd_budget *budget, int64_t work_per_swap)
{
    const trd_placing *placing = work->placing;
    trd_random random = trd_random_new(budget->run->seed, 0);
    const double scale = work->time / placing->ranks;
    trd_anneal schedule = trd_anneal_new(budget, 0.2 * scale, 0.02 * scale);
    double time = work->time;
    start_from_best(work);
    while (trd_anneal_spend(&schedule, work_per_swap) && !work->pool->failed) {
        const int32_t a = trd_random_below(&random, placing->ranks);
        const int32_t b = trd_random_below(&random, placing->processors);
        swap(work->trial, a, b);
        const double next = offer(work);
        if (trd_anneal_accepts(&schedule, &random, next - time)) {
            time = next;
        } else {
            swap(work->trial, a, b);
        }
    }
}

double trd_polish_summa(const trd_placing *placing, trd_run *run, int32_t *where, trd_pool *pool)
{
    polisher work = {.placing = placing,
                     .pool = pool,
                     .trial = TRD_NEW(pool, placing->processors, int32_t),
                     .best = where,
                     .time = trd_predict_time(placing, where, pool)};
    if (pool->failed || work.time == 0) {
        return work.time;
    }
    offer_diagonals(&work);
    const double ranks = placing->ranks;
    const double per_swap = WORK_PER_MESSAGE * ranks * (placing->rows + placing->columns);
    const double allowed = fmin(trd_by_effort(run, 5e7, 5e8, 5e9), 20 * ranks * ranks * per_swap);
    if (allowed >= LEAST_SWAPS_PER_RANK * ranks * per_swap) {
        trd_budget budget = trd_budget_new(run, allowed);
        anneal(&work, &budget, (int64_t)per_swap);
    }
    return work.time;
}
