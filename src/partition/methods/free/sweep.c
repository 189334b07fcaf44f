#include "partition/methods/free/sweep.h"

/* In units of work. Passing over a node costs 1. */
enum { LOOK_WORK = 10, MOVE_WORK = 10, PIECE_WORK = 15 };
enum { MOST_PEELED = 2048, MOST_BITTEN = 256, PEEL_CANDIDATES = 128, WORK_PER_PEELING = 6 };

/* A draw above this gets a node looked at however firmly it is held, since prices may move it. */
static const float sure_draw = 4.5F;

static inline int look_work(const trd_annealing_state *annealing)
{
    const trd_nets *nets = annealing->state->graph->nets;
    return LOOK_WORK + (nets != NULL ? nets->look_work : 0);
}

static int random_phase(const trd_annealing_state *annealing, trd_thread_group *group)
{
    const trd_free_state *state = annealing->state;
    return state->surplus != NULL ? trd_random_below(&group->random, state->graph->phases) : 0;
}

/* Makes the move if the draw allows it. Returns the work of doing so. */
static inline int try_move(const trd_annealing_state *annealing, trd_thread_group *group,
                           trd_move step, double draw)
{
    if (trd_judge_move(annealing, &step) >
        annealing->temperature * annealing->gains[step.node].heat * draw) {
        return 0;
    }
    if (!trd_may_move(annealing, &step)) {
        return PIECE_WORK;
    }
    trd_make_move(annealing, group, &step);
    return MOVE_WORK + (annealing->connected ? PIECE_WORK : 0);
}

/* The owner of a random neighbour in another part; the node's own if there is none. */
static inline int32_t other_part(const trd_annealing_state *annealing, trd_thread_group *group,
                                 int32_t node)
{
    const trd_link *links = trd_links_of(annealing->state->graph, node);
    const int32_t degree = annealing->state->graph->nodes[node].degree;
    const int32_t own = trd_owner_of(annealing, node);
    int32_t others[TRD_MOST_TOUCHED + 1];
    int32_t count = 0;
    for (int32_t at = 0; at < degree && count < TRD_MOST_TOUCHED; at++) {
        others[count] = trd_owner_of(annealing, node + links[at].offset);
        count += others[count] != own;
    }
    others[count] = own;
    return others[trd_random_below(&group->random, count)];
}

/* Offers the node at a place in the list to a neighbour in the group. A node that no longer touches
 * another part is struck out. */
static inline int look_at(const trd_annealing_state *annealing, trd_thread_group *group,
                          int64_t place, double draw)
{
    const int32_t node = group->border[place];
    const trd_move step = {node, trd_owner_of(annealing, node), other_part(annealing, group, node),
                           0, 0};
    if (step.to == step.from) {
        annealing->marks[node] = 0;
        group->border[place] = -1;
    }
    if (step.to == step.from || annealing->prices[step.to].group != group->number) {
        return LOOK_WORK / 2;
    }
    return look_work(annealing) + try_move(annealing, group, step, draw);
}

/* A move adds about twice the node's hold to the loads, or more, so most draws rule it out. */
static int64_t sweep_batch(const trd_annealing_state *annealing, trd_thread_group *group,
                           int64_t first, int32_t count)
{
    const float *draws = &annealing->draws[trd_random_below(&group->random, TRD_DRAWS)];
    const float half = (float)(annealing->temperature / 2);
    const int32_t *nodes = group->border + first;
    int32_t chosen[TRD_BATCH + 1] = {0};
    int32_t found = 0;
    for (int32_t at = 0; at < count; at++) {
        const trd_cached_gain cached = annealing->gains[nodes[at]];
        chosen[found] = at;
        found += (cached.loss <= half * cached.heat * draws[at]) | (draws[at] > sure_draw);
    }
    /* On a large grid the border does not fit in the cache. */
    const trd_cell_graph *graph = annealing->state->graph;
    for (int32_t at = 0; at < found; at++) {
        const int32_t node = nodes[chosen[at]];
        __builtin_prefetch(trd_links_of(graph, node));
        __builtin_prefetch(&annealing->state->owner[node]);
    }
    int64_t work = count;
    for (int32_t at = 0; at < found; at++) {
        work += look_at(annealing, group, first + chosen[at], draws[chosen[at]]);
    }
    return work;
}

/* Offers any node to any part. That moves islands, and heavy nodes where edges are light. */
static int try_jump(const trd_annealing_state *annealing, trd_thread_group *group)
{
    const trd_cell_graph *graph = annealing->state->graph;
    const int32_t node = trd_random_below(&group->random, graph->count);
    const int32_t from = trd_owner_of(annealing, node);
    const int32_t to = group->parts[trd_random_below(&group->random, group->part_count)];
    if (from == TRD_NO_PART || annealing->prices[from].group != group->number || from == to ||
        (annealing->connected && graph->nodes[node].degree > 0)) {
        return LOOK_WORK;
    }
    const double draw = annealing->draws[trd_random_below(&group->random, TRD_DRAWS)];
    trd_list_once(annealing, group, node);
    return look_work(annealing) +
           try_move(annealing, group, (trd_move){node, from, to, 0, 0}, draw);
}

static bool touches(const trd_annealing_state *annealing, int32_t node, int32_t part)
{
    const trd_link *links = trd_links_of(annealing->state->graph, node);
    for (int32_t at = 0; at < annealing->state->graph->nodes[node].degree; at++) {
        if (trd_owner_of(annealing, node + links[at].offset) == part) {
            return true;
        }
    }
    return false;
}

/* Lists the giver's nodes outwards from the move's node: a bite of that many, or with a bite of 0
 * those along the taker's border. */
static int32_t find_layer(const trd_annealing_state *annealing, const trd_move *first, int32_t bite,
                          int32_t *layer)
{
    const int32_t most = bite > 0 ? bite : MOST_PEELED;
    const trd_cell_graph *graph = annealing->state->graph;
    int32_t count = 1;
    layer[0] = first->node;
    annealing->marks[first->node] |= TRD_VISITED;
    for (int32_t head = 0; head < count; head++) {
        const trd_link *links = trd_links_of(graph, layer[head]);
        for (int32_t at = 0; at < graph->nodes[layer[head]].degree && count < most; at++) {
            const int32_t next = layer[head] + links[at].offset;
            if (trd_owner_of(annealing, next) == first->from &&
                !(annealing->marks[next] & TRD_VISITED) &&
                (bite > 0 || touches(annealing, next, first->to))) {
                annealing->marks[next] |= TRD_VISITED;
                layer[count++] = next;
            }
        }
    }
    for (int32_t at = 0; at < count; at++) {
        annealing->marks[layer[at]] &= TRD_LISTED;
    }
    return count;
}

/* A flat wall does not move node by node, since the first few all cost edges. So this hands over a
 * whole layer, and takes back all that came after the best point. */
static int64_t peel(const trd_annealing_state *annealing, trd_thread_group *group, trd_move step,
                    int32_t bite)
{
    int32_t layer[MOST_PEELED];
    const int32_t count = find_layer(annealing, &step, bite, layer);
    int32_t moved = 0;
    int32_t kept = 0;
    double sum = 0;
    double least = 0;
    for (int32_t at = 0; at < count; at++) {
        step.node = layer[at];
        if (touches(annealing, step.node, step.to) && trd_may_move(annealing, &step)) {
            sum += trd_judge_move(annealing, &step);
            trd_make_move(annealing, group, &step);
            layer[moved++] = step.node;
            kept = sum < least ? moved : kept;
            least = TRD_MIN(least, sum);
        }
    }
    while (moved > kept) {
        trd_move back = {layer[--moved], step.to, step.from, 0, 0};
        trd_judge_move(annealing, &back);
        trd_make_move(annealing, group, &back);
    }
    return (int64_t)count * (2 * ((int64_t)look_work(annealing) + MOVE_WORK) +
                             (annealing->connected ? PIECE_WORK : 0));
}

/* Peels where, among a few places, the loads on the two sides differ the most. */
static int64_t try_peel(const trd_annealing_state *annealing, trd_thread_group *group)
{
    const trd_free_state *state = annealing->state;
    const int phase = random_phase(annealing, group);
    trd_move best = {0};
    double widest = 0;
    for (int at = 0; at < PEEL_CANDIDATES; at++) {
        const int32_t node = group->border[trd_random_below(&group->random, (int32_t)group->count)];
        const int32_t from = trd_owner_of(annealing, node);
        const int32_t to = other_part(annealing, group, node);
        if (annealing->prices[to].group != group->number) {
            continue;
        }
        const double gap = trd_phase_load(state, from, phase) - trd_phase_load(state, to, phase);
        if (gap > widest) {
            widest = gap;
            best = (trd_move){node, from, to, 0, 0};
        }
    }
    return (int64_t)PEEL_CANDIDATES * LOOK_WORK / 2 +
           (widest > 0 ? peel(annealing, group, best, 0) : 0);
}

/* The heaviest part may lie behind a strait, with a border so short that no sample finds it, and
 * that any small move lengthens. */
static int64_t shrink_heaviest(const trd_annealing_state *annealing, trd_thread_group *group)
{
    const trd_free_state *state = annealing->state;
    const int phase = random_phase(annealing, group);
    trd_move step = {.from = group->parts[0]};
    for (int32_t at = 1; at < group->part_count; at++) {
        if (trd_phase_load(state, group->parts[at], phase) >
            trd_phase_load(state, step.from, phase)) {
            step.from = group->parts[at];
        }
    }
    int32_t seen = 0;
    for (int64_t at = 0; at < group->count; at++) {
        if (trd_owner_of(annealing, group->border[at]) == step.from &&
            trd_random_below(&group->random, ++seen) == 0) {
            step.node = group->border[at];
        }
    }
    step.to = seen > 0 ? other_part(annealing, group, step.node) : step.from;
    if (step.to == step.from || annealing->prices[step.to].group != group->number) {
        return group->count;
    }
    return group->count +
           peel(annealing, group, step, MOST_BITTEN >> trd_random_below(&group->random, 5));
}

static int64_t sweep(const trd_annealing_state *annealing, trd_thread_group *group)
{
    const int64_t count = group->count;
    int64_t work = 0;
    for (int64_t first = 0; first < count; first += TRD_BATCH) {
        work += sweep_batch(annealing, group, first, (int32_t)TRD_MIN(TRD_BATCH, count - first));
    }
    int64_t kept = 0;
    for (int64_t at = 0; at < group->count; at++) {
        group->border[kept] = group->border[at];
        kept += group->border[at] >= 0;
    }
    group->count = kept;
    return work + try_jump(annealing, group);
}

void trd_group_work(const trd_annealing_state *annealing, trd_thread_group *group, int64_t work)
{
    group->credit += work;
    group->peel_credit += work / WORK_PER_PEELING;
    for (int turn = 0; group->peel_credit > 0 && group->count > 0; turn++) {
        const bool bite = turn == 0 && trd_random_below(&group->random, 2) == 1;
        const int64_t spent = bite ? shrink_heaviest(annealing, group) : try_peel(annealing, group);
        group->peel_credit -= spent;
        group->credit -= spent;
    }
    group->peel_credit = TRD_MIN(group->peel_credit, 0);
    while (group->credit > 0) {
        group->credit -= sweep(annealing, group);
    }
}
