#include "partition/methods/free/sweep.h"

/* In units of work. Passing over a node costs 1. */
enum { LOOK_WORK = 10, MOVE_WORK = 10, PIECE_WORK = 15 };
enum { MOST_PEELED = 2048, MOST_BITTEN = 256, PEEL_CANDIDATES = 128, WORK_PER_PEELING = 6 };

/* A draw above this gets a node looked at however firmly it is held, since prices may move it. */
static const float sure_draw = 4.5F;

/* Makes the move if the draw allows it. Returns the work of doing so. */
static inline int try_move(const trd_arena *arena, trd_team *team, trd_move step, double draw)
{
    if (trd_judge_move(arena, &step) > arena->temperature * arena->grips[step.node].heat * draw) {
        return 0;
    }
    if (!trd_may_move(arena, &step)) {
        return PIECE_WORK;
    }
    trd_make_move(arena, team, &step);
    return MOVE_WORK + (arena->connected ? PIECE_WORK : 0);
}

/* The owner of a random neighbour in another part; the node's own if there is none. */
static inline int32_t other_part(const trd_arena *arena, trd_team *team, int32_t node)
{
    const trd_link *links = trd_links_of(arena->state->graph, node);
    const int32_t degree = arena->state->graph->nodes[node].degree;
    const int32_t own = trd_owner_of(arena, node);
    int32_t others[TRD_MOST_TOUCHED + 1];
    int32_t count = 0;
    for (int32_t at = 0; at < degree && count < TRD_MOST_TOUCHED; at++) {
        others[count] = trd_owner_of(arena, node + links[at].offset);
        count += others[count] != own;
    }
    others[count] = own;
    return others[trd_random_below(&team->random, count)];
}

/* Offers the node at a place in the list to a neighbour in the team. A node that no longer touches
 * another part is struck out. */
static inline int look_at(const trd_arena *arena, trd_team *team, int64_t place, double draw)
{
    const int32_t node = team->border[place];
    const trd_move step = {node, trd_owner_of(arena, node), other_part(arena, team, node), 0, 0};
    if (step.to == step.from) {
        arena->marks[node] = 0;
        team->border[place] = -1;
    }
    if (step.to == step.from || arena->prices[step.to].team != team->number) {
        return LOOK_WORK / 2;
    }
    return LOOK_WORK + try_move(arena, team, step, draw);
}

/* A move adds about twice the node's hold to the loads, or more, so most draws rule it out. */
static int64_t sweep_batch(const trd_arena *arena, trd_team *team, int64_t first, int32_t count)
{
    const float *draws = &arena->draws[trd_random_below(&team->random, TRD_DRAWS)];
    const float half = (float)(arena->temperature / 2);
    const int32_t *nodes = team->border + first;
    int32_t chosen[TRD_BATCH + 1] = {0};
    int32_t found = 0;
    for (int32_t at = 0; at < count; at++) {
        const trd_grip grip = arena->grips[nodes[at]];
        chosen[found] = at;
        found += (grip.hold <= half * grip.heat * draws[at]) | (draws[at] > sure_draw);
    }
    /* On a large grid the border does not fit in the cache. */
    const trd_cell_graph *graph = arena->state->graph;
    for (int32_t at = 0; at < found; at++) {
        const int32_t node = nodes[chosen[at]];
        __builtin_prefetch(trd_links_of(graph, node));
        __builtin_prefetch(&arena->state->owner[node]);
    }
    int64_t work = count;
    for (int32_t at = 0; at < found; at++) {
        work += look_at(arena, team, first + chosen[at], draws[chosen[at]]);
    }
    return work;
}

/* Offers any node to any part. That moves islands, and heavy nodes where edges are light. */
static int try_jump(const trd_arena *arena, trd_team *team)
{
    const trd_cell_graph *graph = arena->state->graph;
    const int32_t node = trd_random_below(&team->random, graph->count);
    const int32_t from = trd_owner_of(arena, node);
    const int32_t to = team->parts[trd_random_below(&team->random, team->part_count)];
    if (from == TRD_NO_PART || arena->prices[from].team != team->number || from == to ||
        (arena->connected && graph->nodes[node].degree > 0)) {
        return LOOK_WORK;
    }
    const double draw = arena->draws[trd_random_below(&team->random, TRD_DRAWS)];
    trd_list_once(arena, team, node);
    return LOOK_WORK + try_move(arena, team, (trd_move){node, from, to, 0, 0}, draw);
}

static bool touches(const trd_arena *arena, int32_t node, int32_t part)
{
    const trd_link *links = trd_links_of(arena->state->graph, node);
    for (int32_t at = 0; at < arena->state->graph->nodes[node].degree; at++) {
        if (trd_owner_of(arena, node + links[at].offset) == part) {
            return true;
        }
    }
    return false;
}

/* Lists the giver's nodes outwards from the move's node: a bite of that many, or with a bite of 0
 * those along the taker's border. */
static int32_t find_layer(const trd_arena *arena, const trd_move *first, int32_t bite,
                          int32_t *layer)
{
    const int32_t most = bite > 0 ? bite : MOST_PEELED;
    const trd_cell_graph *graph = arena->state->graph;
    int32_t count = 1;
    layer[0] = first->node;
    arena->marks[first->node] |= TRD_VISITED;
    for (int32_t head = 0; head < count; head++) {
        const trd_link *links = trd_links_of(graph, layer[head]);
        for (int32_t at = 0; at < graph->nodes[layer[head]].degree && count < most; at++) {
            const int32_t next = layer[head] + links[at].offset;
            if (trd_owner_of(arena, next) == first->from && !(arena->marks[next] & TRD_VISITED) &&
                (bite > 0 || touches(arena, next, first->to))) {
                arena->marks[next] |= TRD_VISITED;
                layer[count++] = next;
            }
        }
    }
    for (int32_t at = 0; at < count; at++) {
        arena->marks[layer[at]] &= TRD_LISTED;
    }
    return count;
}

/* A flat wall does not move node by node, since the first few all cost edges. So this hands over a
 * whole layer, and takes back all that came after the best point. */
static int64_t peel(const trd_arena *arena, trd_team *team, trd_move step, int32_t bite)
{
    int32_t layer[MOST_PEELED];
    const int32_t count = find_layer(arena, &step, bite, layer);
    int32_t moved = 0;
    int32_t kept = 0;
    double sum = 0;
    double least = 0;
    for (int32_t at = 0; at < count; at++) {
        step.node = layer[at];
        if (touches(arena, step.node, step.to) && trd_may_move(arena, &step)) {
            sum += trd_judge_move(arena, &step);
            trd_make_move(arena, team, &step);
            layer[moved++] = step.node;
            kept = sum < least ? moved : kept;
            least = TRD_MIN(least, sum);
        }
    }
    while (moved > kept) {
        trd_move back = {layer[--moved], step.to, step.from, 0, 0};
        trd_judge_move(arena, &back);
        trd_make_move(arena, team, &back);
    }
    return (int64_t)count * (2 * (LOOK_WORK + MOVE_WORK) + (arena->connected ? PIECE_WORK : 0));
}

/* Peels where, among a few places, the loads on the two sides differ the most. */
static int64_t try_peel(const trd_arena *arena, trd_team *team)
{
    const trd_share *shares = arena->state->shares;
    trd_move best = {0};
    double widest = 0;
    for (int at = 0; at < PEEL_CANDIDATES; at++) {
        const int32_t node = team->border[trd_random_below(&team->random, (int32_t)team->count)];
        const int32_t from = trd_owner_of(arena, node);
        const int32_t to = other_part(arena, team, node);
        if (arena->prices[to].team == team->number &&
            shares[from].load - shares[to].load > widest) {
            widest = shares[from].load - shares[to].load;
            best = (trd_move){node, from, to, 0, 0};
        }
    }
    return (int64_t)PEEL_CANDIDATES * LOOK_WORK / 2 + (widest > 0 ? peel(arena, team, best, 0) : 0);
}

/* The heaviest part may lie behind a strait, with a border so short that no sample finds it, and
 * that any small move lengthens. */
static int64_t bite_heaviest(const trd_arena *arena, trd_team *team)
{
    const trd_share *shares = arena->state->shares;
    trd_move step = {.from = team->parts[0]};
    for (int32_t at = 1; at < team->part_count; at++) {
        step.from =
            shares[team->parts[at]].load > shares[step.from].load ? team->parts[at] : step.from;
    }
    int32_t seen = 0;
    for (int64_t at = 0; at < team->count; at++) {
        if (trd_owner_of(arena, team->border[at]) == step.from &&
            trd_random_below(&team->random, ++seen) == 0) {
            step.node = team->border[at];
        }
    }
    step.to = seen > 0 ? other_part(arena, team, step.node) : step.from;
    if (step.to == step.from || arena->prices[step.to].team != team->number) {
        return team->count;
    }
    return team->count + peel(arena, team, step, MOST_BITTEN >> trd_random_below(&team->random, 5));
}

static int64_t sweep(const trd_arena *arena, trd_team *team)
{
    const int64_t count = team->count;
    int64_t work = 0;
    for (int64_t first = 0; first < count; first += TRD_BATCH) {
        work += sweep_batch(arena, team, first, (int32_t)TRD_MIN(TRD_BATCH, count - first));
    }
    int64_t kept = 0;
    for (int64_t at = 0; at < team->count; at++) {
        team->border[kept] = team->border[at];
        kept += team->border[at] >= 0;
    }
    team->count = kept;
    return work + try_jump(arena, team);
}

void trd_team_work(const trd_arena *arena, trd_team *team, int64_t work)
{
    team->credit += work;
    team->peel_credit += work / WORK_PER_PEELING;
    for (int turn = 0; team->peel_credit > 0 && team->count > 0; turn++) {
        const bool bite = turn == 0 && trd_random_below(&team->random, 2) == 1;
        const int64_t spent = bite ? bite_heaviest(arena, team) : try_peel(arena, team);
        team->peel_credit -= spent;
        team->credit -= spent;
    }
    team->peel_credit = TRD_MIN(team->peel_credit, 0);
    while (team->credit > 0) {
        team->credit -= sweep(arena, team);
    }
}
