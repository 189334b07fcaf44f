#include "distributed/replies.h"

#include <math.h>

#include "base/arithmetic.h"

static int64_t count_marks(const uint8_t *marks, int32_t count, int bit)
{
    int32_t marked = 0;
    for (int32_t at = 0; at < count; at++) {
        marked += marks[at] >> bit & 1;
    }
    return marked;
}

static double add_weights(const double *weights, int32_t count)
{
    double sum = 0;
    for (int32_t at = 0; at < count; at++) {
        sum += TRD_MAX(weights[at], 0);
    }
    return sum;
}

void trd_amount_add(trd_amount *sum, const trd_amount *more)
{
    if (sum->count == 0) {
        sum->hull = more->hull;
    }
    for (int axis = 0; axis < TRD_AXES && more->count > 0; axis++) {
        sum->hull.low[axis] = TRD_MIN(sum->hull.low[axis], more->hull.low[axis]);
        sum->hull.high[axis] = TRD_MAX(sum->hull.high[axis], more->hull.high[axis]);
    }
    sum->count += more->count;
    sum->weight += more->weight;
}

/* The row has a cell. */
static trd_box hull_of_row(const trd_rows *rows, const uint8_t *marks)
{
    const int last = rows->local->axes - 1;
    int32_t first = 0;
    int32_t end = rows->length;
    while (!(marks[first] >> TRD_EXISTS_BIT)) {
        first++;
    }
    while (!(marks[end - 1] >> TRD_EXISTS_BIT)) {
        end--;
    }
    trd_box hull = {0};
    for (int axis = 0; axis <= last; axis++) {
        hull.low[axis] = rows->place[axis] + (axis == last ? first : 0);
        hull.high[axis] = rows->place[axis] + (axis == last ? end : 1);
    }
    return hull;
}

trd_amount trd_reply_to_query(const trd_local_block *local_block, const trd_query *query)
{
    const bool of_cells = query->axis == TRD_OF_CELLS;
    trd_amount amount = {0};
    for (trd_rows rows = trd_rows_in(local_block, &query->box); rows.length > 0;
         trd_next_row(&rows)) {
        const uint8_t *marks = local_block->marks + rows.cell;
        trd_amount row = {
            .count = count_marks(marks, rows.length, of_cells ? TRD_EXISTS_BIT : query->axis)};
        if (of_cells && row.count > 0) {
            row.weight = add_weights(trd_weights_of_row(local_block, &rows), rows.length);
            row.hull = hull_of_row(&rows, marks);
        }
        trd_amount_add(&amount, &row);
    }
    return amount;
}

typedef struct blocks {
    int32_t count[TRD_AXES];
    const int32_t *end[TRD_AXES];
} blocks;

static int32_t block_holding(const blocks *lattice, int axis, int32_t position)
{
    int32_t block = 0;
    for (int32_t left = lattice->count[axis]; left > 1; left -= left / 2) {
        block += lattice->end[axis][block + left / 2 - 1] <= position ? left / 2 : 0;
    }
    return block;
}

static void sum_row(const trd_local_block *local_block, const blocks *lattice, const trd_rows *rows,
                    double *sums)
{
    const int last = local_block->whole.axes - 1;
    const int64_t channels = TRD_BLOCK_EDGES + local_block->whole.axes;
    const double *weights = trd_weights_of_row(local_block, rows);
    const uint8_t *marks = local_block->marks + rows->cell;
    bool on_face[TRD_AXES];
    int64_t line = 0;
    for (int axis = 0; axis < last; axis++) {
        const int32_t block = block_holding(lattice, axis, rows->place[axis]);
        on_face[axis] = lattice->end[axis][block] == rows->place[axis] + 1;
        line = line * lattice->count[axis] + block;
    }
    sums += line * lattice->count[last] * channels;
    for (int32_t block = 0, first = 0; first < rows->length; block++, sums += channels) {
        const int32_t end = lattice->end[last][block] - rows->place[last];
        const int32_t count = TRD_MIN(end, rows->length) - first;
        sums[TRD_BLOCK_WEIGHT] += add_weights(weights + first, count);
        sums[TRD_BLOCK_CELLS] += (double)count_marks(marks + first, count, TRD_EXISTS_BIT);
        for (int axis = 0; axis < last; axis++) {
            sums[TRD_BLOCK_EDGES + axis] +=
                on_face[axis] ? (double)count_marks(marks + first, count, axis) : 0;
        }
        sums[TRD_BLOCK_EDGES + last] += end <= rows->length ? marks[end - 1] >> last & 1 : 0;
        first = end;
    }
}

void trd_sum_blocks(const trd_local_block *local_block, const int32_t *lattice, double *sums)
{
    blocks own;
    for (int axis = 0; axis < TRD_AXES; axis++) {
        const bool used = axis < local_block->whole.axes;
        own.count[axis] = used ? *lattice : 0;
        own.end[axis] = lattice + used;
        lattice += used + own.count[axis];
    }
    for (trd_rows rows = trd_rows_in(local_block, &local_block->box); rows.length > 0;
         trd_next_row(&rows)) {
        sum_row(local_block, &own, &rows, sums);
    }
}

static double add_roots(const double *weights, int32_t count, int degree)
{
    double sum = 0;
    double weight = 0;
    double root = 0;
    for (int32_t at = 0; at < count; at++) {
        if (weights[at] != weight) {
            weight = weights[at];
            root = weight <= 0 ? 0 : degree == 2 ? sqrt(weight) : pow(weight, 1.0 / degree);
        }
        sum += root;
    }
    return sum;
}

/* Each run ends at one cell from which no edge leads on, or only the edge round the end. */
trd_entropy_sums trd_local_entropy_sums(const trd_local_block *local_block, int degree)
{
    trd_entropy_sums entropy_sums = {0};
    for (trd_rows rows = trd_rows_in(local_block, &local_block->box); rows.length > 0;
         trd_next_row(&rows)) {
        const uint8_t *marks = local_block->marks + rows.cell;
        const int64_t cells = count_marks(marks, rows.length, TRD_EXISTS_BIT);
        entropy_sums.roots +=
            add_roots(trd_weights_of_row(local_block, &rows), rows.length, degree);
        for (int axis = 0; axis < local_block->whole.axes; axis++) {
            entropy_sums.runs[axis] += cells - count_marks(marks, rows.length, axis);
        }
    }
    for (int axis = 0; axis < local_block->whole.axes; axis++) {
        trd_query seam = {trd_whole_box(&local_block->whole), axis};
        seam.box.low[axis] = seam.box.high[axis] - 1;
        entropy_sums.runs[axis] += trd_reply_to_query(local_block, &seam).count;
    }
    return entropy_sums;
}
