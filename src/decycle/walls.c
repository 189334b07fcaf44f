/* A tube is a ring times two edges of other axes: a closed chain of cubes. Every decycling set
 * holds both ends of some edge in each tube of odd length.
 *
 * Suppose that it does not. Each cube loses at least three corners, no two of them adjacent.
 * Corners of different chequerboard colours are adjacent unless they are opposite, and no third
 * corner can join an opposite pair, so a cube loses corners of one colour only. The square between
 * two cubes is a cycle and loses a corner, so both cubes lose the same colour. But once round an
 * odd ring, the colours have swapped.
 *
 * So the set holds at least as many edges as the tubes, over the most tubes that share an edge. */
#include "decycle/walls.h"

#include "base/arithmetic.h"

typedef struct tubes {
    int64_t count;
    int64_t at_vertex;                  /* the most that share one */
    int64_t at_edge[TRD_TOPOLOGY_AXES]; /* likewise, for an edge along each axis */
} tubes;

static void add_tubes(const trd_network *network, int ring, const int across[2], tubes *t)
{
    const trd_mesh *mesh = &network->mesh;
    int64_t count = network->vertices / mesh->side[ring];
    int64_t degree[2];
    for (int at = 0; at < 2; at++) {
        const int32_t side = mesh->side[across[at]];
        count = count / side * (mesh->ring[across[at]] ? side : side - 1);
        degree[at] = side > 2 ? 2 : 1;
    }
    t->count += count;
    t->at_vertex += degree[0] * degree[1];
    t->at_edge[ring] += degree[0] * degree[1];
    t->at_edge[across[0]] += degree[1];
    t->at_edge[across[1]] += degree[0];
}

static bool is_odd_ring(const trd_mesh *mesh, int axis)
{
    return mesh->ring[axis] && mesh->side[axis] % 2 == 1;
}

/* From the tubes of at most that length in which nothing has failed. */
static int64_t edges_in_tubes(const trd_network *network, int32_t longest)
{
    const trd_mesh *mesh = &network->mesh;
    tubes t = {0};
    for (int ring = 0; ring < mesh->axes; ring++) {
        const bool counts = is_odd_ring(mesh, ring) && mesh->side[ring] <= longest;
        for (int a = 0; a < mesh->axes && counts; a++) {
            for (int b = 0; b < a; b++) {
                if (a != ring && b != ring) {
                    add_tubes(network, ring, (const int[]){a, b}, &t);
                }
            }
        }
    }
    int64_t shared = 1;
    for (int axis = 0; axis < mesh->axes; axis++) {
        shared = TRD_MAX(shared, t.at_edge[axis]);
    }
    const int64_t intact = t.count - network->failed * t.at_vertex - network->failed_links * shared;
    return trd_divide_up(TRD_MAX(intact, 0), shared);
}

/* A long ring has few tubes, and may add more to the sharing than to the count. */
int64_t trd_least_inner_edges(const trd_network *network)
{
    int64_t most = 0;
    for (int axis = 0; axis < network->mesh.axes; axis++) {
        if (is_odd_ring(&network->mesh, axis)) {
            const int64_t edges = edges_in_tubes(network, network->mesh.side[axis]);
            most = TRD_MAX(most, edges);
        }
    }
    return most;
}
