/* What a set of SUMMA's ranks must receive when broadcasts are passed on, down a tree or round a
 * ring. Over all roots, each member of a line receives w(h) messages from the member h places
 * before it, where h is a power of two.
 *
 * Let the set have m members of a line of L, in r runs. Then r of them have their sender at h = 1
 * outside. Some run is at least a = m / r long, and some gap at least g = (L - m) / r. If h <= g,
 * count from the end of that gap: the first member of each class modulo h has its sender outside,
 * and the run alone meets min(h, a) classes. If h <= a, the same holds for the rest of the line
 * with min(h, g), and a shift takes as many out of a set as into it.
 *
 * A set that touches t rows and u columns has at most u members in a row, and t in a column. */
#include "place/bounds/bounds.h"

/* Each size tries at most one pair (t, u) per rank. */
enum { MOST_STEPS = 1 << 23, HOP_BITS = 31 };

/* Entry m is the least for any 1 to m members of a line. */
typedef struct line_inflow {
    int32_t length;
    double *in_all;
    double *per_member;
} line_inflow;

static double inflow_of_members(const double *messages, int64_t length, int64_t members)
{
    double least = members < length ? HUGE_VAL : 0;
    for (int64_t runs = 1; (double)runs * messages[0] < least; runs++) {
        const int64_t run = trd_divide_up(members, runs);
        const int64_t gap = trd_divide_up(length - members, runs);
        double sum = (double)runs * messages[0];
        for (int64_t bit = 1, hop = 2; hop <= TRD_MAX(run, gap); bit++, hop *= 2) {
            sum += messages[bit] * (double)TRD_MIN(hop, TRD_MIN(run, gap));
        }
        least = fmin(least, sum);
    }
    return least;
}

static line_inflow line_inflow_of(trd_broadcast broadcast, int32_t length, int32_t most,
                                  trd_pool *pool)
{
    const line_inflow line = {length, TRD_NEW(pool, most + 1, double),
                              TRD_NEW(pool, most + 1, double)};
    double messages[HOP_BITS] = {0};
    for (int32_t position = 1; position < length; position++) {
        messages[ilogb(position - trd_broadcast_sender(broadcast, position))]++;
    }
    double in_all = HUGE_VAL;
    double per_member = HUGE_VAL;
    for (int32_t members = 1; members <= TRD_MIN(length, most) && !pool->failed; members++) {
        const double inflow = inflow_of_members(messages, length, members);
        line.in_all[members] = in_all = fmin(in_all, inflow);
        line.per_member[members] = per_member = fmin(per_member, inflow / members);
    }
    return line;
}

/* Into `size` ranks on so many lines, with at most `most` on each. The last term is the data of the
 * other members of those lines. */
static double along_lines(const line_inflow *line, int32_t lines, int32_t most, int32_t size)
{
    const double by_members = size * line->per_member[most];
    const double by_lines = lines * line->in_all[most];
    return TRD_MAX(TRD_MAX(by_members, by_lines), (double)lines * line->length - size);
}

static double least_inflow(const line_inflow *row, const line_inflow *column, int32_t size)
{
    double least = HUGE_VAL;
    for (int32_t rows = 1; rows <= TRD_MIN(column->length, size); rows++) {
        /* More columns never take `across` + `down` lower. */
        const double across = (double)rows * row->length - size;
        for (int32_t columns = (int32_t)trd_divide_up(size, rows);
             columns <= TRD_MIN(row->length, size); columns++) {
            const double down = along_lines(column, columns, rows, size);
            if (across + down >= least) {
                break;
            }
            least = fmin(least, down + along_lines(row, rows, columns, size));
        }
    }
    return ceil(least * (1 - 1e-14));
}

/* Every rank sends as much as it receives, so a set receives as much as the rest do. */
void trd_raise_relayed_inflow(const trd_placing *placing, double *of_size, trd_pool *pool)
{
    const int32_t ranks = placing->ranks;
    const int32_t most = TRD_MIN(ranks / 2, MOST_STEPS / ranks);
    const line_inflow row = line_inflow_of(placing->broadcast, placing->columns, most, pool);
    const line_inflow column = line_inflow_of(placing->broadcast, placing->rows, most, pool);
    for (int32_t size = 1; size <= most && !pool->failed; size++) {
        const double inflow = least_inflow(&row, &column, size);
        of_size[size] = fmax(of_size[size], inflow);
        of_size[ranks - size] = fmax(of_size[ranks - size], inflow);
    }
}
