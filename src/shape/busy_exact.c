/* A bound that knows the busy nodes, and branch and bound on top of it.
 *
 * An edge inside the set takes 2 off its cost. Share that out between the edge's ends in any way,
 * and price each free node at its weight less its shares. A set collects both shares of its inner
 * edges, and perhaps more, so it costs at least its prices, and thus at least the `size` lowest.
 * Evening out the prices across each edge in turn never lowers that sum. All is in whole numbers.
 */
#include "base/arithmetic.h"
#include "shape/machine.h"

enum { UNIT = 1 << 12, SWEEPS_A_NODE = 3 };

typedef enum fate { OPEN, TAKEN, LEFT } fate;

typedef struct busy_search {
    const trd_machine *machine;
    trd_budget *budget;
    trd_pick *pick;
    uint8_t *fates;
    int32_t *joining; /* what an open node would add to the cost of those taken */
    int32_t *share;   /* by neighbour, for edges to later nodes: the earlier node's share */
    int32_t *price;
    int32_t *open; /* the prices of the open nodes */
    int32_t open_count;
    int parity; /* of every cost, or -1 */
    int64_t visited;
} busy_search;

static bool start_search(const trd_machine *machine, trd_pool *pool, busy_search *state)
{
    const int32_t links = machine->start[machine->count];
    state->machine = machine;
    state->fates = TRD_NEW(pool, machine->count, uint8_t);
    state->joining = TRD_NEW(pool, machine->count, int32_t);
    state->share = TRD_NEW(pool, links, int32_t);
    state->price = TRD_NEW(pool, machine->count, int32_t);
    state->open = TRD_NEW(pool, machine->count, int32_t);
    if (pool->failed) {
        return false;
    }
    for (int32_t at = 0; at < links; at++) {
        state->share[at] = UNIT;
    }
    state->open_count = machine->count;
    state->parity = machine->weight[0] & state->pick->size & 1;
    for (int32_t node = 0; node < machine->count; node++) {
        state->joining[node] = machine->weight[node];
        state->parity = (machine->weight[node] ^ machine->weight[0]) & 1 ? -1 : state->parity;
    }
    return true;
}

static void set_prices(busy_search *state)
{
    const trd_machine *machine = state->machine;
    for (int32_t node = 0; node < machine->count; node++) {
        state->price[node] = UNIT * state->joining[node];
    }
    for (int32_t node = 0; node < machine->count; node++) {
        const int32_t end = state->fates[node] == OPEN ? machine->start[node + 1] : 0;
        for (int32_t at = machine->start[node]; at < end; at++) {
            const int32_t other = machine->neighbour[at];
            if (other > node && state->fates[other] == OPEN) {
                state->price[node] -= state->share[at];
                state->price[other] -= 2 * UNIT - state->share[at];
            }
        }
    }
}

static void even_prices(busy_search *state)
{
    const trd_machine *machine = state->machine;
    for (int32_t node = 0; node < machine->count; node++) {
        const int32_t end = state->fates[node] == OPEN ? machine->start[node + 1] : 0;
        for (int32_t at = machine->start[node]; at < end; at++) {
            const int32_t other = machine->neighbour[at];
            if (other > node && state->fates[other] == OPEN) {
                const int32_t even = (state->price[node] - state->price[other]) / 2;
                const int32_t more =
                    TRD_CLAMP(even, -state->share[at], 2 * UNIT - state->share[at]);
                state->share[at] += more;
                state->price[node] -= more;
                state->price[other] += more;
            }
        }
    }
    trd_spend(state->budget, machine->count + (int64_t)machine->start[machine->count] *
                                                  state->open_count / machine->count * 2);
}

/* The sum of the `wanted` lowest of `count` values, which it reorders: Hoare's selection. */
static int64_t sum_of_lowest(int32_t *values, int32_t count, int32_t wanted)
{
    for (int32_t low = 0, high = count - 1; low < high && wanted < count;) {
        const int32_t pivot = values[wanted];
        int32_t left = low;
        int32_t right = high;
        while (left <= right) {
            if (values[left] < pivot) {
                left++;
            } else if (values[right] > pivot) {
                right--;
            } else {
                const int32_t value = values[left];
                values[left++] = values[right];
                values[right--] = value;
            }
        }
        low = right < wanted ? left : low;
        high = wanted < left ? right : high;
    }
    int64_t sum = 0;
    for (int32_t at = 0; at < wanted; at++) {
        sum += values[at];
    }
    return sum;
}

static int64_t priced_bound(busy_search *state, int64_t cost, int32_t wanted)
{
    int32_t count = 0;
    for (int32_t node = 0; node < state->machine->count; node++) {
        if (state->fates[node] == OPEN) {
            state->open[count++] = state->price[node];
        }
    }
    const int64_t sum = sum_of_lowest(state->open, count, wanted);
    const int64_t bound = cost + sum / UNIT + (sum % UNIT > 0);
    return bound + (state->parity >= 0 && (bound & 1) != state->parity);
}

void trd_bound_pick(const trd_machine *machine, trd_run *run, trd_pool *pool, trd_pick *pick)
{
    trd_budget budget = trd_budget_new(run, trd_shape_work(run));
    busy_search state = {.budget = &budget, .pick = pick};
    if (start_search(machine, pool, &state)) {
        set_prices(&state);
        for (int sweep = 0; sweep < 1000 && trd_budget_left(&budget); sweep++) {
            even_prices(&state);
        }
        const int64_t bound = priced_bound(&state, 0, pick->size);
        pick->bound = TRD_MAX(pick->bound, bound);
    }
}

/* Deciding a node next to those taken either grows the set or pays for its edge. */
static int32_t node_to_decide(const busy_search *state)
{
    int32_t best = -1;
    int64_t best_key = INT64_MAX;
    for (int32_t node = 0; node < state->machine->count; node++) {
        const int64_t attached = state->machine->weight[node] - state->joining[node];
        const int64_t key = state->price[node] - attached * UNIT;
        if (state->fates[node] == OPEN && key < best_key) {
            best = node;
            best_key = key;
        }
    }
    return best;
}

static void tell_neighbours(busy_search *state, int32_t node, int32_t change)
{
    const trd_machine *machine = state->machine;
    for (int32_t at = machine->start[node]; at < machine->start[node + 1]; at++) {
        state->joining[machine->neighbour[at]] += change;
    }
}

static bool may_improve(busy_search *state, int64_t cost, int32_t wanted)
{
    set_prices(state);
    for (int sweep = 0; sweep < SWEEPS_A_NODE; sweep++) {
        even_prices(state);
    }
    return priced_bound(state, cost, wanted) < state->pick->cost;
}

static void branch(busy_search *state, int64_t cost, int32_t wanted)
{
    trd_pick *pick = state->pick;
    if (++state->visited % 1024 == 0) {
        state->budget->run->nodes += 1024;
    }
    if (wanted == 0 && cost < pick->cost) {
        pick->cost = cost;
        if (cost > 0) { /* only the external edges are shown as progress */
            trd_run_note_cost(state->budget->run, (double)cost);
        }
        for (int32_t node = 0; node < state->machine->count; node++) {
            pick->inside[node] = state->fates[node] == TAKEN;
        }
    }
    if (wanted == 0 || wanted > state->open_count || pick->cost == pick->bound ||
        !trd_budget_left(state->budget) || !may_improve(state, cost, wanted)) {
        return;
    }
    const int32_t node = node_to_decide(state);
    state->open_count--;
    state->fates[node] = TAKEN;
    tell_neighbours(state, node, -2);
    branch(state, cost + state->joining[node], wanted - 1);
    tell_neighbours(state, node, 2);
    state->fates[node] = LEFT;
    branch(state, cost, wanted);
    state->fates[node] = OPEN;
    state->open_count++;
}

void trd_search_picks(const trd_machine *machine, trd_budget *budget, trd_pool *pool,
                      trd_pick *pick)
{
    busy_search state = {.budget = budget, .pick = pick};
    if (start_search(machine, pool, &state)) {
        branch(&state, 0, pick->size);
        budget->run->nodes += state.visited % 1024;
        pick->bound = trd_budget_left(budget) ? pick->cost : pick->bound;
    }
}
