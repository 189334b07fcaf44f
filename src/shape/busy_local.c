/* Local search among the free nodes. Each trial starts from the emptiest place for a cuboid of
 * random proportions. It then grows the set greedily and shrinks it back, or the other way round,
 * by a random amount, which can move a whole row or face; it keeps what is no worse. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "shape/machine.h"

enum { MOST_CHANGE = 4 * TRD_TOPOLOGY_AXES, BUCKETS = 2 * MOST_CHANGE + 1, BATCH = 8 };

/* Nodes are kept in circular lists, by their side and by what it costs to change sides. The lists'
 * heads follow the nodes in `next` and `previous`. */
typedef struct trial {
    const trd_machine *machine;
    trd_random random;
    trd_budget budget;
    bool *inside;
    int32_t *joining; /* what the node adds to the cost, inside the set */
    int32_t *next;
    int32_t *previous;
    int32_t *moved;
    int lowest[2]; /* no list of that side below this holds a node */
    int32_t size;
    int64_t cost;
} trial;

typedef struct trial_batch {
    const trd_machine *machine;
    const trd_pick *pick;
    trd_run *run;
    int64_t first_trial;
    double work;
    bool *inside[BATCH];
    int64_t cost[BATCH];
} trial_batch;

static int32_t head_of(const trial *state, bool inside, int bucket)
{
    return state->machine->count + inside * BUCKETS + bucket;
}

static void enlist(trial *state, int32_t node)
{
    const bool inside = state->inside[node];
    const int bucket = MOST_CHANGE + (inside ? -state->joining[node] : state->joining[node]);
    const int32_t head = head_of(state, inside, bucket);
    state->next[node] = state->next[head];
    state->previous[node] = head;
    state->previous[state->next[head]] = node;
    state->next[head] = node;
    state->lowest[inside] = TRD_MIN(state->lowest[inside], bucket);
}

static void delist(trial *state, int32_t node)
{
    state->next[state->previous[node]] = state->next[node];
    state->previous[state->next[node]] = state->previous[node];
    state->next[node] = state->previous[node] = node;
}

/* Leaves the node itself out of the lists, so that it is not chosen until it is enlisted again. */
static void flip(trial *state, int32_t node)
{
    const trd_machine *machine = state->machine;
    const int sign = state->inside[node] ? -1 : 1;
    delist(state, node);
    state->inside[node] = sign > 0;
    state->size += sign;
    state->cost += (int64_t)sign * state->joining[node];
    for (int32_t at = machine->start[node]; at < machine->start[node + 1]; at++) {
        const int32_t other = machine->neighbour[at];
        state->joining[other] -= 2 * sign;
        if (state->next[other] != other) {
            delist(state, other);
            enlist(state, other);
        }
    }
    trd_spend(&state->budget, 8 + 4 * (int64_t)(machine->start[node + 1] - machine->start[node]));
}

/* The latest in a list are next to the last move, so taking the first keeps to one place. */
static int32_t cheapest(trial *state, bool inside, int32_t skip)
{
    int32_t head = head_of(state, inside, state->lowest[inside]);
    for (; state->next[head] == head; head++) {
        state->lowest[inside]++;
    }
    int32_t node = state->next[head];
    for (; skip > 0 && state->next[node] != head; skip--) {
        node = state->next[node];
    }
    return node;
}

static void swing(trial *state)
{
    const int32_t room = TRD_MIN(state->size, state->machine->count - state->size);
    const int scale = trd_random_between(&state->random, 0, 31 - __builtin_clz((unsigned)room));
    const int32_t count = trd_random_between(&state->random, 1, 1 << scale);
    const bool shrink_first = trd_random_below(&state->random, 2) == 0;
    const int32_t held = trd_random_below(&state->random, 2) == 0 ? count : 1;
    const int64_t before = state->cost;
    for (int32_t at = 0; at < 2 * count; at++) {
        const int32_t skip = at % count == 0 ? trd_random_below(&state->random, 32) : 0;
        state->moved[at] = cheapest(state, shrink_first == (at < count), skip);
        flip(state, state->moved[at]);
        if (at >= held) {
            enlist(state, state->moved[at]);
        }
    }
    for (int32_t at = 0; at < held; at++) {
        enlist(state, state->moved[at]);
    }
    const bool worse = state->cost > before;
    for (int32_t at = 2 * count - 1; at >= 0 && worse; at--) {
        flip(state, state->moved[at]);
        enlist(state, state->moved[at]);
    }
}

/* Grows sides at random rates, with some axes spanned, up to the volume that should hold enough. */
static void random_cuboid(trial *state, int32_t wanted, int64_t *size)
{
    const trd_topology *topology = state->machine->topology;
    const double crowded = (double)topology->nodes / state->machine->count;
    const double volume = wanted * (0.8 + (1.2 * crowded - 0.8) * trd_random_real(&state->random));
    const double spread = 2 * trd_random_real(&state->random);
    double rate[TRD_TOPOLOGY_AXES] = {0};
    for (int axis = 0; axis < topology->axes; axis++) {
        const double side = (double)topology->side[axis];
        const bool span = side * side <= 2 * volume && trd_random_below(&state->random, 4) == 0;
        rate[axis] = span ? side : 1 + spread * trd_random_real(&state->random);
        size[axis] = 1;
    }
    while ((double)trd_volume(topology->axes, size) < fmin(volume, (double)topology->nodes)) {
        int slowest = 0;
        double least = HUGE_VAL;
        for (int axis = 0; axis < topology->axes; axis++) {
            if (size[axis] < topology->side[axis] && (double)size[axis] / rate[axis] < least) {
                least = (double)size[axis] / rate[axis];
                slowest = axis;
            }
        }
        size[slowest]++;
    }
}

/* The edges that the walls of open axes spare a cuboid at this node. */
static int64_t sheltered(const trd_topology *topology, const int64_t *size, int64_t node)
{
    int64_t start[TRD_TOPOLOGY_AXES];
    trd_node_position(topology, node, start);
    int64_t edges = 0;
    for (int axis = 0; axis < topology->axes; axis++) {
        if (trd_axis_cut(topology, axis) == 1 &&
            (start[axis] == 0 || start[axis] + size[axis] == topology->side[axis])) {
            edges += trd_volume(topology->axes, size) / size[axis];
        }
    }
    return edges;
}

static void seed(trial *state, int32_t wanted, trd_pool *scratch)
{
    const trd_topology *topology = state->machine->topology;
    trd_cuboid cuboid = {{0}, {0}};
    random_cuboid(state, wanted, cuboid.size);
    const int64_t volume = trd_volume(topology->axes, cuboid.size);
    int32_t *counts = TRD_NEW(scratch, 2 * topology->nodes, int32_t);
    int64_t *nodes = TRD_NEW(scratch, volume, int64_t);
    if (scratch->failed) {
        return;
    }
    trd_count_free(state->machine, cuboid.size, counts, counts + topology->nodes);
    /* A busy node costs about an edge in each direction; noise spreads the trials. */
    const double per_node = 2.0 * topology->axes;
    const double noise = 1 + 2 * per_node * trd_random_real(&state->random);
    const double most_shelter = (double)sheltered(topology, cuboid.size, 0);
    const double walls = state->machine->weight[0] > 0; /* they save only external edges */
    double best = -1;
    for (int64_t node = 0; node < topology->nodes; node++) {
        double score = per_node * counts[node] + noise * trd_random_real(&state->random);
        if (counts[node] >= 0 && score + walls * most_shelter > best) {
            score += walls * (double)sheltered(topology, cuboid.size, node);
            if (score > best) {
                best = score;
                trd_node_position(topology, node, cuboid.start);
            }
        }
    }
    trd_list_nodes(topology, &cuboid, 1, nodes);
    for (int64_t at = 0; at < volume; at++) {
        const int32_t node = state->machine->index[nodes[at]];
        if (node >= 0) {
            flip(state, node);
            enlist(state, node);
        }
    }
}

static void run_trial(void *context, int64_t task, trd_pool *scratch)
{
    trial_batch *batch = context;
    const trd_machine *machine = batch->machine;
    const int32_t wanted = batch->pick->size;
    const int32_t links = machine->count + 2 * BUCKETS;
    trial state = {.machine = machine,
                   .random =
                       trd_random_new(batch->run->seed, (uint64_t)(batch->first_trial + task)),
                   .budget = trd_budget_new(batch->run, HUGE_VAL),
                   .inside = batch->inside[task],
                   .joining = TRD_NEW(scratch, machine->count, int32_t),
                   .next = TRD_NEW(scratch, links, int32_t),
                   .previous = TRD_NEW(scratch, links, int32_t),
                   .moved = TRD_NEW(scratch, machine->count, int32_t)};
    batch->cost[task] = INT64_MAX;
    if (scratch->failed || (batch->first_trial + task > 0 && trd_run_poll(batch->run))) {
        return;
    }
    for (int32_t head = machine->count; head < links; head++) {
        state.next[head] = state.previous[head] = head;
    }
    for (int32_t node = 0; node < machine->count; node++) {
        state.inside[node] = false;
        state.joining[node] = machine->weight[node];
        enlist(&state, node);
    }
    seed(&state, wanted, scratch);
    while (state.size != wanted) {
        const int32_t node = cheapest(&state, state.size > wanted, 0);
        flip(&state, node);
        enlist(&state, node);
    }
    state.budget = trd_budget_new(batch->run, batch->work);
    while (wanted < machine->count && state.cost > batch->pick->bound &&
           trd_budget_left(&state.budget)) {
        swing(&state);
    }
    batch->cost[task] = state.cost;
}

void trd_improve_pick(const trd_machine *machine, trd_run *run, trd_pool *pool, trd_pick *pick)
{
    const trd_topology *topology = machine->topology;
    const double total = trd_by_effort(run, 1e7, 2e8, 3e9);
    const int32_t smaller = TRD_MIN(pick->size, machine->count - pick->size);
    const double setup = (double)topology->nodes * (10 + 2 * topology->axes);
    trial_batch batch = {.machine = machine, .pick = pick, .run = run};
    batch.work = fmin(total / BATCH, trd_by_effort(run, 2e3, 1e4, 3e4) * (smaller + 1));
    const double trials = fmin(total / (setup + batch.work), trd_by_effort(run, 16, 256, 2048));
    for (int task = 0; task < BATCH; task++) {
        batch.inside[task] = TRD_NEW(pool, machine->count, bool);
    }
    while (!pool->failed && pick->cost > pick->bound && (double)batch.first_trial < trials) {
        trd_run_tasks(run, BATCH, run_trial, &batch, pool);
        for (int task = 0; task < BATCH; task++) {
            if (batch.cost[task] < pick->cost) {
                pick->cost = batch.cost[task];
                memcpy(pick->inside, batch.inside[task], (size_t)machine->count * sizeof(bool));
            }
        }
        batch.first_trial += BATCH;
    }
}
