/* Sets of Pike and Zou's size for the product of two rings, in time linear in its cells. The
 * construction is not theirs. It is checked, not proved: like every set, this one is tested for
 * cycles, and is called optimal only if it meets the bound. */
#include "base/arithmetic.h"
#include "decycle/methods.h"

/* Optimal sets that stay so when their first 6 rows, or first 3 columns, are repeated. Bit j of a
 * row is set if column j is removed. */
static const struct tile {
    int32_t rows;
    int32_t columns;
    uint8_t row[11];
} tiles[] = {
    {5, 5, {2, 9, 20, 18, 9}},
    {5, 6, {52, 9, 36, 42, 1}},
    {5, 7, {36, 74, 52, 66, 41}},
    {7, 5, {9, 4, 18, 9, 2, 20, 26}},
    {7, 6, {9, 18, 9, 18, 9, 36, 50}},
    {7, 7, {41, 2, 41, 18, 41, 68, 82}},
    {8, 6, {17, 36, 18, 36, 42, 1, 52, 10}},
    {8, 7, {20, 106, 1, 84, 34, 84, 74, 33}},
    {8, 8, {164, 9, 162, 84, 9, 212, 33, 74}},
    {9, 5, {18, 9, 2, 20, 9, 4, 9, 18, 12}},
    {9, 6, {18, 9, 18, 36, 18, 36, 25, 2, 41}},
    {9, 7, {20, 41, 66, 20, 74, 33, 84, 9, 98}},
    {11, 5, {4, 9, 20, 1, 20, 9, 4, 9, 18, 12, 18}},
    {11, 6, {36, 18, 36, 9, 18, 9, 18, 9, 36, 17, 42}},
    {11, 7, {9, 84, 33, 10, 84, 34, 9, 82, 44, 65, 84}},
};

/* A torus whose cells lie in the set at these strides. */
typedef struct view {
    uint8_t *set;
    int32_t rows;
    int32_t columns;
    int64_t down;
    int64_t across;
} view;

static void put(const view *v, int32_t row, int32_t column, bool removed)
{
    v->set[row * v->down + column * v->across] = removed;
}

/* The side that comes first is taken for the rows. */
static int precedence(int32_t side)
{
    return side == 3 ? 0 : side == 4 ? 1 : side % 2 == 1 ? 2 : side == 8 ? 3 : 4;
}

static bool in_three_rows(int32_t row, int32_t column, int32_t columns)
{
    const bool odd_end = columns % 2 == 1 && column == columns - 1;
    return row == (odd_end ? 2 : column % 2) || (row == 2 && column == 0);
}

static bool in_four_rows(int32_t row, int32_t column)
{
    return column % 2 == 0 ? row % 2 == 0 : row == (column == 1 ? 3 : 1);
}

static void stretch_tile(const view *v)
{
    const int32_t rows = v->rows == 5 || v->rows == 8 ? v->rows : 7 + (v->rows - 7) % 6;
    const struct tile *tile = tiles;
    while (tile->rows != rows || tile->columns % 3 != v->columns % 3) {
        tile++;
    }
    const int32_t more_rows = v->rows - tile->rows;
    const int32_t more_columns = v->columns - tile->columns;
    for (int32_t row = 0; row < v->rows; row++) {
        const int bits = tile->row[row < more_rows ? row % 6 : row - more_rows];
        for (int32_t column = 0; column < v->columns; column++) {
            put(v, row, column,
                bits >> (column < more_columns ? column % 3 : column - more_columns) & 1);
        }
    }
}

static void fill(view v)
{
    if (precedence(v.columns) < precedence(v.rows)) {
        v = (view){v.set, v.columns, v.rows, v.across, v.down};
    }
    if (v.rows > 4 && (v.rows % 2 == 1 || v.rows == 8)) {
        stretch_tile(&v);
        return;
    }
    for (int32_t row = 0; row < v.rows; row++) {
        for (int32_t column = 0; column < v.columns; column++) {
            put(&v, row, column,
                v.rows == 3   ? in_three_rows(row, column, v.columns)
                : v.rows == 4 ? in_four_rows(row, column)
                              : row % 2 == 1 && column % 2 == 1);
        }
    }
    /* Without the cells of two odd coordinates, what is left is the torus of half the sides, with a
     * vertex in the middle of each edge. */
    if (v.rows > 4) {
        fill((view){v.set, v.rows / 2, v.columns / 2, 2 * v.down, 2 * v.across});
    }
}

void trd_decycle_rings(int32_t rows, int32_t columns, uint8_t *set)
{
    fill((view){set, rows, columns, columns, 1});
}
