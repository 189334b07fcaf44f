/* A fixed number of workers each search depth first, in rounds of fixed work. Between rounds they
 * pool what they have learnt, in order, and the idle take nodes from the busy. So the result does
 * not depend on how many threads run them. */
#include "partition/methods/rectilinear/exact/branch_and_bound.h"

#include <math.h>
#include <string.h>

#include "partition/methods/rectilinear/exact/branch.h"
#include "partition/methods/rectilinear/exact/narrow.h"

enum { WORKERS = 16, FIRST_ROUND = 1 << 18, LONGEST_ROUND = 1 << 21 };

/* A node that waits: its parent's ranges, with one of them still to be halved. */
typedef struct decision {
    int axis;
    int32_t cut;
    trd_range range;
    double limit; /* to which the ranges have been shaved */
} decision;

typedef struct worker {
    trd_pool pool;
    trd_node node;
    decision *decisions;
    trd_range *ranges;
    int64_t waiting;
    int64_t room[2];
    trd_range *best;
    trd_range *saved;
    double cost; /* of `best`, if this round found it; else infinite */
    int64_t nodes;
    int64_t work;
} worker;

struct trd_hunt {
    const trd_frame *frame;
    trd_run *run;
    trd_pool *pool;
    int32_t *guide; /* per cut */
    double *blame;
    trd_cuts found;
    worker workers[WORKERS];
    worker *busy[WORKERS];
    double limit;
    double round; /* the work after which a worker takes no further node */
    double most;  /* and that at which it puts one back unfinished */
    double spent;
};

static size_t node_bytes(const worker *self)
{
    return (size_t)self->node.frame->cuts * sizeof(trd_range);
}

static void push(worker *self, decision choice, const trd_range *ranges)
{
    const int64_t needed = self->waiting + 1;
    decision *decisions =
        trd_pool_grow(&self->pool, self->decisions, &self->room[0], needed, sizeof choice);
    trd_range *stack =
        trd_pool_grow(&self->pool, self->ranges, &self->room[1], needed, node_bytes(self));
    self->decisions = decisions != NULL ? decisions : self->decisions;
    self->ranges = stack != NULL ? stack : self->ranges;
    if (decisions != NULL && stack != NULL) {
        decisions[self->waiting] = choice;
        memcpy(stack + self->waiting++ * self->node.frame->cuts, ranges, node_bytes(self));
    }
}

/* For ranges that are not known to be shaved. */
static void push_whole(worker *self)
{
    push(self, (decision){0, 0, self->node.range[0], HUGE_VAL}, self->node.range);
}

static void take_leaf(worker *self)
{
    trd_node *node = &self->node;
    const double cost = trd_cost_at_leaf(node);
    if (cost <= node->limit) {
        memcpy(self->best, node->range, node_bytes(self));
        self->cost = cost;
        node->limit = trd_limit_below(&node->frame->setting->table->request->problem, cost);
    }
}

static void visit(const trd_hunt *hunt, worker *self)
{
    trd_node *node = &self->node;
    const decision choice = self->decisions[--self->waiting];
    memcpy(node->range, self->ranges + self->waiting * hunt->frame->cuts, node_bytes(self));
    self->nodes++;
    if (node->limit < choice.limit) {
        trd_doubt_all(node);
    }
    if (node->limit < 0 || !trd_confine(node, choice.axis, choice.cut, choice.range) ||
        !trd_probe(node, self->saved) || !trd_edge_counts_fit(node)) {
        return;
    }
    trd_branch branch;
    if (!trd_budget_left(&node->budget)) {
        push_whole(self);
    } else if (trd_choose_branch(node, &branch)) {
        const int first =
            hunt->guide[hunt->frame->first[branch.axis] + branch.cut] > branch.halves[0].high;
        for (int later = 1; later >= 0; later--) {
            push(self,
                 (decision){branch.axis, branch.cut, branch.halves[first ^ later], node->limit},
                 node->range);
        }
    } else {
        take_leaf(self);
    }
}

static void work_a_round(void *context, int64_t task, trd_pool *scratch)
{
    (void)scratch;
    const trd_hunt *hunt = context;
    worker *self = hunt->busy[task];
    trd_node *node = &self->node;
    memcpy(node->blame, hunt->blame, (size_t)hunt->frame->cuts * sizeof *node->blame);
    node->limit = hunt->limit;
    node->budget = trd_budget_new(hunt->run, hunt->most);
    const int64_t allowed = node->budget.left;
    self->cost = HUGE_VAL;
    self->nodes = 0;
    self->work = 0;
    while (self->waiting > 0 && (double)self->work < hunt->round && !self->pool.failed &&
           trd_spend(&node->budget, hunt->frame->cuts)) {
        visit(hunt, self);
        self->work = allowed - node->budget.left;
    }
    hunt->run->nodes += self->nodes;
}

static bool equip(const trd_hunt *hunt, worker *self)
{
    if (self->best == NULL) {
        self->node = trd_node_new(hunt->frame, &self->pool);
        self->node.coarse = true;
        self->best = TRD_NEW(&self->pool, hunt->frame->cuts, trd_range);
        self->saved = TRD_NEW(&self->pool, hunt->frame->cuts, trd_range);
    }
    return !self->pool.failed;
}

/* The oldest node has the most below it. */
static void hand_over(const trd_hunt *hunt, worker *from, worker *to)
{
    if (equip(hunt, to)) {
        push(to, from->decisions[0], from->ranges);
        const size_t rest = (size_t)--from->waiting;
        memmove(from->decisions, from->decisions + 1, rest * sizeof *from->decisions);
        memmove(from->ranges, from->ranges + hunt->frame->cuts, rest * node_bytes(from));
    }
}

/* Returns how many have work; none if memory has run out, which is then noted in the pool. */
static int share_out(trd_hunt *hunt)
{
    int busy = 0;
    for (worker *self = hunt->workers; self < hunt->workers + WORKERS; self++) {
        worker *richest = hunt->workers;
        for (worker *other = hunt->workers; other < hunt->workers + WORKERS; other++) {
            richest = other->waiting > richest->waiting ? other : richest;
        }
        if (self->waiting == 0 && richest->waiting > 1) {
            hand_over(hunt, richest, self);
        }
        if (self->waiting > 0) {
            hunt->busy[busy++] = self;
        }
        hunt->pool->failed |= self->pool.failed;
    }
    return hunt->pool->failed ? 0 : busy;
}

static void keep_plan(trd_hunt *hunt, const worker *finder, trd_catch *result)
{
    const trd_frame *frame = hunt->frame;
    for (int axis = 0; axis < frame->axes; axis++) {
        for (int32_t cut = 0; cut <= frame->slabs[axis]; cut++) {
            const int32_t index = frame->first[axis] + cut;
            hunt->found.at[axis][cut] = hunt->guide[index] = finder->best[index].low;
        }
    }
    result->cuts = &hunt->found;
    result->cost = finder->cost;
    hunt->limit = finder->node.limit;
}

static void gather(trd_hunt *hunt, int busy, trd_catch *result)
{
    for (int32_t cut = 0; cut < hunt->frame->cuts; cut++) {
        double blame = hunt->blame[cut];
        for (int at = 0; at < busy; at++) {
            blame += hunt->busy[at]->node.blame[cut] - hunt->blame[cut];
        }
        hunt->blame[cut] = blame * 0.9; /* so that it follows the search */
    }
    for (int at = 0; at < busy; at++) {
        const worker *self = hunt->busy[at];
        result->nodes += self->nodes;
        result->work += (double)self->work;
        hunt->spent += (double)self->work;
        if (self->cost < result->cost) {
            keep_plan(hunt, self, result);
        }
    }
}

trd_catch trd_hunt_on(trd_hunt *hunt, double limit, double work)
{
    trd_catch result = {.cost = HUGE_VAL};
    hunt->limit = fmin(hunt->limit, limit);
    int busy = share_out(hunt);
    while (busy > 0 && result.work < work && !trd_run_poll(hunt->run)) {
        hunt->most = fmax(work - result.work, FIRST_ROUND);
        hunt->round =
            fmin(TRD_CLAMP(hunt->spent / 64, FIRST_ROUND, LONGEST_ROUND), hunt->most / busy);
        trd_run_tasks(hunt->run, busy, work_a_round, hunt, hunt->pool);
        gather(hunt, busy, &result);
        busy = share_out(hunt);
    }
    result.limit = hunt->limit;
    result.exhausted = busy == 0 && !hunt->pool->failed;
    return result;
}

trd_hunt *trd_hunt_new(const trd_frame *frame, const trd_cuts *guide, trd_run *run, trd_pool *pool)
{
    trd_hunt *hunt = TRD_NEW(pool, 1, trd_hunt);
    int32_t *preferred = TRD_NEW(pool, frame->cuts, int32_t);
    double *blame = TRD_NEW(pool, frame->cuts, double);
    const trd_cuts found = trd_cuts_new(frame->axes, frame->slabs, pool);
    if (pool->failed) {
        return NULL;
    }
    *hunt = (trd_hunt){.frame = frame,
                       .run = run,
                       .pool = pool,
                       .guide = preferred,
                       .blame = blame,
                       .found = found,
                       .limit = HUGE_VAL};
    for (int axis = 0; axis < frame->axes; axis++) {
        const int32_t slabs = frame->slabs[axis];
        const int64_t side = frame->setting->table->lattice.side[axis];
        const bool guided = guide != NULL && guide->slabs[axis] == slabs;
        for (int32_t cut = 0; cut <= slabs; cut++) {
            preferred[frame->first[axis] + cut] =
                guided ? guide->at[axis][cut] : (int32_t)(side * cut / slabs);
        }
    }
    worker *first = &hunt->workers[0];
    if (equip(hunt, first) && trd_open_ranges(&first->node, &first->pool)) {
        push_whole(first);
    }
    return hunt;
}

void trd_hunt_close(trd_hunt *hunt)
{
    for (int at = 0; at < WORKERS && hunt != NULL; at++) {
        trd_pool_close(&hunt->workers[at].pool, hunt->pool);
    }
}

double trd_cost_of_cuts(const trd_frame *frame, const trd_cuts *cuts, trd_run *run, trd_pool *pool)
{
    trd_node node = trd_node_new(frame, pool);
    if (pool->failed) {
        return HUGE_VAL;
    }
    for (int axis = 0; axis < frame->axes; axis++) {
        for (int32_t cut = 0; cut <= frame->slabs[axis]; cut++) {
            const int32_t at = cuts->at[axis][cut];
            node.range[frame->first[axis] + cut] = (trd_range){at, at};
        }
    }
    node.budget = trd_budget_new(run, HUGE_VAL);
    return trd_cost_at_leaf(&node);
}
