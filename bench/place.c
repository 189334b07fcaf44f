/* The section "place": stencils on large tori, beside Scotch's mapping. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* It needs the headers above. */
#include <scotch.h>

#include "base/random.h"
#include "measure.h"

enum { AXES = 3, PARTNERS = 2 * AXES };

typedef struct place_case {
    int32_t stencil[AXES]; /* periodic; a side is 1, or at least 3 */
    int32_t torus[AXES];
    bool shuffled;    /* and given as plain traffic */
    int32_t left_out; /* one pair in so many, so that no grid can be recognised; or 0 */
} place_case;

/* Each rank's partners, both ways, as Scotch takes them. */
typedef struct traffic {
    int32_t ranks;
    int32_t *first;
    int32_t *partner;
} traffic;

typedef struct place_task {
    const place_case *problem;
    const char *effort;
    SCOTCH_Num strategy;
} place_task;

static int32_t product(const int32_t *side)
{
    return side[0] * side[1] * side[2];
}

static int list_partners(const place_case *problem, int32_t cell, int32_t *list)
{
    int count = 0;
    for (int32_t axis = AXES - 1, stride = 1; axis >= 0; stride *= problem->stencil[axis--]) {
        const int32_t side = problem->stencil[axis];
        const int32_t at = cell / stride % side;
        for (int32_t step = -1; step <= 1 && side > 1; step += 2) {
            const int32_t other = cell + ((at + step + side) % side - at) * stride;
            const uint64_t pair =
                trd_mix((uint64_t)(step > 0 ? cell : other) * AXES + (uint64_t)axis);
            if (problem->left_out == 0 || pair % (uint64_t)problem->left_out != 0) {
                list[count++] = other;
            }
        }
    }
    return count;
}

static traffic make_traffic(const place_case *problem)
{
    const int32_t ranks = product(problem->stencil);
    const traffic made = {ranks, allocate(ranks + 1, sizeof(int32_t)),
                          allocate((int64_t)PARTNERS * ranks, sizeof(int32_t))};
    int32_t *cell_of = allocate(ranks, sizeof *cell_of);
    int32_t *rank_of = allocate(ranks, sizeof *rank_of);
    trd_random random = trd_random_new(0, 0);
    for (int32_t rank = 0; rank < ranks; rank++) {
        const int32_t other = problem->shuffled ? trd_random_below(&random, rank + 1) : rank;
        cell_of[rank] = cell_of[other];
        cell_of[other] = rank;
    }
    for (int32_t rank = 0; rank < ranks; rank++) {
        rank_of[cell_of[rank]] = rank;
    }
    for (int32_t rank = 0; rank < ranks; rank++) {
        int32_t *list = made.partner + made.first[rank];
        const int count = list_partners(problem, cell_of[rank], list);
        for (int at = 0; at < count; at++) {
            list[at] = rank_of[list[at]];
        }
        made.first[rank + 1] = made.first[rank] + count;
    }
    free(cell_of);
    free(rank_of);
    return made;
}

static int32_t hops(const int32_t *side, int32_t from, int32_t to)
{
    int32_t sum = 0;
    for (int axis = AXES - 1; axis >= 0; from /= side[axis], to /= side[axis], axis--) {
        const int32_t apart = abs(from % side[axis] - to % side[axis]);
        sum += TRD_MIN(apart, side[axis] - apart);
    }
    return sum;
}

/* Both tools are scored here. `nodes` counts the ranks that found their processor taken. */
static void score(const place_case *problem, const traffic *sent, const int32_t *where,
                  result *outcome)
{
    bool *taken = allocate(product(problem->torus), sizeof *taken);
    for (int32_t rank = 0; rank < sent->ranks; rank++) {
        outcome->nodes += taken[where[rank]];
        taken[where[rank]] = true;
        for (int32_t at = sent->first[rank]; at < sent->first[rank + 1]; at++) {
            outcome->cost += hops(problem->torus, where[rank], where[sent->partner[at]]);
        }
    }
    free(taken);
}

static toroid_status scotch_trial(const void *context, result *outcome)
{
    const place_task *task = context;
    const int32_t *side = task->problem->torus;
    const traffic sent = make_traffic(task->problem);
    int32_t *where = allocate(sent.ranks, sizeof *where);
    SCOTCH_Graph graph;
    SCOTCH_Arch torus;
    SCOTCH_Strat strategy;
    setenv("SCOTCH_PTHREAD_NUMBER", "1", 1);
    SCOTCH_graphInit(&graph);
    SCOTCH_archInit(&torus);
    SCOTCH_stratInit(&strategy);
    SCOTCH_randomReset();
    clock_start(outcome);
    /* Scotch's first axis is the fastest. */
    const bool failed = SCOTCH_graphBuild(&graph, 0, sent.ranks, sent.first, NULL, NULL, NULL,
                                          sent.first[sent.ranks], sent.partner, NULL) ||
                        SCOTCH_archTorus3(&torus, side[2], side[1], side[0]) ||
                        SCOTCH_stratGraphMapBuild(&strategy, task->strategy, product(side), 0) ||
                        SCOTCH_graphMap(&graph, &torus, &strategy, where);
    clock_stop(outcome);
    if (failed) {
        snprintf(outcome->error.message, sizeof outcome->error.message, "Scotch gave no mapping");
    } else {
        score(task->problem, &sent, where, outcome);
    }
    free(where);
    free(sent.first);
    free(sent.partner);
    return failed ? TOROID_BAD_INPUT : TOROID_OK;
}

typedef struct label {
    char text[64];
} label;

static label label_of(const char *kind, const int32_t *side)
{
    label made;
    snprintf(made.text, sizeof made.text, side[2] > 1 ? "%s:%dx%dx%d" : "%s:%dx%d", kind, side[0],
             side[1], side[2]);
    return made;
}

/* What the library makes lasts until the trial's process ends. */
static toroid_status place(const place_task *task, const traffic *sent, int64_t *from, int64_t *to,
                           result *outcome)
{
    const place_case *problem = task->problem;
    toroid_error *error = &outcome->error;
    toroid_options *options = NULL;
    toroid_machine *machine = NULL;
    toroid_pattern *pattern = NULL;
    toroid_plan *plan = NULL;
    TRY(toroid_options_new(&options, error));
    TRY(toroid_options_set(options, "effort", task->effort, error));
    clock_start(outcome);
    TRY(toroid_machine_read(label_of("torus", problem->torus).text, NULL, &machine, error));
    TRY(problem->shuffled ? toroid_pattern_from_traffic(sent->ranks, sent->first[sent->ranks], from,
                                                        to, NULL, &pattern, error)
                          : toroid_pattern_read(label_of("stencil", problem->stencil).text, NULL,
                                                &pattern, error));
    TRY(toroid_place(machine, pattern, options, &plan, error));
    clock_stop(outcome);
    TRY(toroid_plan_get_real(plan, "lower_bound", &outcome->bound, error));
    return toroid_plan_get_ints(plan, "processor_of_rank", to, sent->ranks, NULL, error);
}

static toroid_status toroid_trial(const void *context, result *outcome)
{
    const place_task *task = context;
    const traffic sent = make_traffic(task->problem);
    int64_t *from = allocate((int64_t)PARTNERS * sent.ranks, sizeof *from);
    int64_t *to = allocate((int64_t)PARTNERS * sent.ranks, sizeof *to);
    int32_t *where = allocate(sent.ranks, sizeof *where);
    for (int32_t rank = 0; rank < sent.ranks && task->problem->shuffled; rank++) {
        for (int32_t at = sent.first[rank]; at < sent.first[rank + 1]; at++) {
            from[at] = rank;
            to[at] = sent.partner[at];
        }
    }
    const toroid_status status = place(task, &sent, from, to, outcome);
    for (int32_t rank = 0; rank < sent.ranks && status == TOROID_OK; rank++) {
        where[rank] = (int32_t)to[rank];
    }
    score(task->problem, &sent, where, outcome);
    free(from);
    free(to);
    free(where);
    free(sent.first);
    free(sent.partner);
    return status;
}

/* Of toroid's runs, one that doubles up ranks or has a bound above its cost fails. */
static int print_row(const place_task *task, int repeats)
{
    const place_case *problem = task->problem;
    const bool ours = task->effort != NULL;
    const result outcome = measure(ours ? toroid_trial : scotch_trial, task, repeats);
    printf("| %s%s", label_of("stencil", problem->stencil).text,
           problem->shuffled ? ", shuffled" : "");
    if (problem->left_out > 0) {
        printf(", 1 pair in %d left out", problem->left_out);
    }
    printf(" | %s | %s, %s |", label_of("torus", problem->torus).text, ours ? "toroid" : "Scotch",
           ours                                    ? task->effort
           : task->strategy == SCOTCH_STRATDEFAULT ? "default"
                                                   : "balance and quality");
    if (outcome.failed || (ours && (outcome.bound > outcome.cost || outcome.nodes > 0))) {
        printf(" failed |\n");
        fprintf(stderr, "toroid-bench: place: %s\n",
                outcome.failed ? outcome.error.message : "the plan is false");
        return 1;
    }
    printf(" %.0f |", outcome.cost);
    printf(ours ? " %.0f |" : " |", outcome.bound);
    printf(" %.0f | %.2f | %.0f |\n", outcome.nodes, outcome.seconds, outcome.peak_bytes / 1e6);
    return 0;
}

int bench_place(const bench_settings *settings)
{
    /* Each has its full size first, then that of a quick trial. */
    static const place_case cases[][2] = {
        {{{32, 32, 32}, {32, 32, 32}, true, 0}, {{8, 8, 8}, {8, 8, 8}, true, 0}},
        {{{128, 256, 1}, {32, 32, 32}, true, 0}, {{8, 8, 1}, {4, 4, 4}, true, 0}},
        {{{32, 32, 32}, {32, 32, 32}, true, 100}, {{4, 4, 4}, {4, 4, 4}, true, 20}},
        {{{1000, 1000, 1}, {100, 100, 100}, false, 0}, {{27, 27, 1}, {9, 9, 9}, false, 0}}};
    printf(
        "\n## Placement\n\nThe cost is traffic x hops. Times are for one thread, and memory is the "
        "peak of the whole process.\nScotch is told to allow no imbalance; any ranks that it "
        "still doubles up lower its cost.\n\n"
        "| Pattern | Machine | Tool | Cost | Bound | Ranks doubled up | Seconds | MB |\n"
        "|---|---|---|--:|--:|--:|--:|--:|\n");
    int failures = 0;
    for (int at = 0; at < COUNT(cases); at++) {
        const place_case *problem = &cases[at][settings->quick];
        const place_task tasks[] = {{problem, "normal", 0},
                                    {problem, "fast", 0},
                                    {problem, NULL, SCOTCH_STRATDEFAULT},
                                    {problem, NULL, SCOTCH_STRATBALANCE | SCOTCH_STRATQUALITY}};
        for (int task = 0; task < (problem->shuffled ? COUNT(tasks) : 1); task++) {
            failures += print_row(&tasks[task], settings->repeats);
        }
    }
    return failures;
}
