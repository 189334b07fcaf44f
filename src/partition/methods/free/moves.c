#include "partition/methods/free/moves.h"

#include <math.h>

enum { MOST_VISITED = 48 };

/* Quicker than a branch that cannot be foreseen. */
static const double one_if[] = {0, 1};

bool trd_cache_gain(const trd_annealing_state *annealing, int32_t node)
{
    const trd_cell_graph *graph = annealing->state->graph;
    const trd_link *links = trd_links_of(graph, node);
    const int32_t *owner = &annealing->state->owner[node];
    double loss = 0;
    bool touches = false;
    for (int32_t at = 0; at < graph->nodes[node].degree; at++) {
        const bool own = owner[links[at].offset] == *owner;
        loss += own ? links[at].weight : -links[at].weight;
        touches |= !own;
    }
    annealing->gains[node] = (trd_cached_gain){(float)loss, graph->nodes[node].face};
    return touches;
}

void trd_group_list(trd_thread_group *group, int32_t node)
{
    if (group->count == group->room) {
        int32_t *grown = trd_pool_grow(&group->pool, group->border, &group->room, group->count + 1,
                                       sizeof *grown);
        if (grown == NULL) {
            return;
        }
        group->border = grown;
    }
    group->border[group->count++] = node;
}

void trd_list_once(const trd_annealing_state *annealing, trd_thread_group *group, int32_t node)
{
    if (annealing->marks[node] == 0) {
        annealing->marks[node] = TRD_LISTED;
        trd_group_list(group, node);
    }
}

/* Whether the node's neighbours in its part reach each other without it. The search is short, so it
 * may miss a long way round; it never says yes wrongly. */
static bool leaves_one_piece(const trd_annealing_state *annealing, const trd_move *step)
{
    const trd_cell_graph *graph = annealing->state->graph;
    const trd_link *around = trd_links_of(graph, step->node);
    const int32_t degree = graph->nodes[step->node].degree;
    int32_t visited[MOST_VISITED] = {step->node};
    int32_t count = 1;
    int32_t unreached = 0;
    annealing->marks[step->node] |= TRD_VISITED;
    for (int32_t head = 0; head < count && unreached < degree; head++) {
        const trd_link *links = trd_links_of(graph, visited[head]);
        const int32_t most = head == 0 ? 2 : MOST_VISITED;
        for (int32_t at = 0; at < graph->nodes[visited[head]].degree && count < most; at++) {
            const int32_t next = visited[head] + links[at].offset;
            if (trd_owner_of(annealing, next) == step->from &&
                !(annealing->marks[next] & TRD_VISITED)) {
                annealing->marks[next] |= TRD_VISITED;
                visited[count++] = next;
            }
        }
        for (; unreached < degree; unreached++) {
            const int32_t next = step->node + around[unreached].offset;
            if (trd_owner_of(annealing, next) == step->from &&
                !(annealing->marks[next] & TRD_VISITED)) {
                break;
            }
        }
    }
    for (int32_t at = 0; at < count; at++) {
        annealing->marks[visited[at]] &= TRD_LISTED;
    }
    return unreached == degree;
}

/* Adds to `changes` what the move does to the neighbours' share of the loads: of the part that
 * gives, of the one that takes, and of all others. A node that touches very many parts is judged by
 * the first of them. */
static void price_contacts(const trd_annealing_state *annealing, const trd_move *step,
                           double *changes)
{
    const trd_free_state *state = annealing->state;
    const trd_link *links = trd_links_of(state->graph, step->node);
    trd_contact touched[TRD_MOST_TOUCHED] = {{step->from, 0}, {step->to, 0}};
    int32_t count = 2;
    for (int32_t link = 0; link < state->graph->nodes[step->node].degree; link++) {
        const int32_t part = trd_owner_of(annealing, step->node + links[link].offset);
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
static double price_cells(const trd_annealing_state *annealing, int32_t part, int32_t change)
{
    const trd_price *price = &annealing->prices[part];
    const double over = (double)annealing->state->shares[part].cells - annealing->state->most_cells;
    const double cap_multiplier =
        price->cap_multiplier + annealing->cell_stiffness * (over + change / 2.0);
    return TRD_MAX(cap_multiplier, 0) * change +
           price->cap_penalty * (TRD_MAX(over + change, 0) - TRD_MAX(over, 0));
}

static inline double rise_of(const trd_annealing_state *annealing, const trd_move *step)
{
    const trd_free_state *state = annealing->state;
    const trd_share *from = &state->shares[step->from];
    const trd_share *to = &state->shares[step->to];
    const trd_price *giver = &annealing->prices[step->from];
    const trd_price *taker = &annealing->prices[step->to];
    double changes[] = {step->from_change, step->to_change, 0};
    if (state->neighbour_cost > 0) {
        price_contacts(annealing, step, changes);
    }
    /* The prices halfway through the move are as 1 + tilt to 1 - tilt; this is nearly a tanh. */
    const double gap =
        giver->bias - taker->bias +
        annealing->stiffness * (from->load - to->load + (changes[0] - changes[1]) / 2);
    const double tilt = (float)gap / sqrtf(4 + (float)gap * (float)gap);
    double rise = (1 + tilt) * changes[0] + (1 - tilt) * changes[1] + changes[2];
    if (state->most_cells < INT32_MAX) {
        const int32_t cells = state->graph->nodes[step->node].cells;
        rise +=
            price_cells(annealing, step->from, -cells) + price_cells(annealing, step->to, cells);
    }
    if (state->graph->home != NULL) {
        rise += TRD_MIN(giver->migration_cost, taker->migration_cost) *
                (trd_weight_away(state->graph, step->node, step->to) -
                 trd_weight_away(state->graph, step->node, step->from));
    }
    return rise;
}

static void move_contacts(const trd_annealing_state *annealing, const trd_move *step)
{
    const trd_link *links = trd_links_of(annealing->state->graph, step->node);
    for (int32_t at = 0; at < annealing->state->graph->nodes[step->node].degree; at++) {
        const int32_t part = trd_owner_of(annealing, step->node + links[at].offset);
        if (part != step->from) {
            trd_add_contact(annealing->state, step->from, part, -1);
        }
        if (part != step->to) {
            trd_add_contact(annealing->state, step->to, part, 1);
        }
    }
}

void trd_make_move(const trd_annealing_state *annealing, trd_thread_group *group,
                   const trd_move *step)
{
    const trd_cell_graph *graph = annealing->state->graph;
    const trd_cell_vertex *node = &graph->nodes[step->node];
    const trd_link *links = trd_links_of(graph, step->node);
    trd_share *from = &annealing->state->shares[step->from];
    trd_share *to = &annealing->state->shares[step->to];
    if (annealing->state->neighbour_cost > 0) {
        move_contacts(annealing, step);
    }
    from->load += step->from_change;
    from->cells -= node->cells;
    from->arrived -= trd_weight_away(graph, step->node, step->from);
    to->load += step->to_change;
    to->cells += node->cells;
    to->arrived += trd_weight_away(graph, step->node, step->to);
    __atomic_store_n(&annealing->state->owner[step->node], step->to, __ATOMIC_RELAXED);
    annealing->gains[step->node].loss = (float)(node->weight * to->slowness - step->to_change);
    for (int32_t at = 0; at < node->degree; at++) {
        const int32_t next = step->node + links[at].offset;
        const int32_t part = trd_owner_of(annealing, next);
        if (part == step->from || part == step->to) {
            annealing->gains[next].loss += (float)((4 * (part == step->to) - 2) * links[at].weight);
            trd_list_once(annealing, group, next);
        }
    }
}

double trd_judge_move(const trd_annealing_state *annealing, trd_move *step)
{
    const trd_free_state *state = annealing->state;
    const trd_cell_vertex *node = &state->graph->nodes[step->node];
    const trd_link *links = trd_links_of(state->graph, step->node);
    double all = 0;
    double own = 0;
    double theirs = 0;
    for (int32_t at = 0; at < node->degree; at++) {
        const int32_t part = trd_owner_of(annealing, step->node + links[at].offset);
        all += links[at].weight;
        own += links[at].weight * one_if[part == step->from];
        theirs += links[at].weight * one_if[part == step->to];
    }
    step->from_change = 2 * own - all - node->weight * state->shares[step->from].slowness;
    step->to_change = all - 2 * theirs + node->weight * state->shares[step->to].slowness;
    return rise_of(annealing, step);
}

bool trd_may_move(const trd_annealing_state *annealing, const trd_move *step)
{
    const trd_free_state *state = annealing->state;
    return state->shares[step->from].cells > state->graph->nodes[step->node].cells &&
           (!annealing->connected || leaves_one_piece(annealing, step));
}
