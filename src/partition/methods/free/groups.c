#include "partition/methods/free/groups.h"

#include <stdlib.h>
#include <string.h>

#include "partition/methods/free/sweep.h"

enum { LEAST_BORDER_OF_TEAM = 400 };

typedef struct trd_seat {
    int32_t part;
    int32_t node; /* one on its border, which stands for its place */
    int32_t key;
} trd_seat;

/* Many teams would shut too many borders at once. */
static int32_t count_teams(const trd_free_state *state, int64_t border)
{
    int32_t count = 1;
    while (count < TRD_MOST_TEAMS && state->neighbour_cost == 0 &&
           state->parts >= (count == 1 ? 6 : 128 * count) &&
           border >= 2 * (int64_t)count * LEAST_BORDER_OF_TEAM) {
        count *= 2;
    }
    return count;
}

trd_league trd_league_open(trd_arena *arena, trd_random *random)
{
    const trd_free_state *state = arena->state;
    trd_pool *pool = state->pool;
    trd_league league = {.arena = arena,
                         .random = random,
                         .teams = TRD_NEW(pool, TRD_MOST_TEAMS, trd_team),
                         .seats = TRD_NEW(pool, state->parts, trd_seat),
                         .order = TRD_NEW(pool, state->parts, int32_t),
                         .listed = TRD_NEW(pool, state->parts, int64_t),
                         .sorted = TRD_NEW(pool, state->graph->existing, int32_t)};
    if (pool->failed) {
        return league;
    }
    for (int32_t node = 0; node < state->graph->count; node++) {
        if (trd_set_grip(arena, node)) {
            arena->marks[node] = TRD_LISTED;
            trd_team_list(&league.teams[0], node);
        }
    }
    league.border = league.teams[0].count;
    league.count = count_teams(state, league.border);
    for (int32_t at = 0; at < league.count; at++) {
        league.teams[at].number = at;
        league.teams[at].random = trd_random_new(trd_random_bits(random), 0);
    }
    return league;
}

void trd_league_close(trd_league *league)
{
    for (int32_t at = 0; at < league->count; at++) {
        trd_pool_close(&league->teams[at].pool, league->arena->state->pool);
    }
}

static int compare_seats(const void *left, const void *right)
{
    const trd_seat *a = left;
    const trd_seat *b = right;
    return a->key != b->key ? TRD_COMPARE(a->key, b->key) : TRD_COMPARE(a->part, b->part);
}

/* Halves the seats across a random axis, the longer the likelier, until there are enough teams.
 * The half is taken from a random place in a ring, so the seams fall elsewhere each time. */
static void deal(trd_league *league, int32_t first, int32_t count, int32_t team, int32_t teams)
{
    const trd_cell_graph *graph = league->arena->state->graph;
    const trd_geometry *lattice = &graph->table->lattice;
    trd_seat *seats = league->seats + first;
    if (teams == 1) {
        league->teams[team].parts = league->order + first;
        league->teams[team].part_count = count;
        for (int32_t at = 0; at < count; at++) {
            league->order[first + at] = seats[at].part;
            league->arena->prices[seats[at].part].team = team;
        }
        return;
    }
    int axis = 0;
    int32_t widest = -1;
    for (int other = 0; other < lattice->axes; other++) {
        const int32_t a = seats[trd_random_below(league->random, count)].node;
        const int32_t b = seats[trd_random_below(league->random, count)].node;
        const int32_t width = abs(trd_place_of(graph, a, other) - trd_place_of(graph, b, other));
        axis = width > widest ? other : axis;
        widest = TRD_MAX(widest, width);
    }
    const int32_t turn = trd_random_below(league->random, lattice->side[axis]);
    for (int32_t at = 0; at < count; at++) {
        seats[at].key = (trd_place_of(graph, seats[at].node, axis) + turn) % lattice->side[axis];
    }
    qsort(seats, (size_t)count, sizeof *seats, compare_seats);
    deal(league, first, count / 2, team, teams / 2);
    deal(league, first + count / 2, count - count / 2, team + teams / 2, teams / 2);
}

/* Gathers the lists, part by part. Each entry of `listed` ends as the start of its part. */
static void sort_border(trd_league *league)
{
    const trd_free_state *state = league->arena->state;
    memset(league->listed, 0, (size_t)state->parts * sizeof *league->listed);
    for (const trd_team *team = league->teams; team < league->teams + league->count; team++) {
        for (int64_t at = 0; at < team->count; at++) {
            league->listed[state->owner[team->border[at]]]++;
        }
    }
    for (int32_t part = 1; part < state->parts; part++) {
        league->listed[part] += league->listed[part - 1];
    }
    for (const trd_team *team = league->teams; team < league->teams + league->count; team++) {
        for (int64_t at = 0; at < team->count; at++) {
            league->sorted[--league->listed[state->owner[team->border[at]]]] = team->border[at];
        }
    }
}

static int64_t end_of_part(const trd_league *league, int32_t part)
{
    return part + 1 < league->arena->state->parts ? league->listed[part + 1] : league->border;
}

/* Works on a copy of the team, so that threads do not write to one line of the cache. */
static void play(void *context, int64_t number, trd_pool *scratch)
{
    (void)scratch;
    const trd_league *league = context;
    trd_team team = league->teams[number];
    team.count = 0;
    for (int32_t seat = 0; seat < team.part_count; seat++) {
        const int32_t part = team.parts[seat];
        for (int64_t at = league->listed[part]; at < end_of_part(league, part); at++) {
            trd_team_list(&team, league->sorted[at]);
        }
    }
    trd_team_work(league->arena, &team, league->work);
    league->teams[number] = team;
}

void trd_league_play(trd_league *league, trd_run *run, int64_t work)
{
    const trd_free_state *state = league->arena->state;
    sort_border(league);
    for (int32_t part = 0; part < state->parts; part++) {
        const int64_t first = league->listed[part];
        const int32_t count = (int32_t)(end_of_part(league, part) - first);
        const int64_t at = first + trd_random_below(league->random, count);
        league->seats[part] = (trd_seat){part, count > 0 ? league->sorted[at] : 0, 0};
    }
    deal(league, 0, state->parts, 0, league->count);
    league->work = work / league->count + 1;
    trd_run_round(run, league->count, play, league, state->pool, &league->alone_until);
    league->border = 0;
    for (int32_t at = 0; at < league->count; at++) {
        league->border += league->teams[at].count;
    }
}
