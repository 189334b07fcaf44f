#include "partition/methods/free/refine.h"

#include <math.h>

#include "base/anneal.h"
#include "partition/methods/free/groups.h"

enum { MOST_TRIES = 6 };

/* What passes from one graph to the next. */
typedef struct refiner {
    trd_free_best *best;
    trd_random *random;
    trd_price *prices;
    double *phase_biases;
    double work; /* for each stage */
    double warmth;
    int coarsest; /* the halvings of the coarsest graph */
} refiner;

typedef struct stage {
    double work;
    double hot;
    double cold;
    double first_stiffness;
    double last_stiffness;
    bool last;
} stage;

static double mean_load(const trd_free_state *state)
{
    double sum = 0;
    for (int32_t part = 0; part < state->parts; part++) {
        sum += state->shares[part].load;
    }
    return fmax(sum / state->parts, 1e-300);
}

/* A bias takes over the price that a part's load has been calling for, so that the load can return
 * to the mean. It leaks back to the price at which weight costs the same everywhere. */
static void adjust_biases(const trd_annealing_state *annealing)
{
    const trd_free_state *state = annealing->state;
    const double mean = mean_load(state);
    for (int32_t part = 0; part < state->parts; part++) {
        const trd_share *share = &state->shares[part];
        trd_price *price = &annealing->prices[part];
        const double pull = TRD_CLAMP(annealing->stiffness * (share->load - mean), -2, 2);
        price->bias += 0.2 * pull - 0.005 * (price->bias + log(share->slowness));
    }
}

/* Adds a phase's loads, at the prices of their biases, to `loads`. Returns the sum of the prices.
 */
static double weigh_phase(const trd_annealing_state *annealing, int phase, double *loads)
{
    const trd_free_state *state = annealing->state;
    double prices = 0;
    for (int32_t part = 0; part < state->parts; part++) {
        const double price =
            exp(annealing->phase_biases[(int64_t)part * state->graph->phases + phase]);
        prices += price;
        *loads += price * trd_phase_load(state, part, phase);
    }
    return prices;
}

/* Adjusts the biases of the phases from `first` to before `end`, whose largest load is one term of
 * the cost. Their prices are scaled to 1 per part, and their level is the mean load at those
 * prices: a part with room to spare in a phase does not pull the others down. */
static void adjust_term(trd_annealing_state *annealing, int first, int end)
{
    const trd_free_state *state = annealing->state;
    double prices = 0;
    double loads = 0;
    for (int phase = first; phase < end; phase++) {
        prices += weigh_phase(annealing, phase, &loads);
    }
    const double level = loads / prices;
    const double excess = log(prices / state->parts);
    for (int phase = first; phase < end; phase++) {
        annealing->levels[phase] = level;
        for (int32_t part = 0; part < state->parts; part++) {
            double *bias = &annealing->phase_biases[(int64_t)part * state->graph->phases + phase];
            const double pull = annealing->stiffness * (trd_phase_load(state, part, phase) - level);
            const double neutral = -log(state->shares[part].slowness);
            *bias += 0.2 * TRD_CLAMP(pull, -2, 2) - 0.005 * (*bias - neutral) - excess;
            /* A price that sank without end would take as long to return when it is needed. */
            *bias = fmax(*bias, neutral - 6);
        }
    }
}

static void adjust_phase_biases(trd_annealing_state *annealing)
{
    const trd_free_state *state = annealing->state;
    const int width = state->objective.phases_add ? 1 : state->graph->phases;
    for (int first = 0; first < state->graph->phases; first += width) {
        adjust_term(annealing, first, first + width);
    }
}

/* The logarithm of a part's price, summed over the phases. */
static double log_price(const trd_annealing_state *annealing, int32_t part)
{
    const trd_free_state *state = annealing->state;
    if (state->surplus == NULL) {
        return annealing->prices[part].bias + annealing->stiffness * state->shares[part].load;
    }
    double sum = 0;
    for (int phase = 0; phase < state->graph->phases; phase++) {
        sum += trd_phase_price(annealing, part, phase, 0);
    }
    return log(sum);
}

/* The cap multiplier does for the cap what the bias does for the load, and lets a part be a little
 * over. At the end, a part that stays over pays an ever higher penalty. */
static void adjust_cap_multipliers(trd_annealing_state *annealing, bool strict)
{
    const trd_free_state *state = annealing->state;
    const double mean = mean_load(state);
    for (int32_t part = 0; part < state->parts; part++) {
        trd_price *price = &annealing->prices[part];
        const double cell = mean / state->shares[part].most_cells;
        const double over = (double)state->shares[part].cells - state->shares[part].most_cells;
        price->cell_stiffness = 2 * annealing->stiffness * cell * cell;
        const double pull = TRD_CLAMP(price->cell_stiffness * over, -2 * cell, 2 * cell);
        price->cap_multiplier = fmax(0, price->cap_multiplier + 0.2 * pull);
        if (strict) {
            const double raised = 1.15 * fmin(price->cap_penalty, 1e3 * cell) + cell / 16;
            price->cap_penalty = over > 0 ? raised : 0.97 * price->cap_penalty;
        }
    }
}

/* The prices, scaled to add up to 1, are the parts' shares in the cost. A migration cost is the
 * price of moving in the same measure. It has a ceiling, or one very heavy part would freeze all
 * the others, through which its weight has to drain. */
static void adjust_migration_costs(const trd_annealing_state *annealing)
{
    const trd_free_state *state = annealing->state;
    double top = -HUGE_VAL;
    double sum = 0;
    for (int32_t part = 0; part < state->parts; part++) {
        trd_price *price = &annealing->prices[part];
        price->migration_cost = log_price(annealing, part);
        top = fmax(top, price->migration_cost);
    }
    for (int32_t part = 0; part < state->parts; part++) {
        annealing->prices[part].migration_cost =
            exp(fmax(annealing->prices[part].migration_cost - top, -30));
        sum += annealing->prices[part].migration_cost;
    }
    const double move_price = state->objective.move_price / trd_terms_of(state);
    const double most = fmax(1, move_price * state->parts / 2);
    for (int32_t part = 0; part < state->parts; part++) {
        annealing->prices[part].migration_cost =
            fmin(move_price * sum / annealing->prices[part].migration_cost, most);
    }
}

static void run_stage(const refiner *refine, trd_group_schedule *schedule, stage plan)
{
    trd_annealing_state *annealing = schedule->annealing;
    const trd_free_state *state = annealing->state;
    trd_run *run = refine->best->search->run;
    trd_budget budget = trd_budget_new(run, plan.work);
    trd_anneal anneal = trd_anneal_new(&budget, plan.hot, plan.cold);
    int64_t work = 0;
    while (trd_anneal_spend(&anneal, work) && !trd_free_solved(refine->best)) {
        annealing->temperature = anneal.temperature;
        annealing->stiffness =
            plan.first_stiffness *
            pow(plan.last_stiffness / plan.first_stiffness, trd_anneal_progress(&anneal));
        if (state->surplus != NULL) {
            adjust_phase_biases(annealing);
        } else {
            adjust_biases(annealing);
        }
        if (state->capped) {
            adjust_cap_multipliers(annealing, plan.last && trd_anneal_progress(&anneal) > 0.1);
        }
        if (state->graph->home != NULL) {
            adjust_migration_costs(annealing);
        }
        work = (int64_t)30 * (schedule->border + state->parts);
        work = TRD_CLAMP((int64_t)(plan.work / 24), work / 6, work);
        trd_schedule_run(schedule, run, work);
        if (state->graph->halvings == 0) {
            trd_free_offer(refine->best, state);
        }
    }
}

/* What a move typically does to a load. */
static double typical_step(const trd_group_schedule *schedule)
{
    const trd_free_state *state = schedule->annealing->state;
    const trd_thread_group *all = &schedule->groups[0];
    double sum = 0;
    for (int64_t at = 0; at < all->count; at++) {
        const trd_cell_vertex *node = &state->graph->nodes[all->border[at]];
        sum += node->face + node->weight * state->shares[state->owner[all->border[at]]].slowness;
    }
    return sum > 0 ? sum / (double)all->count : mean_load(state);
}

/* Near this temperature, in faces, borders turn rough and parts slide past each other. */
static double melting_point(const trd_cell_graph *graph)
{
    int axes = 0;
    for (int axis = 0; axis < graph->axes; axis++) {
        axes += graph->lattice == NULL || graph->lattice->side[axis] > 2;
    }
    return 0.7 * TRD_MAX(axes, 1) - 0.2;
}

static void run_stages(const refiner *refine, trd_group_schedule *schedule)
{
    const trd_free_state *state = schedule->annealing->state;
    const double melting = melting_point(state->graph);
    /* Each finer graph starts cooler, to keep what the coarser ones have found. */
    const int finer = refine->coarsest - state->graph->halvings;
    const double hot = melting * fmax(refine->warmth * pow(0.65, finer), 0.4);
    const double cold = melting * 0.3;
    const double step = typical_step(schedule);
    const double soft = 25 / mean_load(state);
    const double firm = fmax(soft, 0.15 / step);
    run_stage(refine, schedule, (stage){refine->work, hot, cold, soft, firm, false});
    if (state->graph->halvings > 0) {
        return;
    }
    const stage last = {refine->work, 1.3 * cold, cold * 0.5, firm, 1 / step, true};
    /* A tight cap may take several tries. */
    for (int tries = 0; tries == 0 || (tries < MOST_TRIES && isinf(refine->best->value)); tries++) {
        run_stage(refine, schedule, last);
    }
}

static void anneal_graph(const refiner *refine, const trd_cell_graph *graph, int32_t *owner,
                         trd_pool *pool)
{
    const trd_search *search = refine->best->search;
    trd_pool scratch = {0};
    trd_free_state state = trd_free_state_new(search, graph, owner, &scratch);
    trd_annealing_state annealing = {.state = &state,
                                     .prices = refine->prices,
                                     .phase_biases = refine->phase_biases,
                                     .gains = TRD_NEW(&scratch, graph->count, trd_cached_gain),
                                     .marks = TRD_NEW(&scratch, graph->count, uint8_t),
                                     .connected = search->request->connected};
    for (int at = 0; at < TRD_COUNT(annealing.draws); at++) {
        annealing.draws[at] = (float)trd_exponential_of((uint32_t)trd_random_bits(refine->random));
    }
    trd_group_schedule schedule = trd_schedule_open(&annealing, refine->random);
    if (!scratch.failed) {
        trd_free_measure(&state);
        run_stages(refine, &schedule);
    }
    trd_schedule_close(&schedule);
    trd_pool_close(&scratch, pool);
}

static void refine_from(refiner *refine, const trd_cell_graph *graph, int32_t *owner,
                        trd_pool *pool)
{
    trd_run *run = refine->best->search->run;
    trd_pool scratch = {0};
    trd_coarse_graph coarse = graph->coarser != NULL ? *graph->coarser : (trd_coarse_graph){0};
    if (!trd_run_poll(run) &&
        (graph->coarser != NULL ||
         trd_coarsen(graph, owner, refine->best->search->request->parts, &scratch, &coarse))) {
        refine_from(refine, &coarse.graph, coarse.owner, &scratch);
        for (int32_t node = 0; node < graph->count; node++) {
            const int32_t vertex = coarse.coarse_of[node];
            owner[node] = vertex >= 0 ? coarse.owner[vertex] : TRD_NO_PART;
        }
    } else {
        refine->coarsest = graph->halvings;
        refine->work /= graph->halvings + 2; /* the lattice has two stages */
    }
    trd_pool_close(&scratch, pool);
    if (!pool->failed && !trd_run_poll(run)) {
        anneal_graph(refine, graph, owner, pool);
    }
}

void trd_free_refine(trd_free_best *best, const trd_cell_graph *lattice, int32_t *owner,
                     double work, double warmth, trd_random *random, trd_pool *pool)
{
    const trd_request *request = best->search->request;
    refiner refine = {.best = best,
                      .random = random,
                      .prices = TRD_NEW(pool, request->parts, trd_price),
                      .work = work,
                      .warmth = warmth};
    if (lattice->phase_weights != NULL) {
        refine.phase_biases = TRD_NEW(pool, (int64_t)request->parts * lattice->phases, double);
    }
    if (pool->failed) {
        return;
    }
    for (int32_t part = 0; part < request->parts; part++) {
        refine.prices[part].bias = log(trd_speed_of(&request->problem, part));
        for (int phase = 0; refine.phase_biases != NULL && phase < lattice->phases; phase++) {
            refine.phase_biases[(int64_t)part * lattice->phases + phase] = refine.prices[part].bias;
        }
    }
    refine_from(&refine, lattice, owner, pool);
    trd_pool_release(pool, refine.prices);
    trd_pool_release(pool, refine.phase_biases);
}
