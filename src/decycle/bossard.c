/* Bossard, "On the decycling problem in a torus network" (2021), as rebuilt from its prose.
 *
 * Every third layer loses a smallest set of its own. The two between lose opposite chequerboards,
 * and for odd k their last row and column too, which leaves no edge in them or between them. */
#include <string.h>

#include "decycle/methods.h"

int64_t trd_layers_size(int64_t k)
{
    if (k < 3) {
        return k == 2 ? 3 : 0;
    }
    const int64_t forest = trd_rings_optimum(k, k);
    const int64_t board = k % 2 == 0 ? k * k / 2 : (k * k + 2 * k - 1) / 2;
    const int64_t rest[] = {0, board, forest + k * k};
    return k / 3 * (forest + 2 * board) + rest[k % 3];
}

static void fill_board(int32_t k, int colour, uint8_t *layer)
{
    for (int32_t row = 0; row < k; row++) {
        for (int32_t column = 0; column < k; column++) {
            const bool seam = k % 2 == 1 && (row == k - 1 || column == k - 1);
            layer[row * k + column] = seam || (row + column) % 2 == colour;
        }
    }
}

void trd_decycle_by_layers(int32_t k, uint8_t *set)
{
    const size_t area = (size_t)k * (size_t)k;
    if (k < 3) {
        static const uint8_t cube[8] = {1, 0, 0, 1, 0, 1, 0, 0};
        memcpy(set, k == 2 ? cube : cube + 1, area * (size_t)k);
        return;
    }
    for (int32_t z = 0; z < k; z++) {
        uint8_t *layer = set + (size_t)z * area;
        const bool last = z == k - 1;
        if (last && k % 3 == 2) {
            memset(layer, 1, area);
        } else if (z % 3 == 0 && !last) {
            trd_decycle_rings(k, k, layer);
        } else {
            fill_board(k, z % 3 == 2, layer);
        }
    }
}
