/* Keep the odd cells of a chequerboard, and of the even cells one in 2n - 1, the spine. With
 *
 *     x1 + 2 x2 + ... + (n - 1) x(n - 1) = 0 modulo 2n - 1
 *
 * the spine lies on lines along axis 0, and every other such line touches just one of them. So an
 * endless grid of n axes keeps disjoint trees, and loses (n - 1) / (2n - 1) of its cells, no two of
 * them adjacent, which is what the count of degrees asks for. Only the seams close cycles, and
 * growing the forest greedily, in that order, breaks them.
 *
 * A ring of odd length cannot be chequered, so a wall must cross it, at which the colours swap. */
#include "decycle/patterns.h"

#include "base/arithmetic.h"
#include "decycle/forest.h"

enum { ODD_CELL, SPINE_CELL, OTHER_CELL, TURNS };

typedef enum spine_kind {
    WOVEN, /* for three axes: its trees close half as many cycles round a torus */
    LINES,
    GREEDY /* none, which on a hypercube yields a shortened Hamming code */
} spine_kind;

typedef struct design {
    spine_kind spine;
    int rotation; /* of the axes' parts */
    bool slants;
    int32_t modulus;
    int32_t factor[TRD_TOPOLOGY_AXES];
    double slope[TRD_TOPOLOGY_AXES]; /* the colours swap where the sum passes a whole number */
} design;

static int odd_rings(const trd_mesh *mesh)
{
    int count = 0;
    for (int axis = 0; axis < mesh->axes; axis++) {
        count += mesh->ring[axis] && mesh->side[axis] % 2 == 1;
    }
    return count;
}

static int spine_count(const trd_mesh *mesh)
{
    return (mesh->axes == 3 ? 2 : 1) * mesh->axes + 1;
}

int trd_pattern_count(const trd_mesh *mesh)
{
    return spine_count(mesh) * (odd_rings(mesh) > 1 ? 2 : 1);
}

bool trd_pattern_slants(const trd_mesh *mesh, int pattern)
{
    return odd_rings(mesh) > 1 && pattern % 2 == 1;
}

static design design_of(const trd_mesh *mesh, int pattern)
{
    const int axes = mesh->axes;
    int short_sides = 0;
    for (int axis = 0; axis < axes; axis++) {
        short_sides += mesh->side[axis] == 2 || mesh->side[axis] == 4;
    }
    const int spines = spine_count(mesh);
    const int shift = 2 * short_sides > axes ? spines - 1 : 0;
    const int index = ((odd_rings(mesh) > 1 ? pattern / 2 : pattern) + shift) % spines;
    design d = {index == spines - 1      ? GREEDY
                : axes == 3 && index < 3 ? WOVEN
                                         : LINES,
                index % TRD_MAX(axes, 1), .slants = trd_pattern_slants(mesh, pattern)};
    static const int32_t woven[] = {1, 5, 9};
    d.modulus = d.spine == WOVEN ? 20 : 2 * axes - 1;
    for (int axis = 0; axis < axes; axis++) {
        const int part = (axis + d.rotation) % axes;
        const bool odd = mesh->ring[axis] && mesh->side[axis] % 2 == 1;
        d.factor[axis] = d.spine == WOVEN ? woven[part % 3] : part;
        d.slope[axis] = d.slants && odd ? 1.0 / mesh->side[axis] : 0;
    }
    return d;
}

static void lay_row(const trd_mesh *mesh, const design *d, const int32_t *position, uint8_t *row)
{
    const int last = mesh->axes - 1;
    int64_t colour = 0;
    int64_t sum = 0;
    double height = 1e-9;
    for (int axis = 0; axis < last; axis++) {
        colour += position[axis];
        sum += (int64_t)d->factor[axis] * position[axis];
        height += d->slope[axis] * position[axis];
    }
    int32_t phase = (int32_t)(sum % d->modulus);
    for (int32_t at = 0; at < mesh->side[last]; at++) {
        const int64_t swaps = (int64_t)(height + d->slope[last] * at);
        const bool spine = d->spine == WOVEN ? phase < 4 : d->spine == LINES && phase == 0;
        row[at] = (colour + at + swaps) % 2 == 1 ? ODD_CELL : spine ? SPINE_CELL : OTHER_CELL;
        phase += d->factor[last];
        phase -= phase >= d->modulus ? d->modulus : 0;
    }
}

int32_t trd_lay_pattern(const trd_network *network, int pattern, uint8_t *set, trd_pool *pool)
{
    const trd_mesh *mesh = &network->mesh;
    const design d = design_of(mesh, pattern);
    const int last = mesh->axes - 1;
    int32_t position[TRD_TOPOLOGY_AXES] = {0};
    for (int32_t cell = 0; cell < network->vertices; cell += mesh->side[last]) {
        lay_row(mesh, &d, position, set + cell);
        position[last] = mesh->side[last] - 1;
        trd_mesh_advance(mesh, position);
    }
    return trd_grow_forest(network, TURNS, set, pool);
}

/* Where the tile's rings divide the mesh's, the mesh covers it, and a cycle would map to a closed
 * walk in the tile that never turns back. So the copies need no repair. */
int32_t trd_lay_copies(const trd_network *network, const trd_mesh *tile, const uint8_t *tile_set,
                       uint8_t *set, trd_pool *pool)
{
    int32_t position[TRD_TOPOLOGY_AXES] = {0};
    for (int32_t cell = 0; cell < network->vertices; cell++) {
        int32_t place = 0;
        for (int axis = 0; axis < tile->axes; axis++) {
            place += position[axis] % tile->side[axis] * tile->stride[axis];
        }
        set[cell] = tile_set[place];
        trd_mesh_advance(&network->mesh, position);
    }
    return trd_grow_forest(network, 2, set, pool);
}
