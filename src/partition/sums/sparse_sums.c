/* Rows and columns are grouped into bands of about equal numbers of entries. A small dense table
 * sums whole bands; the entries of the two bands that a corner cuts through are counted one by one.
 */
#include "partition/sums/sparse_sums.h"

#include <math.h>

#include "base/arithmetic.h"

enum { MOST_BANDS = 4096 };

/* The entries in order of their row, or of their column. */
typedef struct ordering {
    uint32_t *first; /* per line, and one more */
    int32_t *across; /* each entry's place along its line */
    uint16_t *band;  /* per line, and one more */
    int32_t band_start[2 * MOST_BANDS + 2];
    int32_t bands;
} ordering;

struct trd_sparse_sums {
    ordering rows;
    ordering columns;
    uint32_t *totals; /* per pair of bands, the entries before both */
    int64_t band_entries;
    double unit;
};

/* A band closes before the line that would overfill it, so a full line has a band to itself. A
 * line's entries are the mean of those in `order` and in `twin`, which may be the same. */
static void make_bands(ordering *order, const ordering *twin, int32_t lines, int64_t room)
{
    int32_t band = 0;
    for (int32_t line = 0; line < lines; line++) {
        const int32_t start = order->band_start[band];
        const int64_t twice = (int64_t)(order->first[line + 1] - order->first[start]) +
                              (twin->first[line + 1] - twin->first[start]);
        if (line > start && twice > 2 * room) {
            order->band_start[++band] = line;
        }
        order->band[line] = (uint16_t)band;
    }
    order->band_start[++band] = lines;
    order->band[lines] = (uint16_t)band;
    order->bands = band + 1;
}

static void put_in_order(const int32_t *line, const int32_t *across, int64_t entries, int32_t lines,
                         ordering *order, trd_pool *pool)
{
    uint32_t *ends = TRD_NEW(pool, (int64_t)lines + 2, uint32_t);
    order->across = TRD_NEW(pool, entries, int32_t);
    order->band = TRD_NEW(pool, (int64_t)lines + 1, uint16_t);
    if (pool->failed) {
        return;
    }
    for (int64_t at = 0; at < entries; at++) {
        ends[line[at] + 2]++;
    }
    for (int32_t at = 0; at < lines; at++) {
        ends[at + 2] += ends[at + 1];
    }
    for (int64_t at = 0; at < entries; at++) {
        order->across[ends[line[at] + 1]++] = across[at];
    }
    order->first = ends;
}

static void sum_bands(trd_sparse_sums *sums)
{
    const ordering *rows = &sums->rows;
    const int64_t width = sums->columns.bands;
    for (int32_t band = 1; band < rows->bands; band++) {
        uint32_t *totals = sums->totals + band * width;
        const uint32_t end = rows->first[rows->band_start[band]];
        for (uint32_t at = rows->first[rows->band_start[band - 1]]; at < end; at++) {
            totals[sums->columns.band[rows->across[at]] + 1]++;
        }
        uint32_t before = 0;
        for (int64_t at = 0; at < width; at++) {
            before += totals[at];
            totals[at] = before + totals[at - width];
        }
    }
}

trd_sparse_sums *trd_sparse_sums_new(const toroid_grid *grid, double unit, trd_pool *pool)
{
    const trd_entries *entries = &grid->entries;
    const int32_t *side = grid->geometry.side;
    trd_sparse_sums *sums = TRD_NEW(pool, 1, trd_sparse_sums);
    if (sums == NULL) {
        return NULL;
    }
    sums->unit = floor(unit);
    put_in_order(entries->row, entries->column, entries->count, side[0], &sums->rows, pool);
    put_in_order(entries->column, entries->row, entries->count, side[1], &sums->columns, pool);
    if (pool->failed) {
        return NULL;
    }
    const int64_t wanted = TRD_MIN(MOST_BANDS, (int64_t)(4 * sqrt((double)entries->count)) + 1);
    sums->band_entries = entries->count / wanted + 1;
    const bool square = side[0] == side[1];
    make_bands(&sums->rows, square ? &sums->columns : &sums->rows, side[0], sums->band_entries);
    make_bands(&sums->columns, square ? &sums->rows : &sums->columns, side[1], sums->band_entries);
    sums->totals = TRD_NEW(pool, (int64_t)sums->rows.bands * sums->columns.bands, uint32_t);
    if (!pool->failed) {
        sum_bands(sums);
    }
    return sums;
}

TRD_VECTORISED static uint32_t count_below(const int32_t *places, uint32_t count, int32_t limit)
{
    uint32_t below = 0;
    for (uint32_t at = 0; at < count; at++) {
        below += places[at] < limit;
    }
    return below;
}

/* Of the lines from the start of its band up to `line`, the entries that lie before `limit`. */
static uint32_t count_in_band(const ordering *order, int32_t line, int32_t limit)
{
    const uint32_t first = order->first[order->band_start[order->band[line]]];
    const uint32_t count = order->first[line] - first;
    return count > 0 ? count_below(order->across + first, count, limit) : 0;
}

int64_t trd_entries_before(const trd_sparse_sums *sums, int32_t row, int32_t column)
{
    const int64_t band = sums->rows.band[row];
    const uint32_t entries = sums->totals[band * sums->columns.bands + sums->columns.band[column]] +
                             count_in_band(&sums->rows, row, column) +
                             count_in_band(&sums->columns, column, sums->rows.band_start[band]);
    return (int64_t)(entries * sums->unit);
}

int64_t trd_band_entries(const trd_sparse_sums *sums)
{
    return sums->band_entries;
}

int32_t trd_band_start(const trd_sparse_sums *sums, int axis, int32_t line)
{
    const ordering *order = axis == 0 ? &sums->rows : &sums->columns;
    return order->band_start[order->band[line]];
}
