#include "place/predict/polish.h"

#include "base/anneal.h"
#include "place/predict/predict.h"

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
    /* A placement that only ties may send much further than the one that the search began with. */
    if (time < work->time * (1 - 1e-3)) {
        work->time = time;
        memcpy(work->best, work->trial, (size_t)work->placing->ranks * sizeof *work->best);
    }
    return time;
}

static int32_t processor_at(const toroid_machine *machine, int32_t place)
{
    return machine->kind == TRD_MACHINE_TREE ? machine->tree.order[place] : place;
}

/* Neighbouring processors take diagonals, so each group has some roots of every step. */
static void offer_diagonals(polisher *work)
{
    const trd_placing *placing = work->placing;
    for (int32_t rank = 0; rank < placing->ranks; rank++) {
        const int32_t column = rank % placing->columns;
        const int32_t diagonal = (rank / placing->columns + column) % placing->rows;
        const int32_t place = diagonal * placing->columns + column;
        work->trial[rank] = processor_at(placing->machine, place);
    }
    offer(work);
}

/* Neighbouring processors fill bands of the grid, down one and up the next, so each group gets a
 * block, which a ring leaves only once. No swap of two ranks leads from strips to blocks. */
typedef struct banding {
    int32_t bands;
    bool of_rows;
    bool backwards;
    int32_t shift[2]; /* along the bands, and across them */
} banding;

static void offer_bands(polisher *work, banding plan)
{
    const trd_placing *placing = work->placing;
    const int32_t length = plan.of_rows ? placing->columns : placing->rows;
    const int32_t breadth = placing->ranks / length;
    int32_t place = 0;
    for (int32_t band = 0; band < plan.bands; band++) {
        const int32_t first = breadth * band / plan.bands;
        const int32_t width = breadth * (band + 1) / plan.bands - first;
        for (int32_t at = 0; at < length * width; at++, place++) {
            const int32_t step = band % 2 == 0 ? at / width : length - 1 - at / width;
            const int32_t along = (step + plan.shift[0]) % length;
            const int32_t across = (first + at % width + plan.shift[1]) % breadth;
            const int32_t rank = plan.of_rows ? across * length + along : along * breadth + across;
            work->trial[rank] =
                processor_at(placing->machine, plan.backwards ? placing->ranks - 1 - place : place);
        }
    }
    offer(work);
}

/* The roots start in a corner, so it matters where the blocks begin. */
static void offer_blocks(polisher *work, trd_budget *budget, int64_t work_per_offer)
{
    const int32_t sides[] = {work->placing->rows, work->placing->columns};
    for (int32_t shift = 0; shift < work->placing->ranks; shift++) {
        for (int kind = 0; kind < 4; kind++) {
            const bool of_rows = kind % 2 == 1;
            const int32_t length = sides[of_rows];
            for (int32_t bands = 2; 2 * bands <= sides[!of_rows]; bands *= 2) {
                if (!trd_spend(budget, work_per_offer) || work->pool->failed) {
                    return;
                }
                offer_bands(work,
                            (banding){bands, of_rows, kind >= 2, {shift % length, shift / length}});
            }
        }
    }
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
    trd_budget for_blocks = trd_budget_new(run, allowed / 4);
    offer_blocks(&work, &for_blocks, (int64_t)per_swap);
    if (allowed >= LEAST_SWAPS_PER_RANK * ranks * per_swap) {
        trd_budget budget = trd_budget_new(run, allowed);
        anneal(&work, &budget, (int64_t)per_swap);
    }
    return work.time;
}
