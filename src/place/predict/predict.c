/* Plays the messages in rounds, with a clock for each rank. A message starts when both its ends are
 * ready. It takes as long as the busiest link on its route needs for that round's traffic; on a
 * machine without links, it takes its cost. SUMMA on links is left to flows.c. */
#include "place/predict/predict.h"

#include <math.h>

#include "place/predict/flows.h"

typedef struct play {
    const trd_placing *placing;
    const int32_t *where;
    trd_messages round;
    double *ready; /* per rank, when the round began */
    double *done;
    double *carried; /* per link */
    int64_t *route;
} play;

static int route_of(const play *work, const trd_message *message)
{
    const toroid_machine *machine = work->placing->machine;
    return machine->links == 0 ? 0
                               : trd_route(machine, work->where[message->from],
                                           work->where[message->to], work->route);
}

static double duration_of(const play *work, const trd_message *message)
{
    const toroid_machine *machine = work->placing->machine;
    if (machine->links == 0) {
        return message->amount *
               trd_distance(machine, work->where[message->from], work->where[message->to]);
    }
    double slowest = 0;
    for (int hop = route_of(work, message) - 1; hop >= 0; hop--) {
        const int64_t link = work->route[hop];
        slowest = fmax(slowest, work->carried[link] / trd_link_bandwidth(machine, link));
    }
    return slowest;
}

static void play_round(play *work)
{
    const trd_message *list = work->round.list;
    for (int64_t at = 0; at < work->round.count; at++) {
        for (int hop = route_of(work, &list[at]) - 1; hop >= 0; hop--) {
            work->carried[work->route[hop]] += list[at].amount;
        }
    }
    for (int64_t at = 0; at < work->round.count; at++) {
        const int32_t from = list[at].from;
        const int32_t to = list[at].to;
        const double end = fmax(work->ready[from], work->ready[to]) + duration_of(work, &list[at]);
        work->done[from] = fmax(work->done[from], end);
        work->done[to] = fmax(work->done[to], end);
    }
    for (int64_t at = 0; at < work->round.count; at++) {
        for (int hop = route_of(work, &list[at]) - 1; hop >= 0; hop--) {
            work->carried[work->route[hop]] = 0;
        }
        work->ready[list[at].from] = work->done[list[at].from];
        work->ready[list[at].to] = work->done[list[at].to];
    }
    work->round.count = 0;
}

/* In each line, the send to the member that is `position` places on from the root. */
static void add_sends(play *work, trd_sweep way, int32_t position)
{
    const int32_t sender = trd_broadcast_sender(work->placing->broadcast, position);
    const int32_t from = (way.root + sender) % way.length * way.along;
    const int32_t to = (way.root + position) % way.length * way.along;
    const int32_t across = way.along == 1 ? way.length : 1;
    for (int32_t line = 0; line < work->placing->ranks / way.length; line++) {
        trd_add_message(&work->round, line * across + from, line * across + to, 1);
    }
}

static void play_sweep(play *work, trd_sweep way)
{
    const trd_broadcast broadcast = work->placing->broadcast;
    if (broadcast == TRD_TREE) {
        for (int32_t span = TRD_MOST_PROCESSORS; span > 0; span /= 2) {
            for (int32_t position = span; position < way.length; position += 2 * span) {
                add_sends(work, way, position);
            }
            play_round(work);
        }
        return;
    }
    for (int32_t position = 1; position < way.length; position++) {
        add_sends(work, way, position);
        if (broadcast == TRD_RING || position == way.length - 1) {
            play_round(work);
        }
    }
}

static void play_summa(play *work, trd_pool *scratch)
{
    const trd_placing *placing = work->placing;
    const trd_sweep *sweeps = trd_sweeps_of(placing, scratch);
    for (int32_t at = 0; at < placing->rows + placing->columns && sweeps != NULL; at++) {
        play_sweep(work, sweeps[at]);
    }
}

static void play_exchange(play *work)
{
    const trd_traffic *traffic = &work->placing->traffic;
    for (int32_t rank = 0; rank < traffic->ranks; rank++) {
        for (int64_t at = traffic->first[rank]; at < traffic->first[rank + 1]; at++) {
            trd_add_message(&work->round, rank, traffic->partner[at], traffic->sent[at]);
        }
    }
    play_round(work);
}

static double time_of(play *work, trd_pool *scratch)
{
    const trd_placing *placing = work->placing;
    if (placing->rows > 0) {
        play_summa(work, scratch);
    } else {
        play_exchange(work);
    }
    double time = 0;
    for (int32_t rank = 0; rank < placing->ranks; rank++) {
        time = fmax(time, work->done[rank]);
    }
    if (placing->rows > 0 || placing->machine->links > 0) {
        return time;
    }
    /* Costs between pairs hide the links that an exchange's messages share. The mean rank's sends
     * stand for the waiting there. */
    return time + trd_sum_cost(placing, work->where) / placing->ranks;
}

static double time_in_rounds(const trd_placing *placing, const int32_t *where, trd_pool *scratch)
{
    play work = {.placing = placing,
                 .where = where,
                 .round = {.pool = scratch},
                 .ready = TRD_NEW(scratch, placing->ranks, double),
                 .done = TRD_NEW(scratch, placing->ranks, double),
                 .carried = TRD_NEW(scratch, placing->machine->links, double),
                 .route = TRD_NEW(scratch, placing->machine->longest_route, int64_t)};
    return scratch->failed ? HUGE_VAL : time_of(&work, scratch);
}

double trd_predict_time(const trd_placing *placing, const int32_t *where, trd_pool *pool)
{
    trd_pool scratch = {0};
    const double time = placing->rows > 0 && placing->machine->links > 0
                            ? trd_flow_time(placing, where, &scratch)
                            : time_in_rounds(placing, where, &scratch);
    trd_pool_close(&scratch, pool);
    return time;
}
