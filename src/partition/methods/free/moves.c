#include "partition/methods/free/moves.h"

#include <math.h>

enum { MOST_VISITED = 48 };

/* Quicker than a branch that cannot be foreseen. */
static const double one_if[] = {0, 1};

bool trd_set_grip(const trd_arena *arena, int32_t node)
{
    const trd_cell_graph *graph = arena->state->graph;
    const trd_link *links = trd_links_of(graph, node);
    const int32_t *owner = &arena->state->owner[node];
    double hold = 0;
    bool touches = false;
    for (int32_t at = 0; at < graph->nodes[node].degree; at++) {
        const bool own = owner[links[at].offset] == *owner;
        hold += own ? links[at].weight : -links[at].weight;
        touches |= !own;
    }
    arena->grips[node] = (trd_grip){(float)hold, graph->nodes[node].face};
    return touches;
}

void trd_team_list(trd_team *team, int32_t node)
{
    if (team->count == team->room) {
        int32_t *grown =
            trd_pool_grow(&team->pool, team->border, &team->room, team->count + 1, sizeof *grown);
        if (grown == NULL) {
            return;
        }
        team->border = grown;
    }
    team->border[team->count++] = node;
}

void trd_list_once(const trd_arena *arena, trd_team *team, int32_t node)
{
    if (arena->marks[node] == 0) {
        arena->marks[node] = TRD_LISTED;
        trd_team_list(team, node);
    }
}

/* Whether the node's neighbours in its part reach each other without it. The search is short, so it
 * may miss a long way round; it never says yes wrongly. */
static bool leaves_one_piece(const trd_arena *arena, const trd_move *step)
{
    const trd_cell_graph *graph = arena->state->graph;
    const trd_link *around = trd_links_of(graph, step->node);
    const int32_t degree = graph->nodes[step->node].degree;
    int32_t visited[MOST_VISITED] = {step->node};
    int32_t count = 1;
    int32_t unreached = 0;
    arena->marks[step->node] |= TRD_VISITED;
    for (int32_t head = 0; head < count && unreached < degree; head++) {
        const trd_link *links = trd_links_of(graph, visited[head]);
        const int32_t most = head == 0 ? 2 : MOST_VISITED;
        for (int32_t at = 0; at < graph->nodes[visited[head]].degree && count < most; at++) {
            const int32_t next = visited[head] + links[at].offset;
            if (trd_owner_of(arena, next) == step->from && !(arena->marks[next] & TRD_VISITED)) {
                arena->marks[next] |= TRD_VISITED;
                visited[count++] = next;
            }
        }
        for (; unreached < degree; unreached++) {
            const int32_t next = step->node + around[unreached].offset;
            if (trd_owner_of(arena, next) == step->from && !(arena->marks[next] & TRD_VISITED)) {
                break;
            }
        }
    }
    for (int32_t at = 0; at < count; at++) {
        arena->marks[visited[at]] &= TRD_LISTED;
    }
    return unreached == degree;
}

/* Adds to `changes` what the move does to the neighbours' share of the loads: of the part that
 * gives, of the one that takes, and of all others. A node that touches very many parts is judged by
 * the first of them. */
static void price_contacts(const trd_arena *arena, const trd_move *step, double *changes)
{
    const trd_free_state *state = arena->state;
    const trd_link *links = trd_links_of(state->graph, step->node);
    trd_contact touched[TRD_MOST_TOUCHED] = {{step->from, 0}, {step->to, 0}};
    int32_t count = 2;
    for (int32_t link = 0; link < state->graph->nodes[step->node].degree; link++) {
        const int32_t part = trd_owner_of(arena, step->node + links[link].offset);
        int32_t at = 0;
        while (at < count && touched[at].part != part) {
            at++;
        }
        if (at < TRD_MOST_TOUCHED) {
            touched[at] = (trd_contact){part, touched[at].links + 1};
            count += at == count;
        }
    }
    const int32_t shared = trd_links_between(state, step->from, step->to);
    const int mutual = (shared + touched[0].links - touched[1].links > 0) - (shared > 0);
    int lost = 0;
    int gained = 0;
    for (int32_t at = 2; at < count; at++) {
        lost += trd_links_between(state, step->from, touched[at].part) == touched[at].links;
        gained += trd_links_between(state, step->to, touched[at].part) == 0;
    }
    changes[0] += state->neighbour_cost * (mutual - lost);
    changes[1] += state->neighbour_cost * (mutual + gained);
    changes[2] += state->neighbour_cost * (gained - lost);
}

/* What a part pays to gain cells, or earns by losing them, under the cap. */
static double price_cells(const trd_arena *arena, int32_t part, int32_t change)
{
    const trd_price *price = &arena->prices[part];
    const double over = (double)arena->state->shares[part].cells - arena->state->most_cells;
    const double rent = price->rent + arena->cell_stiffness * (over + change / 2.0);
    return TRD_MAX(rent, 0) * change + price->fine * (TRD_MAX(over + change, 0) - TRD_MAX(over, 0));
}

static inline double rise_of(const trd_arena *arena, const trd_move *step)
{
    const trd_free_state *state = arena->state;
    const trd_share *from = &state->shares[step->from];
    const trd_share *to = &state->shares[step->to];
    const trd_price *giver = &arena->prices[step->from];
    const trd_price *taker = &arena->prices[step->to];
    double changes[] = {step->from_change, step->to_change, 0};
    if (state->neighbour_cost > 0) {
        price_contacts(arena, step, changes);
    }
    /* The prices halfway through the move are as 1 + tilt to 1 - tilt; this is nearly a tanh. */
    const double gap = giver->bias - taker->bias +
                       arena->stiffness * (from->load - to->load + (changes[0] - changes[1]) / 2);
    const double tilt = (float)gap / sqrtf(4 + (float)gap * (float)gap);
    double rise = (1 + tilt) * changes[0] + (1 - tilt) * changes[1] + changes[2];
    if (state->most_cells < INT32_MAX) {
        const int32_t cells = state->graph->nodes[step->node].cells;
        rise += price_cells(arena, step->from, -cells) + price_cells(arena, step->to, cells);
    }
    if (state->graph->home != NULL) {
        rise += TRD_MIN(giver->toll, taker->toll) *
                (trd_weight_away(state->graph, step->node, step->to) -
                 trd_weight_away(state->graph, step->node, step->from));
    }
    return rise;
}

static void move_contacts(const trd_arena *arena, const trd_move *step)
{
    const trd_link *links = trd_links_of(arena->state->graph, step->node);
    for (int32_t at = 0; at < arena->state->graph->nodes[step->node].degree; at++) {
        const int32_t part = trd_owner_of(arena, step->node + links[at].offset);
        if (part != step->from) {
            trd_add_contact(arena->state, step->from, part, -1);
        }
        if (part != step->to) {
            trd_add_contact(arena->state, step->to, part, 1);
        }
    }
}

void trd_make_move(const trd_arena *arena, trd_team *team, const trd_move *step)
{
    const trd_cell_graph *graph = arena->state->graph;
    const trd_clump *node = &graph->nodes[step->node];
    const trd_link *links = trd_links_of(graph, step->node);
    trd_share *from = &arena->state->shares[step->from];
    trd_share *to = &arena->state->shares[step->to];
    if (arena->state->neighbour_cost > 0) {
        move_contacts(arena, step);
    }
    from->load += step->from_change;
    from->cells -= node->cells;
    from->arrived -= trd_weight_away(graph, step->node, step->from);
    to->load += step->to_change;
    to->cells += node->cells;
    to->arrived += trd_weight_away(graph, step->node, step->to);
    __atomic_store_n(&arena->state->owner[step->node], step->to, __ATOMIC_RELAXED);
    arena->grips[step->node].hold = (float)(node->weight * to->slowness - step->to_change);
    for (int32_t at = 0; at < node->degree; at++) {
        const int32_t next = step->node + links[at].offset;
        const int32_t part = trd_owner_of(arena, next);
        if (part == step->from || part == step->to) {
            arena->grips[next].hold += (float)((4 * (part == step->to) - 2) * links[at].weight);
            trd_list_once(arena, team, next);
        }
    }
}

double trd_judge_move(const trd_arena *arena, trd_move *step)
{
    const trd_free_state *state = arena->state;
    const trd_clump *node = &state->graph->nodes[step->node];
    const trd_link *links = trd_links_of(state->graph, step->node);
    double all = 0;
    double own = 0;
    double theirs = 0;
    for (int32_t at = 0; at < node->degree; at++) {
        const int32_t part = trd_owner_of(arena, step->node + links[at].offset);
        all += links[at].weight;
        own += links[at].weight * one_if[part == step->from];
        theirs += links[at].weight * one_if[part == step->to];
    }
    step->from_change = 2 * own - all - node->weight * state->shares[step->from].slowness;
    step->to_change = all - 2 * theirs + node->weight * state->shares[step->to].slowness;
    return rise_of(arena, step);
}

bool trd_may_move(const trd_arena *arena, const trd_move *step)
{
    const trd_free_state *state = arena->state;
    return state->shares[step->from].cells > state->graph->nodes[step->node].cells &&
           (!arena->connected || leaves_one_piece(arena, step));
}
