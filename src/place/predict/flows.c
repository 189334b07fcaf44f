/* Follows SUMMA's messages through time. A message starts when its sender has the panel and its
 * receiver has come to that broadcast. It then moves at its share of its busiest link. Networks
 * favour short routes, so the shares go inversely with the hops. Its acknowledgements queue on the
 * route back, so a busy link there slows it just as much.
 *
 * Broadcasts overlap, most of all on rings, so only the clock can tell which messages meet. */
#include "place/predict/flows.h"

#include <math.h>

#include "base/arithmetic.h"

enum { CLAIM_OF_ONE_HOP = 720720 };

/* A tick moves the mean message on by at least this share, which limits the ticks. */
static const double least_progress = 1.0 / 16;

/* A rank, and the one message that it may be receiving. */
typedef struct member {
    int32_t sweep;
    int32_t position; /* in its line, counted from the root */
    int32_t unserved; /* of those that it sends to, once it has the panel */
    int32_t sender;
    bool waiting; /* for its message to start */
    int hops;
    int hops_back;   /* their links follow those of the way there */
    int64_t claim;   /* on each link of its route; whole, so that sums are exact */
    double left;     /* share of the message */
    double duration; /* of a whole message, at its present speed */
} member;

typedef struct traffic {
    int64_t claims;
    double duration; /* of a message that has the link to itself */
} traffic;

typedef struct message_network {
    const trd_placing *placing;
    const int32_t *where;
    const trd_sweep *sweeps;
    member *members;
    traffic *links;
    int64_t *routes;
    int32_t *receivers;
    int32_t receiving;
    int32_t *arrived;
} message_network;

/* The roots of the rows and of the columns move on in step, each across its whole line. */
trd_sweep *trd_sweeps_of(const trd_placing *placing, trd_pool *pool)
{
    trd_sweep row = {placing->columns, 1, 0};
    trd_sweep column = {placing->rows, placing->columns, 0};
    trd_sweep *sweeps = TRD_NEW(pool, row.length + column.length, trd_sweep);
    for (int32_t at = 0; at < row.length + column.length && sweeps != NULL; at++) {
        trd_sweep *next =
            (int64_t)row.root * column.length <= (int64_t)column.root * row.length ? &row : &column;
        sweeps[at] = *next;
        next->root++;
    }
    return sweeps;
}

static int64_t *route_to(const message_network *work, int32_t rank)
{
    return work->routes + (int64_t)rank * 2 * work->placing->machine->longest_route;
}

/* The rank at another position of this rank's line. */
static int32_t fellow(const message_network *work, int32_t rank, int32_t position)
{
    const member *own = &work->members[rank];
    const trd_sweep *sweep = &work->sweeps[own->sweep];
    const int32_t from = sweep->root + own->position;
    const int32_t to = sweep->root + position;
    const int32_t turns = (to >= sweep->length) - (from >= sweep->length);
    return rank + (to - from - turns * sweep->length) * sweep->along;
}

/* Starts the message to a rank, if both ends are ready. A tree serves one branch at a time, the
 * largest first. */
static void try_message(message_network *work, int32_t rank)
{
    const toroid_machine *machine = work->placing->machine;
    member *own = &work->members[rank];
    const member *sender = &work->members[own->sender];
    if (!own->waiting || sender->sweep != own->sweep || sender->unserved == 0 ||
        (work->placing->broadcast == TRD_TREE &&
         own->position - sender->position != 1 << (sender->unserved - 1))) {
        return;
    }
    int64_t *route = route_to(work, rank);
    own->waiting = false;
    own->left = 1;
    own->hops = trd_route(machine, work->where[own->sender], work->where[rank], route);
    own->hops_back =
        trd_route(machine, work->where[rank], work->where[own->sender], route + own->hops);
    own->claim = trd_divide_up(CLAIM_OF_ONE_HOP, TRD_MAX(own->hops, 1));
    for (int hop = 0; hop < own->hops; hop++) {
        traffic *used = &work->links[route[hop]];
        used->claims += own->claim;
        if (used->duration == 0) {
            used->duration = 1 / trd_link_bandwidth(machine, route[hop]);
        }
    }
    work->receivers[work->receiving++] = rank;
}

static int32_t count_served(trd_broadcast broadcast, int32_t position, int32_t length)
{
    if (broadcast != TRD_TREE) {
        return broadcast == TRD_RING ? position + 1 < length : position == 0 ? length - 1 : 0;
    }
    int32_t count = 0;
    while (position + (1 << count) < length && (position >> count & 1) == 0) {
        count++;
    }
    return count;
}

static void try_sends(message_network *work, int32_t rank)
{
    const member *own = &work->members[rank];
    const bool tree = work->placing->broadcast == TRD_TREE;
    for (int32_t at = tree ? own->unserved - 1 : 0; at < own->unserved; at++) {
        try_message(work, fellow(work, rank, own->position + (tree ? 1 << at : at + 1)));
    }
}

/* For a rank that has just got the panel. False if it sends to nobody. */
static bool pass_on(message_network *work, int32_t rank)
{
    member *own = &work->members[rank];
    own->unserved =
        count_served(work->placing->broadcast, own->position, work->sweeps[own->sweep].length);
    if (own->unserved > 0) {
        try_sends(work, rank);
    }
    return own->unserved > 0;
}

static void go_to_next_sweep(message_network *work, int32_t rank)
{
    member *own = &work->members[rank];
    while (++own->sweep < work->placing->rows + work->placing->columns) {
        const trd_sweep *sweep = &work->sweeps[own->sweep];
        own->position = (rank / sweep->along + sweep->length - sweep->root) % sweep->length;
        if (own->position > 0) {
            own->sender =
                fellow(work, rank, trd_broadcast_sender(work->placing->broadcast, own->position));
            own->waiting = true;
            try_message(work, rank);
            return;
        }
        if (pass_on(work, rank)) {
            return;
        }
    }
}

static void deliver(message_network *work, int32_t rank)
{
    const member *own = &work->members[rank];
    const int64_t *route = route_to(work, rank);
    for (int hop = 0; hop < own->hops; hop++) {
        work->links[route[hop]].claims -= own->claim;
    }
    if (--work->members[own->sender].unserved == 0) {
        go_to_next_sweep(work, own->sender);
    } else if (work->placing->broadcast == TRD_TREE) {
        try_sends(work, own->sender);
    }
    if (!pass_on(work, rank)) {
        go_to_next_sweep(work, rank);
    }
}

/* Sets each message's speed, and gives the time until the speeds are set again. */
static double share_links(const message_network *work)
{
    double first_end = HUGE_VAL;
    double speeds = 0;
    for (int32_t at = 0; at < work->receiving; at++) {
        member *own = &work->members[work->receivers[at]];
        const int64_t *route = route_to(work, work->receivers[at]);
        double duration = 0;
        for (int hop = 0; hop < own->hops + own->hops_back; hop++) {
            const traffic *used = &work->links[route[hop]];
            duration = TRD_MAX(duration, (double)used->claims * used->duration);
        }
        duration /= (double)own->claim;
        own->duration = duration;
        first_end = TRD_MIN(first_end, own->left * duration);
        speeds += duration > 0 ? 1 / duration : HUGE_VAL;
    }
    return fmax(first_end, least_progress * work->receiving / speeds);
}

static double tick(message_network *work)
{
    const double time = share_links(work);
    const int32_t count = work->receiving;
    int32_t arrivals = 0;
    work->receiving = 0;
    for (int32_t at = 0; at < count; at++) {
        const int32_t rank = work->receivers[at];
        member *own = &work->members[rank];
        if (own->left * own->duration <= time * (1 + 1e-9)) {
            work->arrived[arrivals++] = rank;
        } else {
            own->left -= time / own->duration;
            work->receivers[work->receiving++] = rank;
        }
    }
    for (int32_t at = 0; at < arrivals; at++) {
        deliver(work, work->arrived[at]);
    }
    return time;
}

double trd_flow_time(const trd_placing *placing, const int32_t *where, trd_pool *pool)
{
    const int64_t ranks = placing->ranks;
    message_network work = {.placing = placing,
                            .where = where,
                            .sweeps = trd_sweeps_of(placing, pool),
                            .members = TRD_NEW(pool, ranks, member),
                            .links = TRD_NEW(pool, placing->machine->links, traffic),
                            .routes =
                                TRD_NEW(pool, ranks * 2 * placing->machine->longest_route, int64_t),
                            .receivers = TRD_NEW(pool, ranks, int32_t),
                            .arrived = TRD_NEW(pool, ranks, int32_t)};
    if (pool->failed) {
        return HUGE_VAL;
    }
    for (int32_t rank = 0; rank < ranks; rank++) {
        work.members[rank].sweep = -1;
    }
    for (int32_t rank = 0; rank < ranks; rank++) {
        go_to_next_sweep(&work, rank);
    }
    double time = 0;
    while (work.receiving > 0) {
        time += tick(&work);
    }
    return time;
}
