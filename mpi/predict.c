/* Plays the messages in rounds, with a clock for each rank. A message starts when both its ends are
 * ready. It takes as long as the busiest link on its route needs for that round's traffic; on a
 * machine without links, it takes its cost. */
#include "predict.h"

#include <math.h>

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

/* The rows or the columns of a SUMMA grid. Members are `along` ranks apart, and lines `across`. */
typedef struct lines {
    int32_t length;
    int32_t along;
    int32_t across;
} lines;

/* In each line, the send to the member that is `position` places on from the root. */
static void add_sends(play *work, lines way, int32_t root, int32_t position)
{
    const int32_t sender = trd_broadcast_sender(work->placing->broadcast, position);
    const int32_t from = (root + sender) % way.length * way.along;
    const int32_t to = (root + position) % way.length * way.along;
    for (int32_t line = 0; line < work->placing->ranks / way.length; line++) {
        trd_add_message(&work->round, line * way.across + from, line * way.across + to, 1);
    }
}

static void play_broadcasts(play *work, lines way, int32_t root)
{
    const trd_broadcast broadcast = work->placing->broadcast;
    if (broadcast == TRD_TREE) {
        for (int32_t span = TRD_MOST_PROCESSORS; span > 0; span /= 2) {
            for (int32_t position = span; position < way.length; position += 2 * span) {
                add_sends(work, way, root, position);
            }
            play_round(work);
        }
        return;
    }
    for (int32_t position = 1; position < way.length; position++) {
        add_sends(work, way, root, position);
        if (broadcast == TRD_RING || position == way.length - 1) {
            play_round(work);
        }
    }
}

/* The roots of the rows and of the columns move on in step, each across its whole line. */
static void play_summa(play *work)
{
    const lines row = {work->placing->columns, 1, work->placing->columns};
    const lines column = {work->placing->rows, work->placing->columns, 1};
    for (int32_t in_row = 0, in_column = 0; in_row < row.length || in_column < column.length;) {
        if ((int64_t)in_row * column.length <= (int64_t)in_column * row.length) {
            play_broadcasts(work, row, in_row++);
        } else {
            play_broadcasts(work, column, in_column++);
        }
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
        play_summa(work);
    } else {
        play_exchange(work);
    }
    double time = 0;
    for (int32_t rank = 0; rank < placing->ranks; rank++) {
        time = fmax(time, work->done[rank]);
    }
    /* Rounds overlap, but no link carries less for that. */
    if (placing->machine->links > 0) {
        return fmax(time, trd_congestion(placing, work->where, scratch));
    }
    /* Costs between pairs hide the links that an exchange's messages share. The mean rank's sends
     * stand for the waiting there. */
    return placing->rows > 0 ? time : time + trd_sum_cost(placing, work->where) / placing->ranks;
}

double trd_predict_time(const trd_placing *placing, const int32_t *where, trd_pool *pool)
{
    trd_pool scratch = {0};
    play work = {.placing = placing,
                 .where = where,
                 .round = {.pool = &scratch},
                 .ready = TRD_NEW(&scratch, placing->ranks, double),
                 .done = TRD_NEW(&scratch, placing->ranks, double),
                 .carried = TRD_NEW(&scratch, placing->machine->links, double),
                 .route = TRD_NEW(&scratch, placing->machine->longest_route, int64_t)};
    const double time = scratch.failed ? HUGE_VAL : time_of(&work, &scratch);
    trd_pool_close(&scratch, pool);
    return time;
}
