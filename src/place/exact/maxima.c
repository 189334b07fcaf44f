/* The two goals that are maxima only rise as ranks are placed, so the messages among the placed
 * ranks give a bound. Each depth keeps its own copy of the maxima or of the loads. */
#include <math.h>
#include <string.h>

#include "place/exact/exact.h"

typedef struct step_message {
    int32_t step;
    int32_t from;
    int32_t to;
} step_message;

typedef struct steps {
    int32_t count;
    double *costliest;     /* (ranks + 1) x count */
    step_message *message; /* by the depth at which both ends are placed */
    int64_t *first;        /* per depth */
} steps;

static double bottleneck_bound(trd_branch *branch, int32_t placed, double *next)
{
    (void)next;
    const steps *s = branch->state;
    double *costliest = s->costliest + (int64_t)placed * s->count;
    memcpy(costliest, costliest - s->count, (size_t)s->count * sizeof *costliest);
    for (int64_t at = s->first[placed - 1]; at < s->first[placed]; at++) {
        const step_message *message = &s->message[at];
        const double cost = trd_distance(branch->placing->machine, branch->where[message->from],
                                         branch->where[message->to]);
        costliest[message->step] = TRD_MAX(costliest[message->step], cost);
    }
    double sum = 0;
    for (int32_t step = 0; step < s->count; step++) {
        sum += costliest[step];
    }
    trd_spend(branch->budget, s->count + 3 * (s->first[placed] - s->first[placed - 1]));
    return sum;
}

/* Lists the messages along one line between `rank` and the ranks that `placed` marks. */
static step_message *list_line(const trd_placing *placing, int32_t rank, bool along_row,
                               const uint8_t *placed, step_message *list)
{
    const int32_t length = along_row ? placing->columns : placing->rows;
    const int32_t stride = along_row ? 1 : placing->columns;
    const int32_t start = rank - rank / stride % length * stride;
    for (int32_t root = 0; root < length; root++) {
        for (int32_t position = 1; position < length; position++) {
            const int32_t sender = trd_broadcast_sender(placing->broadcast, position);
            const int32_t from = start + (root + sender) % length * stride;
            const int32_t to = start + (root + position) % length * stride;
            if ((from == rank && placed[to]) || (to == rank && placed[from])) {
                *list++ = (step_message){root + (along_row ? 0 : placing->columns), from, to};
            }
        }
    }
    return list;
}

void trd_branch_on_bottleneck(trd_branch *branch, trd_pool *pool)
{
    const trd_placing *placing = branch->placing;
    const int64_t count = placing->rows + placing->columns;
    const steps made = {(int32_t)count, TRD_NEW(pool, (placing->ranks + 1) * count, double),
                        TRD_NEW(pool, placing->ranks * count, step_message),
                        TRD_NEW(pool, placing->ranks + 1, int64_t)};
    uint8_t *placed = TRD_NEW(pool, placing->ranks, uint8_t);
    steps *s = branch->state = TRD_NEW(pool, 1, steps);
    if (pool->failed) {
        return;
    }
    *s = made;
    step_message *end = s->message;
    for (int32_t depth = 0; depth < placing->ranks; depth++) {
        end = list_line(placing, branch->order[depth], true, placed, end);
        end = list_line(placing, branch->order[depth], false, placed, end);
        placed[branch->order[depth]] = 1;
        s->first[depth + 1] = end - s->message;
    }
    branch->bound = bottleneck_bound;
}

typedef struct loads {
    double *load; /* (ranks + 1) x (links + 1); the last of each is the largest */
    int64_t *route;
} loads;

static void carry(const trd_branch *branch, int32_t from, int32_t to, double amount, double *load)
{
    const toroid_machine *machine = branch->placing->machine;
    int64_t *route = ((const loads *)branch->state)->route;
    for (int hop = trd_route(machine, from, to, route) - 1; hop >= 0; hop--) {
        load[route[hop]] += amount / trd_link_bandwidth(machine, route[hop]);
        load[machine->links] = fmax(load[machine->links], load[route[hop]]);
    }
}

static double congestion_bound(trd_branch *branch, int32_t placed, double *next)
{
    (void)next;
    const trd_traffic *traffic = &branch->placing->traffic;
    const int64_t links = branch->placing->machine->links;
    const int32_t rank = branch->order[placed - 1];
    double *load = ((const loads *)branch->state)->load + placed * (links + 1);
    memcpy(load, load - (links + 1), (size_t)(links + 1) * sizeof *load);
    for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
        const int32_t other = branch->where[traffic->partner[at]];
        if (other >= 0) {
            carry(branch, branch->where[rank], other, traffic->sent[at], load);
            carry(branch, other, branch->where[rank], traffic->received[at], load);
        }
    }
    trd_spend(branch->budget, links / 4 + 30 * (int64_t)trd_partners(traffic, rank));
    return load[links];
}

void trd_branch_on_congestion(trd_branch *branch, trd_pool *pool)
{
    const toroid_machine *machine = branch->placing->machine;
    const loads made = {TRD_NEW(pool, (branch->placing->ranks + 1) * (machine->links + 1), double),
                        TRD_NEW(pool, machine->longest_route, int64_t)};
    loads *l = branch->state = TRD_NEW(pool, 1, loads);
    if (!pool->failed) {
        *l = made;
        branch->bound = congestion_bound;
    }
}
