/* Becker, Bar-Yehuda and Geiger, "Randomized algorithms for the loop cutset problem" (2000): reduce
 * the graph, remove a vertex with a chance in proportion to its degree, and repeat. */
#include <string.h>

#include "decycle/greedy.h"
#include "decycle/methods.h"
#include "decycle/reduce.h"

enum { LANES = 8 };

/* The runs are dealt out to lanes, each of which keeps its best. */
typedef struct lane {
    uint8_t *set;
    int32_t size;
    int64_t runs;
    int64_t total;
} lane;

typedef struct lottery {
    const trd_decycling *job;
    trd_multigraph reduced;
    int64_t runs;
    lane lanes[LANES];
} lottery;

static void note_run(const lottery *l, const trd_multigraph *graph, lane *own)
{
    const trd_vertex_stack *taken[] = {&l->reduced.taken, &graph->taken};
    const int32_t size = taken[0]->count + taken[1]->count;
    own->total += size;
    if (own->runs++ == 0 || size < own->size) {
        own->size = size;
        memset(own->set, 0, (size_t)l->job->network->vertices);
        for (int list = 0; list < 2; list++) {
            for (int32_t at = 0; at < taken[list]->count; at++) {
                own->set[taken[list]->items[at]] = 1;
            }
        }
        trd_run_note_cost(l->job->run, size);
    }
}

static void run_lane(void *context, int64_t task, trd_pool *scratch)
{
    lottery *l = context;
    for (int64_t run = task; run < l->runs && !scratch->failed; run += LANES) {
        if (run > 0 && trd_run_poll(l->job->run)) {
            return;
        }
        trd_pool pool = {0};
        trd_multigraph graph;
        trd_random random = trd_random_new(l->job->run->seed, (uint64_t)run);
        if (trd_multigraph_copy(&l->reduced, &pool, &graph)) {
            trd_take_greedily(&graph, TRD_BY_LOT, &random);
            note_run(l, &graph, &l->lanes[task]);
        }
        trd_pool_close(&pool, scratch);
    }
}

void trd_decycle_at_random(trd_decycling *job, int64_t runs)
{
    const trd_network *network = job->network;
    const int count = (int)TRD_MIN(runs, LANES);
    trd_pool pool = {0};
    lottery l = {job, .runs = runs};
    for (int at = 0; at < count; at++) {
        l.lanes[at].set = TRD_NEW(&pool, network->vertices, uint8_t);
    }
    if (!pool.failed && trd_multigraph_of(network, network->role, &pool, &l.reduced)) {
        trd_apply_cheap_rules(&l.reduced);
        trd_run_tasks(job->run, count, run_lane, &l, &pool);
    }
    int64_t total = 0;
    for (const lane *own = l.lanes; own < l.lanes + count; own++) {
        if (own->runs > 0) {
            trd_offer_set(job, own->set, own->size);
            job->runs += own->runs;
            total += own->total;
        }
    }
    job->mean = (double)total / (double)TRD_MAX(job->runs, 1);
    trd_pool_close(&pool, job->pool);
}
