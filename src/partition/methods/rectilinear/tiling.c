#include "partition/methods/rectilinear/tiling.h"

#include <string.h>

trd_candidate trd_candidate_new(const trd_board *board, const int32_t *slabs, trd_pool *pool)
{
    return (trd_candidate){trd_cuts_new(board->axes, slabs, pool), trd_no_score()};
}

trd_tiling trd_tiling_new(const trd_board *board, const int32_t *slabs, trd_budget *budget,
                          trd_pool *pool)
{
    trd_tiling tiling = {.board = board,
                         .budget = budget,
                         .cuts = trd_cuts_new(board->axes, slabs, pool),
                         .tiles = 1,
                         .best = trd_candidate_new(board, slabs, pool)};
    for (int axis = board->axes - 1; axis >= 0; axis--) {
        tiling.stride[axis] = tiling.tiles;
        tiling.tiles *= slabs[axis];
    }
    tiling.load = TRD_NEW(pool, tiling.tiles, double);
    tiling.latency = TRD_NEW(pool, tiling.tiles, double);
    return tiling;
}

bool trd_keep_better(const trd_board *board, trd_candidate *kept, const trd_candidate *from)
{
    if (!trd_better(&from->score, &kept->score)) {
        return false;
    }
    trd_cuts_copy(board->axes, &kept->cuts, &from->cuts);
    kept->score = from->score;
    return true;
}

int64_t trd_plane_work(const trd_board *board, bool coarse)
{
    const trd_table *table = board->table;
    if (table->sparse != NULL) {
        return 12 + (coarse ? 0 : trd_band_entries(table->sparse) / 8);
    }
    const int64_t corners = INT64_C(1) << (board->axes - 1);
    const bool quick = board->axes == 2 || board->axes == 3;
    return (quick ? 2 + corners * table->detailed / 2 : 4 * corners) + (board->wet != NULL ? 2 : 0);
}

int32_t trd_snap(const trd_tiling *tiling, int axis, int32_t at)
{
    const trd_table *table = tiling->board->table;
    const bool snaps = tiling->coarse && at > 0 && at < table->lattice.side[axis];
    return snaps ? trd_band_start(table->sparse, axis, at) : at;
}

/* False if the slabs do not fit behind a first cut that is not at 0. */
static bool make_room(const trd_table *table, int axis, int32_t slabs, int32_t *at)
{
    const int32_t side = table->lattice.side[axis];
    at[slabs] = at[0] + side;
    for (int32_t cut = 1; cut < slabs; cut++) {
        const int32_t least = trd_first_end(table, axis, at[cut - 1]);
        at[cut] = TRD_MIN(TRD_MAX(at[cut], least), side - 1);
    }
    for (int32_t cut = slabs - 1; cut > 0; cut--) {
        const int32_t most = trd_last_start(table, axis, at[cut + 1]);
        at[cut] = TRD_MIN(at[cut], most);
    }
    return trd_wide_enough(table, axis, at[0], at[1]);
}

void trd_tidy(const trd_board *board, trd_cuts *cuts)
{
    for (int axis = 0; axis < board->axes; axis++) {
        const int32_t slabs = cuts->slabs[axis];
        int32_t *at = cuts->at[axis];
        if (board->symmetric && axis == 1) {
            memcpy(at, cuts->at[0], ((size_t)slabs + 1) * sizeof *at);
            continue;
        }
        const int32_t last = board->table->lattice.side[axis] - 1;
        at[0] = trd_turns(board, cuts, axis) ? TRD_CLAMP(at[0], 0, last) : 0;
        if (!make_room(board->table, axis, slabs, at)) {
            at[0] = 0;
            make_room(board->table, axis, slabs, at);
        }
    }
}

double trd_weight_kept(const trd_board *board, int64_t tile, const trd_box *box)
{
    return trd_shared_weight(board->table, box, &board->search->earlier->boxes[tile]);
}

/* Whether edges cross cut number `cut` of a lane. */
static bool touches(const trd_tiling *tiling, const trd_lane *lane, int32_t cut)
{
    const trd_table_axis *along = &lane->table->axis[lane->axis];
    const int32_t *at = tiling->cuts.at[lane->axis];
    if (cut == 0 && !along->ring) {
        return false;
    }
    if (!tiling->board->request->problem.has_holes) {
        return true;
    }
    if (along->halo > 0) {
        return trd_plane_at(lane, at[cut]).face > 0;
    }
    const int32_t end = at[cut] > 0 ? at[cut] : lane->side;
    return trd_plane_at(lane, end).cells > trd_plane_at(lane, end - 1).cells &&
           trd_plane_at(lane, at[cut] + 1).cells > trd_plane_at(lane, at[cut]).cells;
}

static void charge_neighbours(trd_tiling *tiling, int axis)
{
    const trd_board *board = tiling->board;
    const int32_t slabs = tiling->cuts.slabs[axis];
    const int64_t stride = tiling->stride[axis];
    for (int64_t index = 0; slabs > 1 && index < tiling->tiles / slabs; index++) {
        const int64_t first = trd_first_tile(tiling, axis, index);
        const trd_box box = trd_tile_box(board->axes, &tiling->cuts, first);
        trd_lane lane;
        trd_lane_open(&lane, board->table, &box, axis);
        for (int32_t cut = 0; cut < slabs; cut++) {
            if (touches(tiling, &lane, cut)) {
                tiling->latency[first + cut * stride] += board->neighbour_cost;
                tiling->latency[first + (cut + slabs - 1) % slabs * stride] +=
                    board->neighbour_cost;
                if (slabs == 2) {
                    break; /* both cuts lie between the same two tiles */
                }
            }
        }
    }
    trd_spend(tiling->budget, tiling->tiles * trd_plane_work(board, tiling->coarse));
}

static int64_t count_wet(const trd_tiling *tiling, const trd_box *box, int axis)
{
    const int32_t *at = tiling->cuts.at[axis];
    trd_lane lane;
    trd_lane_open(&lane, tiling->board->wet, box, axis);
    int64_t wet = 0;
    double before = trd_plane_at(&lane, at[0]).weight;
    for (int32_t slab = 0; slab < tiling->cuts.slabs[axis]; slab++) {
        const double after = trd_plane_at(&lane, at[slab + 1]).weight;
        wet += after > before;
        before = after;
    }
    return wet;
}

static void measure_lane(trd_tiling *tiling, int axis, int64_t tile)
{
    const trd_board *board = tiling->board;
    const int32_t slabs = tiling->cuts.slabs[axis];
    const int32_t *at = tiling->cuts.at[axis];
    const trd_box box = trd_tile_box(board->axes, &tiling->cuts, tile);
    trd_score *score = &tiling->score;
    trd_lane lane;
    trd_lane_open(&lane, board->table, &box, axis);
    trd_plane low = trd_plane_at(&lane, at[0]);
    for (int32_t slab = 0; slab < slabs; slab++, tile += tiling->stride[axis]) {
        const trd_plane high = trd_plane_at(&lane, at[slab + 1]);
        const trd_content content = trd_between(&lane, &low, &high);
        const double load =
            trd_load(board->request, content, (int32_t)tile) + tiling->latency[tile];
        tiling->load[tile] = load;
        score->excess += trd_excess(board->request, content);
        if (load > score->cost) {
            score->cost = load;
            tiling->heaviest = tile;
        }
        low = high;
    }
    score->ranks += board->wet != NULL ? count_wet(tiling, &box, axis) : slabs;
}

static double weight_moved(const trd_tiling *tiling)
{
    const trd_board *board = tiling->board;
    double moved = board->total;
    for (int64_t tile = 0; tile < tiling->tiles; tile++) {
        const trd_box box = trd_tile_box(board->axes, &tiling->cuts, tile);
        moved -= trd_weight_kept(board, tile, &box);
    }
    trd_spend(tiling->budget, tiling->tiles * (16 + 2 * trd_plane_work(board, tiling->coarse)));
    return moved;
}

void trd_measure(trd_tiling *tiling)
{
    const trd_board *board = tiling->board;
    const int32_t *slabs = tiling->cuts.slabs;
    trd_score *score = &tiling->score;
    int longest = 0;
    if (board->neighbour_cost > 0) {
        memset(tiling->latency, 0, (size_t)tiling->tiles * sizeof *tiling->latency);
    }
    for (int axis = 0; axis < board->axes; axis++) {
        longest = slabs[axis] >= slabs[longest] ? axis : longest;
        if (board->neighbour_cost > 0) {
            charge_neighbours(tiling, axis);
        }
    }
    *score = (trd_score){0};
    const int64_t lanes = tiling->tiles / slabs[longest];
    for (int64_t lane = 0; lane < lanes; lane++) {
        measure_lane(tiling, longest, trd_first_tile(tiling, longest, lane));
    }
    score->excess += (double)TRD_MAX(0, score->ranks - board->request->parts);
    score->value = score->cost;
    if (board->search->earlier != NULL) {
        score->value =
            trd_objective_value(board->search->objective, score->cost, weight_moved(tiling));
    }
    trd_spend(tiling->budget,
              (tiling->tiles + lanes) * (1 + trd_plane_work(board, tiling->coarse)) + 16 * lanes);
    trd_keep_better(board, &tiling->best, &(trd_candidate){tiling->cuts, *score});
}
