/* The search builds one whole part at a time, under a limit T on the loads. The first free node
 * must be in some part, so the next part starts there; parts of one speed and cap are alike, so one
 * of them stands for all. Each free node that the part touches is then taken or shut out. Once
 * there is no such node, the part either ends or starts another piece at a later free node. So
 * every partition comes up once. A branch is cut only for these reasons:
 *
 * 1. The part's load is at least its weight, its edges to nodes that are shut out or in earlier
 *    parts, and for each undecided node that it touches the lesser of that node's weight and the
 *    edges to it. That exceeds T.
 * 2. The parts still to be made share the free weight W. They pay for the edges E to earlier parts,
 *    and twice for the edges X from this part to nodes shut out. Each has weight + speed x halo <=
 *    speed x T, so W + slowest x (E + 2 X) <= T x (the sum of their speeds); and the same holds for
 *    the later parts alone, with what they are known to get. One of the two fails.
 * 3. A part of m cells has at least m times the lightest weight, and C(m) edges. Let M be the
 *    largest m for which that fits T and the cap. This part has more than M, or leaves the later
 *    parts more than M each, or less than a node each.
 *
 * With several phases, a load here is the mean of the part's loads in them: its summed weight at
 * that many times its speed, and its mean halo. The largest of the phases' largest loads is at
 * least that mean, and their sum at least that many times it. So T is the limit on the cost, or its
 * share.
 *
 * With ghosts the edges weigh nothing above, and the load in 1 has instead the ghosts that the part
 * is sure of: those that one of its nodes reads, and that are land, shut out, or in an earlier
 * part.
 *
 * A complete plan is measured afresh, with its neighbours and pieces. */
#include "partition/methods/free/enumerate.h"

#include "partition/methods/free/repair.h"

enum { NODE_WORK = 20, MOST = TRD_MOST_ENUMERATED };

enum { UNTOUCHED, TOUCHED, SHUT, TAKEN };

/* Pruning gives way by this factor, for the rounding of divisions by speeds. */
static const double slack = 1 + 1e-12;

/* The nodes that no finished part holds, and the parts that are to share them. */
typedef struct rest_of_grid {
    double weight;
    double border; /* the edges to finished parts */
    double speed;
    int32_t cells;
    int32_t nodes;
    int32_t parts;
} rest_of_grid;

/* A part being built. */
typedef struct draft {
    int32_t part;
    double speed;
    const rest_of_grid *rest; /* with this part */
    double weight;
    double old_halo; /* the edges to finished parts */
    double new_halo; /* the edges to nodes shut out */
    double ghosts;
    double due; /* the least that undecided nodes will add */
    double shut_weight;
    double shut_border;
    int32_t shut_cells;
    int32_t cells;
    int32_t nodes;
    int32_t head; /* the nodes that it has touched are queue[..tail], and undecided from head */
    int32_t tail;
} draft;

static void start_part(trd_enumerator *all, const rest_of_grid *left);

static void set_limit(trd_enumerator *all, double limit)
{
    const trd_problem *problem = &all->best->search->request->problem;
    all->limit = limit;
    all->room = limit * slack / trd_terms_of(&all->plan);
    all->most_cells = (int32_t)fmin(all->plan.request->max_cells,
                                    (double)(problem->existing - all->plan.parts + 1));
    while (all->least_load != NULL && all->most_cells > 0 &&
           all->least_load[all->most_cells] > limit * slack) {
        all->most_cells--;
    }
}

double trd_below_best(const trd_free_best *best)
{
    const trd_search *search = best->search;
    const bool whole = search->request->problem.whole && search->earlier == NULL;
    return whole ? best->value - search->request->problem.grain
                 : best->value * (1 - TRD_FREE_MARGIN);
}

static bool is_connected(const trd_enumerator *all)
{
    int32_t piece[MOST];
    int32_t first[MOST];
    int32_t pieces = 0;
    trd_label_pieces(&all->graph, all->owner, piece, first);
    for (int32_t node = 0; node < all->graph.count; node++) {
        if (piece[node] < pieces) {
            continue;
        }
        for (int32_t at = 0; at < pieces; at++) {
            if (all->owner[first[at]] == all->owner[node] &&
                all->body[first[at]] == all->body[node]) {
                return false;
            }
        }
        first[pieces++] = node;
    }
    return true;
}

/* The last part takes what is left. */
static void finish_plan(trd_enumerator *all, int32_t last)
{
    trd_free_best *best = all->best;
    const int32_t count = all->graph.count;
    for (int32_t node = 0; node < count; node++) {
        all->owner[node] = all->owner[node] == TRD_NO_PART ? last : all->owner[node];
    }
    trd_spend(&all->budget, (int64_t)NODE_WORK * count);
    trd_free_measure(&all->plan);
    const double value = trd_free_value(&all->plan);
    if (value <= all->limit && value < best->value &&
        (!best->search->request->connected || is_connected(all))) {
        best->value = value;
        for (int32_t node = 0; node < count; node++) {
            best->owner[all->original[node]] = all->owner[node];
        }
        trd_note_cost(best->search, value);
        set_limit(all, trd_below_best(best));
        all->budget.left = trd_free_solved(best) ? 0 : all->budget.left;
    }
    for (int32_t node = 0; node < count; node++) {
        all->owner[node] = all->owner[node] == last ? TRD_NO_PART : all->owner[node];
    }
}

static bool may_fit(const trd_enumerator *all, const draft *part)
{
    const rest_of_grid *rest = part->rest;
    const int64_t later = rest->parts - 1;
    const double load =
        part->weight / part->speed + part->old_halo + part->new_halo + part->due + part->ghosts;
    const double together = rest->weight + all->slowest * (rest->border + 2 * part->new_halo);
    const double others = part->shut_weight + all->slowest * (part->shut_border + part->new_halo);
    const double room = all->room;
    return load <= room && together <= room * rest->speed &&
           others <= room * (rest->speed * slack - part->speed) && part->cells <= all->most_cells &&
           part->cells <= trd_cap_of(all->plan.request, part->part) &&
           part->shut_cells <= later * all->most_cells &&
           rest->cells <= (later + 1) * all->most_cells && rest->nodes - part->nodes >= later;
}

static double due_of(const trd_enumerator *all, const draft *part, const trd_workspace *space,
                     int32_t node)
{
    const double weight = all->graph.nodes[node].weight / part->speed;
    return TRD_MIN(weight, space->pull[node]);
}

/* Whether the part has one of the net's pins other than `node`. */
static bool has_pin(const trd_enumerator *all, int32_t part, int32_t net, int32_t node)
{
    const trd_nets *nets = all->graph.nets;
    for (int64_t at = nets->first_pin[net]; at < nets->first_pin[net + 1]; at++) {
        if (nets->pins[at] != node && all->owner[nets->pins[at]] == part) {
            return true;
        }
    }
    return false;
}

/* The ghosts that the part has become sure of by taking a node, or by shutting it out. */
static double new_ghosts(const trd_enumerator *all, int32_t part, const trd_workspace *space,
                         int32_t node)
{
    const trd_nets *nets = all->graph.nets;
    double sum = 0;
    for (int64_t at = nets->first_net[node]; at < nets->first_net[node + 1]; at++) {
        const int32_t net = nets->nets[at];
        const int32_t holder = nets->holders[net];
        const bool outside = holder == TRD_NO_HOLDER ||
                             (all->owner[holder] != TRD_NO_PART ? all->owner[holder] != part
                                                                : space->status[holder] == SHUT);
        const bool sure = space->status[node] == TAKEN
                              ? outside && !has_pin(all, part, net, node)
                              : holder == node && has_pin(all, part, net, node);
        for (int phase = 0; sure && phase < nets->phases; phase++) {
            sum += trd_prices_of(nets, net)[phase];
        }
    }
    return sum / nets->phases;
}

static draft take(trd_enumerator *all, draft part, trd_workspace *space, int32_t node)
{
    const trd_link *links = trd_links_of(&all->graph, node);
    part.due -= due_of(all, &part, space, node);
    part.weight += all->graph.nodes[node].weight;
    part.cells += all->graph.nodes[node].cells;
    part.nodes++;
    space->status[node] = TAKEN;
    all->owner[node] = part.part;
    part.ghosts += all->graph.nets != NULL ? new_ghosts(all, part.part, space, node) : 0;
    for (int32_t at = 0; at < all->graph.nodes[node].degree; at++) {
        const int32_t next = node + links[at].offset;
        if (all->owner[next] != TRD_NO_PART) {
            part.old_halo += all->owner[next] != part.part ? links[at].weight : 0;
        } else if (space->status[next] == SHUT) {
            part.new_halo += links[at].weight;
        } else {
            part.due -= due_of(all, &part, space, next);
            space->pull[next] += links[at].weight;
            part.due += due_of(all, &part, space, next);
            if (space->status[next] == UNTOUCHED) {
                space->status[next] = TOUCHED;
                space->queue[part.tail++] = next;
            }
        }
    }
    return part;
}

/* Undoes `take`. The node's own status is left to the caller. */
static void give_back(trd_enumerator *all, const draft *before, const draft *after,
                      trd_workspace *space, int32_t node)
{
    const trd_link *links = trd_links_of(&all->graph, node);
    for (int32_t at = 0; at < all->graph.nodes[node].degree; at++) {
        const int32_t next = node + links[at].offset;
        space->pull[next] -= space->status[next] == TOUCHED ? links[at].weight : 0;
    }
    for (int32_t at = before->tail; at < after->tail; at++) {
        space->status[space->queue[at]] = UNTOUCHED;
    }
    all->owner[node] = TRD_NO_PART;
}

static void shut_out(const trd_enumerator *all, draft *part, trd_workspace *space, int32_t node)
{
    const trd_link *links = trd_links_of(&all->graph, node);
    part->due -= due_of(all, part, space, node);
    part->new_halo += space->pull[node];
    part->shut_weight += all->graph.nodes[node].weight;
    part->shut_cells += all->graph.nodes[node].cells;
    space->status[node] = SHUT;
    part->ghosts += all->graph.nets != NULL ? new_ghosts(all, part->part, space, node) : 0;
    for (int32_t at = 0; at < all->graph.nodes[node].degree; at++) {
        const int32_t other = all->owner[node + links[at].offset];
        part->shut_border += other != TRD_NO_PART && other != part->part ? links[at].weight : 0;
    }
}

static void end_part(trd_enumerator *all, const draft *part)
{
    const rest_of_grid *rest = part->rest;
    const rest_of_grid left = {.weight = rest->weight - part->weight,
                               .border = rest->border - part->old_halo + part->new_halo,
                               .cells = rest->cells - part->cells,
                               .nodes = rest->nodes - part->nodes,
                               .parts = rest->parts - 1};
    /* An edge of some weight to an earlier part, or to a later one, means a neighbour. */
    const double load = part->weight / part->speed + part->old_halo + part->new_halo +
                        all->plan.neighbour_cost * ((part->old_halo > 0) + (part->new_halo > 0));
    if (load <= all->room) {
        start_part(all, &left);
    }
}

static bool has_piece_in(const trd_enumerator *all, int32_t part, int32_t body)
{
    for (int32_t node = 0; node < all->graph.count; node++) {
        if (all->owner[node] == part && all->body[node] == body) {
            return true;
        }
    }
    return false;
}

static void grow(trd_enumerator *all, draft part, trd_workspace *space);

static void grow_with(trd_enumerator *all, const draft *part, trd_workspace *space, int32_t node)
{
    const draft larger = take(all, *part, space, node);
    grow(all, larger, space);
    give_back(all, part, &larger, space, node);
}

/* Tries each untouched node as the first of another piece. */
static void add_piece(trd_enumerator *all, draft part, trd_workspace *space)
{
    const bool connected = all->best->search->request->connected;
    const int32_t first = part.tail;
    for (int32_t node = 0; node < all->graph.count; node++) {
        if (all->owner[node] != TRD_NO_PART || space->status[node] != UNTOUCHED) {
            continue;
        }
        if (!may_fit(all, &part) || !trd_budget_left(&all->budget)) {
            break;
        }
        space->queue[part.tail++] = node;
        part.head++;
        if (!connected || !has_piece_in(all, part.part, all->body[node])) {
            grow_with(all, &part, space, node);
        }
        shut_out(all, &part, space, node);
    }
    for (int32_t at = first; at < part.tail; at++) {
        space->status[space->queue[at]] = UNTOUCHED;
    }
}

static void grow(trd_enumerator *all, draft part, trd_workspace *space)
{
    const int32_t first = part.head;
    all->nodes++;
    while (trd_spend(&all->budget, NODE_WORK) && may_fit(all, &part)) {
        if (part.head == part.tail) {
            end_part(all, &part);
            add_piece(all, part, space);
            break;
        }
        const int32_t node = space->queue[part.head++];
        grow_with(all, &part, space, node);
        shut_out(all, &part, space, node);
    }
    for (int32_t at = first; at < part.head; at++) {
        space->status[space->queue[at]] = TOUCHED;
    }
}

static bool has_free_twin(const trd_enumerator *all, int32_t part)
{
    const trd_search *search = all->best->search;
    for (int32_t other = part - 1; other >= 0 && search->earlier == NULL; other--) {
        if (!all->used[other] &&
            trd_speed_of(&search->request->problem, other) ==
                trd_speed_of(&search->request->problem, part) &&
            trd_cap_of(search->request, other) == trd_cap_of(search->request, part)) {
            return true;
        }
    }
    return false;
}

static void start_part(trd_enumerator *all, const rest_of_grid *left)
{
    const trd_problem *problem = &all->best->search->request->problem;
    rest_of_grid rest = *left;
    for (int32_t part = 0; part < all->plan.parts; part++) {
        rest.speed += all->used[part] ? 0 : trd_speed_of(problem, part) * all->phases;
    }
    if (!trd_spend(&all->budget, all->plan.parts) ||
        rest.cells > (int64_t)rest.parts * all->most_cells ||
        rest.weight + all->slowest * rest.border > all->room * rest.speed) {
        return;
    }
    int32_t seed = 0;
    while (all->owner[seed] != TRD_NO_PART) {
        seed++;
    }
    trd_workspace *space = &all->spaces[rest.parts - 1];
    for (int32_t part = 0; part < all->plan.parts; part++) {
        if (all->used[part] || has_free_twin(all, part)) {
            continue;
        }
        if (rest.parts == 1) {
            finish_plan(all, part);
            return;
        }
        const draft empty = {
            .part = part, .speed = trd_speed_of(problem, part) * all->phases, .rest = &rest};
        all->used[part] = true;
        grow_with(all, &empty, space, seed);
        space->status[seed] = UNTOUCHED;
        all->used[part] = false;
    }
}

bool trd_exhaust(trd_enumerator *all, double limit, double work)
{
    rest_of_grid rest = {.nodes = all->graph.count, .parts = all->plan.parts};
    for (int32_t node = 0; node < all->graph.count; node++) {
        rest.weight += all->graph.nodes[node].weight;
        rest.cells += all->graph.nodes[node].cells;
    }
    all->budget = trd_budget_new(all->best->search->run, work);
    set_limit(all, limit);
    start_part(all, &rest);
    return trd_budget_left(&all->budget);
}
