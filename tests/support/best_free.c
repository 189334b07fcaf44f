#include <math.h>

#include "support/best_parts.h"

static int block_of(const tiny *problem, int cell)
{
    int block = 0;
    for (int axis = 0; axis < problem->axes; axis++) {
        block = block * (int)problem->side[axis] +
                tiny_coordinate(problem, cell, axis) / problem->block[axis];
    }
    return block;
}

static void join(int *label, int cells, int a, int b)
{
    const int old = label[b];
    for (int cell = 0; cell < cells; cell++) {
        label[cell] = label[cell] == old ? label[a] : label[cell];
    }
}

/* Labels the pieces of the parts, or without `owner` the bodies. */
static void label_pieces(const tiny *problem, const int32_t *owner, int *label)
{
    for (int cell = 0; cell < problem->cells; cell++) {
        label[cell] = block_of(problem, cell);
    }
    for (int cell = 0; cell < problem->cells; cell++) {
        for (int axis = 0; axis < problem->axes; axis++) {
            const int next = tiny_next(problem, cell, axis);
            if (next >= 0 && (owner == NULL || owner[next] == owner[cell])) {
                join(label, problem->cells, cell, next);
            }
        }
    }
}

static bool is_connected(const tiny *problem, const int32_t *owner)
{
    int body[TINY_CELLS];
    int piece[TINY_CELLS];
    label_pieces(problem, NULL, body);
    label_pieces(problem, owner, piece);
    for (int a = 0; a < problem->cells; a++) {
        for (int b = 0; b < a; b++) {
            if (tiny_exists(problem, a) && tiny_exists(problem, b) && owner[a] == owner[b] &&
                body[a] == body[b] && piece[a] != piece[b]) {
                return false;
            }
        }
    }
    return true;
}

/* The least cost, or `best` if that is less, given the owners before `cell`. */
static double enumerate(const tiny *problem, bool connected, int32_t *owner, int cell, int used,
                        double best)
{
    if (cell == problem->cells) {
        const double cost = tiny_cost(problem, owner, problem->parts, false);
        return cost < best && (!connected || is_connected(problem, owner)) ? cost : best;
    }
    owner[cell] = -1;
    for (int earlier = 0; earlier < cell && tiny_exists(problem, cell); earlier++) {
        if (owner[earlier] >= 0 && block_of(problem, earlier) == block_of(problem, cell)) {
            owner[cell] = owner[earlier];
        }
    }
    if (owner[cell] >= 0 || !tiny_exists(problem, cell)) {
        return enumerate(problem, connected, owner, cell + 1, used, best);
    }
    for (int part = 0;
         part < problem->parts && (part <= used || problem->has_speeds || problem->has_caps);
         part++) {
        owner[cell] = part;
        best = enumerate(problem, connected, owner, cell + 1, used + (part == used), best);
    }
    return best;
}

double best_free_parts(const tiny *problem, bool connected)
{
    int32_t owner[TINY_CELLS] = {0};
    return enumerate(problem, connected, owner, 0, 0, HUGE_VAL);
}
