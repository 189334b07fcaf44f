/* Simulated annealing on a tree of cuts. A move changes a few links and refreshes the paths from
 * them to the root; an undo log of the nodes as they were undoes it. */
#include "base/anneal.h"

#include "plan/plan.h"
#include "tile/methods.h"

enum { MOVE_WORK = 20, NODE_WORK = 4, VISIT_WORK = 3 };

typedef struct anneal_entry {
    trd_tile_node node;
    int32_t at;
} anneal_entry;

typedef struct anneal_chain {
    trd_tile_tree tree;
    const trd_tile_anneal_goal *goal;
    trd_random random;
    trd_tile_visit *stack;
    anneal_entry *undo_log;
    int64_t written;
    int64_t work; /* of the last move */
} anneal_chain;

typedef struct score {
    double cost;
    double energy;
} score;

static trd_tile_node *edit(anneal_chain *state, int32_t at)
{
    state->undo_log[state->written++] = (anneal_entry){state->tree.nodes[at], at};
    return &state->tree.nodes[at];
}

static void undo(anneal_chain *state, int32_t root)
{
    while (state->written > 0) {
        const anneal_entry *last = &state->undo_log[--state->written];
        state->tree.nodes[last->at] = last->node;
    }
    state->tree.root = root;
}

static void refresh_from(anneal_chain *state, int32_t at)
{
    for (; at >= 0; at = state->tree.nodes[at].parent) {
        edit(state, at);
        trd_tile_refresh(state->tree.nodes, at);
    }
}

static bool coin(anneal_chain *state)
{
    return trd_random_below(&state->random, 2) == 1;
}

static bool contains(const trd_tile_node *nodes, int32_t top, int32_t at)
{
    while (at >= 0 && at != top && nodes[at].area <= nodes[top].area) {
        at = nodes[at].parent;
    }
    return at == top;
}

/* Climbs a few steps, and comes down again on the other side. */
static int32_t node_near(anneal_chain *state, int32_t at)
{
    const trd_tile_node *nodes = state->tree.nodes;
    int32_t from = at;
    int steps = 0;
    for (int climb = trd_random_between(&state->random, 1, 5); climb > 0 && nodes[at].parent >= 0;
         climb--, steps++) {
        from = at;
        at = nodes[at].parent;
    }
    for (int down = trd_random_between(&state->random, 0, steps + 2);
         down > 0 && nodes[at].child[0] >= 0; down--) {
        const int32_t *child = nodes[at].child;
        at = child[child[0] == from || (child[1] != from && coin(state))];
    }
    return at;
}

/* Of a few nodes anywhere, the nearest in area. */
static int32_t node_alike(anneal_chain *state, int32_t at)
{
    const trd_tile_node *nodes = state->tree.nodes;
    int32_t best = at;
    double least = HUGE_VAL;
    for (int draw = 0; draw < 8; draw++) {
        const int32_t other = trd_random_below(&state->random, state->tree.used);
        const double apart = fabs(nodes[other].area - nodes[at].area);
        if (apart < least && (apart > 0 || nodes[other].child[0] >= 0) && other != at) {
            least = apart;
            best = other;
        }
    }
    return best;
}

/* Hangs `added` where `old` hangs from `parent`. */
static void relink(anneal_chain *state, int32_t parent, int32_t old, int32_t added)
{
    if (parent < 0) {
        state->tree.root = added;
    } else {
        trd_tile_node *node = edit(state, parent);
        node->child[node->child[1] == old] = added;
    }
    edit(state, added)->parent = parent;
}

static void swap_subtrees(anneal_chain *state, int32_t a, int32_t b)
{
    trd_tile_node *nodes = state->tree.nodes;
    const int32_t parents[] = {nodes[a].parent, nodes[b].parent};
    if (parents[0] == parents[1] || contains(nodes, a, b) || contains(nodes, b, a)) {
        return;
    }
    relink(state, parents[0], a, b);
    relink(state, parents[1], b, a);
    nodes[a].turned ^= coin(state);
    nodes[b].turned ^= coin(state);
    refresh_from(state, parents[0]);
    refresh_from(state, parents[1]);
}

/* Takes a subtree out, with its parent, and puts it back beside `target`. */
static void move_subtree(anneal_chain *state, int32_t moved, int32_t target)
{
    trd_tile_node *nodes = state->tree.nodes;
    const int32_t joint = nodes[moved].parent;
    if (joint < 0 || target == joint || contains(nodes, moved, target)) {
        return;
    }
    const int32_t sibling = nodes[joint].child[nodes[joint].child[0] == moved];
    const int32_t above = nodes[joint].parent;
    relink(state, above, joint, sibling);
    nodes[sibling].turned ^= nodes[joint].turned;
    relink(state, nodes[target].parent, target, joint);
    relink(state, joint, sibling, target);
    nodes[joint].turned = coin(state);
    nodes[joint].cornered = state->goal->corners && coin(state);
    nodes[target].turned ^= nodes[joint].turned;
    edit(state, moved)->turned ^= coin(state);
    refresh_from(state, joint);
    refresh_from(state, above);
}

/* Turns a whole subtree, or its top cut alone; or trades that cut for a corner. */
static void change_cut(anneal_chain *state)
{
    const int32_t at =
        trd_random_between(&state->random, state->tree.problem->count, state->tree.used - 1);
    trd_tile_node *node = edit(state, at);
    if (state->goal->corners && coin(state)) {
        node->cornered ^= true;
    } else {
        node->turned ^= true;
        if (coin(state)) {
            edit(state, node->child[0])->turned ^= true;
            edit(state, node->child[1])->turned ^= true;
        }
    }
    refresh_from(state, at);
}

/* May change nothing, and then leaves the undo log empty. */
static void make_move(anneal_chain *state)
{
    const int32_t count = state->tree.problem->count;
    const int32_t at = trd_random_below(&state->random, state->tree.used);
    const int32_t kind = trd_random_below(&state->random, 16);
    if (kind < 2) {
        change_cut(state);
    } else if (kind < 5) {
        swap_subtrees(state, at, node_near(state, at));
    } else if (kind < 8) {
        swap_subtrees(state, at, node_alike(state, at));
    } else if (kind < 10) {
        const int32_t rank = at % count;
        const int32_t other = rank + trd_random_between(&state->random, 1, 4);
        if (other < count && state->tree.nodes[other].area != state->tree.nodes[rank].area) {
            swap_subtrees(state, rank, other);
        }
    } else {
        move_subtree(state, at, kind < 15 ? node_near(state, at) : node_alike(state, at));
    }
}

/* A sum above `worst` is not looked into any further. */
static score score_of(anneal_chain *state, double worst)
{
    const trd_tile_anneal_goal *goal = state->goal;
    const bool sum = goal->objective == TRD_TILE_SUM;
    const double total = sum ? trd_tile_tree_sum(&state->tree) : 0;
    if (sum && (total > worst || (!goal->corners && isinf(goal->ceiling)))) {
        return (score){total, total};
    }
    const trd_tile_excess excess =
        trd_tile_tree_excess(&state->tree, sum ? goal->ceiling : goal->bound, state->stack);
    state->work += VISIT_WORK * excess.visits;
    if (sum) {
        return excess.most > 0 ? (score){HUGE_VAL, HUGE_VAL} : (score){total, total};
    }
    /* The squares reward a gain in any zone above the bound, and the logarithm keeps the search as
     * sensitive to the last digits as to the first. */
    return (score){goal->bound + excess.most,
                   log(excess.most + sqrt(excess.squares) / 2 + 1e-10 * goal->bound)};
}

static trd_anneal schedule_for(const anneal_chain *state, trd_budget *budget)
{
    const trd_tile_problem *problem = state->tree.problem;
    if (state->goal->objective == TRD_TILE_MAX) {
        const double hot = 0.5 * sqrt(state->goal->temperature);
        return trd_anneal_new(budget, hot, hot / 30);
    }
    const double mean_side = problem->root_below[problem->count] / problem->count;
    /* Hot enough to move the largest zones, and at last cold enough to settle the others. */
    const double hot = 0.1 * state->goal->temperature * sqrt(problem->area[problem->count - 1]);
    return trd_anneal_new(budget, hot, fmin(hot, 2e-4 * mean_side));
}

static void cool(anneal_chain *state, trd_tile_tree *best, trd_budget *budget)
{
    trd_anneal anneal = schedule_for(state, budget);
    score now = score_of(state, HUGE_VAL);
    double least = now.cost;
    /* The best tree is copied only when the chain is about to leave it. */
    bool at_best = false;
    while (!trd_bound_meets(least, state->goal->bound, false) &&
           trd_anneal_spend(&anneal, state->work)) {
        const int32_t root = state->tree.root;
        const trd_random before = state->random;
        state->written = 0;
        make_move(state);
        state->work = MOVE_WORK + NODE_WORK * state->written;
        if (state->written == 0) {
            continue;
        }
        const double worst = now.energy + trd_anneal_allowance(&anneal, &state->random);
        const score next = score_of(state, worst);
        if (!(next.energy <= worst)) {
            undo(state, root);
            continue;
        }
        if (at_best && next.cost > least) {
            undo(state, root);
            trd_tile_tree_copy(best, &state->tree);
            state->work += state->tree.used;
            state->random = before; /* so the same move comes again */
            at_best = false;
            continue;
        }
        now = next;
        if (now.cost < least * (1 - 1e-13)) {
            least = now.cost;
            at_best = true;
        }
    }
    if (at_best) {
        trd_tile_tree_copy(best, &state->tree);
    }
}

void trd_tile_anneal(trd_tile_tree *tree, const trd_tile_anneal_goal *goal, trd_budget *budget,
                     uint64_t stream, trd_pool *scratch)
{
    const int32_t count = tree->problem->count;
    anneal_chain state = {.tree = trd_tile_tree_new(tree->problem, scratch),
                          .goal = goal,
                          .random = trd_random_new(budget->run->seed, stream),
                          .stack = TRD_NEW(scratch, count, trd_tile_visit),
                          .undo_log = TRD_NEW(scratch, 2 * (int64_t)count + 16, anneal_entry)};
    if (!scratch->failed && count > 1) {
        trd_tile_tree_copy(&state.tree, tree);
        cool(&state, tree, budget);
    }
}
