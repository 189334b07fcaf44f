/* Who sends how much to whom, as a list of partners for each rank. */
#ifndef TRD_PLACE_PATTERN_TRAFFIC_H
#define TRD_PLACE_PATTERN_TRAFFIC_H

#include "base/memory.h"
#include "model/topology.h"

/* Two ranks are partners, and each lists the other, if either sends anything to the other. */
typedef struct trd_traffic {
    int32_t ranks;
    int64_t *first;   /* rank r's entries run from first[r] up to first[r + 1] */
    int32_t *partner; /* ascending */
    double *sent;
    double *received; /* the same array as `sent` if the traffic is symmetric */
    int32_t most_partners;
    double total;
    bool symmetric;
    bool whole;
} trd_traffic;

typedef struct trd_message {
    int32_t from;
    int32_t to;
    double amount;
} trd_message;

/* Starts as {.pool = pool}. Running out of memory is noted in the pool. */
typedef struct trd_messages {
    trd_pool *pool;
    trd_message *list;
    int64_t count;
    int64_t capacity;
} trd_messages;

/* Leaves out what costs nothing wherever the ranks are. */
void trd_add_message(trd_messages *messages, int32_t from, int32_t to, double amount);

typedef enum trd_broadcast { TRD_FLAT, TRD_TREE, TRD_RING } trd_broadcast;

/* In a broadcast, the position from which `position` receives; both count on from the root. The
 * tree is the binomial one. */
static inline int32_t trd_broadcast_sender(trd_broadcast broadcast, int32_t position)
{
    if (broadcast == TRD_FLAT) {
        return 0;
    }
    return broadcast == TRD_RING ? position - 1 : position & (position - 1);
}

/* Each of these three notes a lack of memory in `pool`, and then gives nothing of use. */
trd_traffic trd_traffic_of_messages(const trd_messages *messages, int32_t ranks, trd_pool *pool);
trd_traffic trd_traffic_of_stencil(const trd_topology *grid, trd_pool *pool);
/* Each rank broadcasts one unit along its row and one along its column. */
trd_traffic trd_traffic_of_summa(int32_t rows, int32_t columns, trd_broadcast broadcast,
                                 trd_pool *pool);

/* The memory that trd_traffic_of_stencil takes. */
double trd_stencil_bytes(const trd_topology *grid);

static inline int32_t trd_partners(const trd_traffic *traffic, int32_t rank)
{
    return (int32_t)(traffic->first[rank + 1] - traffic->first[rank]);
}

/* Both ways together. */
static inline double trd_exchanged(const trd_traffic *traffic, int64_t entry)
{
    return traffic->sent[entry] + traffic->received[entry];
}

uint64_t trd_traffic_hash(const trd_traffic *traffic);

#endif
