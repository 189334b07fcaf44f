/* Each arc has a ticket, which is void once its vertex has too few arcs. No degree grows, so one
 * pass over the tickets in a suitable order makes every choice. */
#include "decycle/greedy.h"

#include <stdlib.h>

#include "decycle/reduce.h"

typedef struct ticket {
    int32_t vertex;
    int32_t arc;
    int32_t lot;
} ticket;

static int compare_tickets(const void *first, const void *second)
{
    const ticket *a = first;
    const ticket *b = second;
    return a->arc != b->arc   ? TRD_COMPARE(a->arc, b->arc)
           : a->lot != b->lot ? TRD_COMPARE(a->lot, b->lot)
                              : TRD_COMPARE(a->vertex, b->vertex);
}

void trd_take_greedily(trd_multigraph *graph, trd_greed greed, trd_random *random)
{
    ticket *tickets = TRD_NEW(graph->pool, graph->arcs_used, ticket);
    if (tickets == NULL) {
        return;
    }
    int32_t count = 0;
    for (int32_t vertex = 0; vertex < graph->count; vertex++) {
        const int32_t degree = trd_is_loose(graph, vertex) ? graph->vertex[vertex].degree : 0;
        const int32_t lot = trd_random_below(random, INT32_MAX);
        for (int32_t arc = 0; arc < degree; arc++) {
            tickets[count++] = (ticket){vertex, arc, lot};
        }
    }
    if (greed == TRD_BY_DEGREE) {
        qsort(tickets, (size_t)count, sizeof *tickets, compare_tickets);
    }
    while (count > 0 && graph->alive > 0) {
        const int32_t place = greed == TRD_BY_LOT ? trd_random_below(random, count) : count - 1;
        const ticket drawn = tickets[place];
        tickets[place] = tickets[--count];
        if (drawn.arc < graph->vertex[drawn.vertex].degree) {
            trd_take_vertex(graph, drawn.vertex);
            trd_apply_cheap_rules(graph);
        }
    }
    trd_pool_release(graph->pool, tickets);
}
