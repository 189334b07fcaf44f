#include "partition/methods/free/groups.h"

#include <stdlib.h>
#include <string.h>

#include "partition/methods/free/sweep.h"

enum { LEAST_BORDER_OF_GROUP = 400, BORDER_SAMPLES = 16, WAITING = -1 };

typedef struct trd_part_position {
    int32_t part;
    int32_t node; /* one on its border, which stands for its place */
    int32_t key;
} trd_part_position;

/* Many groups would shut too many borders at once. */
static int32_t count_groups(const trd_free_state *state, int64_t border)
{
    int32_t count = 1;
    while (count < TRD_MOST_GROUPS && state->neighbour_cost == 0 && state->links == NULL &&
           state->parts >= (count == 1 ? 6 : 128 * count) &&
           border >= 2 * (int64_t)count * LEAST_BORDER_OF_GROUP) {
        count *= 2;
    }
    return count;
}

trd_group_schedule trd_schedule_open(trd_annealing_state *annealing, trd_random *random)
{
    const trd_free_state *state = annealing->state;
    trd_pool *pool = state->pool;
    trd_group_schedule schedule = {.annealing = annealing,
                                   .random = random,
                                   .groups = TRD_NEW(pool, TRD_MOST_GROUPS, trd_thread_group),
                                   .positions = TRD_NEW(pool, state->parts, trd_part_position),
                                   .order = TRD_NEW(pool, state->parts, int32_t),
                                   .rank = TRD_NEW(pool, state->parts, int32_t),
                                   .queue = TRD_NEW(pool, state->parts, int32_t),
                                   .listed = TRD_NEW(pool, state->parts, int64_t),
                                   .sorted = TRD_NEW(pool, state->graph->existing, int32_t)};
    if (pool->failed) {
        return schedule;
    }
    for (int32_t node = 0; node < state->graph->count; node++) {
        if (trd_cache_gain(annealing, node)) {
            annealing->marks[node] = TRD_LISTED;
            trd_group_list(&schedule.groups[0], node);
        }
    }
    schedule.border = schedule.groups[0].count;
    schedule.count = count_groups(state, schedule.border);
    for (int32_t at = 0; at < schedule.count; at++) {
        schedule.groups[at].number = at;
        schedule.groups[at].random = trd_random_new(trd_random_bits(random), 0);
    }
    return schedule;
}

void trd_schedule_close(trd_group_schedule *schedule)
{
    for (int32_t at = 0; at < schedule->count; at++) {
        trd_pool_close(&schedule->groups[at].pool, schedule->annealing->state->pool);
    }
}

static int compare_positions(const void *left, const void *right)
{
    const trd_part_position *a = left;
    const trd_part_position *b = right;
    return a->key != b->key ? TRD_COMPARE(a->key, b->key) : TRD_COMPARE(a->part, b->part);
}

static int64_t end_of_part(const trd_group_schedule *schedule, int32_t part)
{
    return part + 1 < schedule->annealing->state->parts ? schedule->listed[part + 1]
                                                        : schedule->border;
}

/* Along a random axis, the longer the likelier, from a random place in a ring, so that the seams
 * fall elsewhere each time. */
static void key_by_place(const trd_group_schedule *schedule, trd_part_position *positions,
                         int32_t count)
{
    const trd_cell_graph *graph = schedule->annealing->state->graph;
    const trd_geometry *lattice = graph->lattice;
    int axis = 0;
    int32_t widest = -1;
    for (int other = 0; other < lattice->axes; other++) {
        const int32_t a = positions[trd_random_below(schedule->random, count)].node;
        const int32_t b = positions[trd_random_below(schedule->random, count)].node;
        const int32_t width = abs(trd_place_of(graph, a, other) - trd_place_of(graph, b, other));
        axis = width > widest ? other : axis;
        widest = TRD_MAX(widest, width);
    }
    const int32_t turn = trd_random_below(schedule->random, lattice->side[axis]);
    for (int32_t at = 0; at < count; at++) {
        positions[at].key =
            (trd_place_of(graph, positions[at].node, axis) + turn) % lattice->side[axis];
    }
}

/* Queues the waiting parts that a few nodes on a part's border touch. Returns the queue's new end.
 */
static int32_t queue_neighbours(const trd_group_schedule *schedule, int32_t part, int32_t end)
{
    const trd_free_state *state = schedule->annealing->state;
    const int64_t stop = end_of_part(schedule, part);
    const int64_t step = (stop - schedule->listed[part]) / BORDER_SAMPLES + 1;
    for (int64_t at = schedule->listed[part]; at < stop; at += step) {
        const int32_t node = schedule->sorted[at];
        const trd_link *links = trd_links_of(state->graph, node);
        for (int32_t link = 0; link < state->graph->nodes[node].degree; link++) {
            const int32_t other = state->owner[node + links[link].offset];
            if (schedule->rank[other] == WAITING) {
                schedule->rank[other] = end;
                schedule->queue[end++] = other;
            }
        }
    }
    return end;
}

/* Breadth first from a random part. */
static void key_by_distance(const trd_group_schedule *schedule, trd_part_position *positions,
                            int32_t count)
{
    for (int32_t at = 0; at < count; at++) {
        schedule->rank[positions[at].part] = WAITING;
    }
    const int32_t first = trd_random_below(schedule->random, count);
    for (int32_t at = 0, head = 0, end = 0; at < count; at++) {
        trd_part_position *seed = &positions[(first + at) % count];
        if (schedule->rank[seed->part] == WAITING) {
            schedule->rank[seed->part] = end;
            schedule->queue[end++] = seed->part;
        }
        while (head < end) {
            end = queue_neighbours(schedule, schedule->queue[head++], end);
        }
        seed->key = schedule->rank[seed->part];
    }
}

/* Halves the parts until there are enough groups. */
static void deal(trd_group_schedule *schedule, int32_t first, int32_t count, int32_t group,
                 int32_t groups)
{
    trd_part_position *positions = schedule->positions + first;
    if (groups == 1) {
        schedule->groups[group].parts = schedule->order + first;
        schedule->groups[group].part_count = count;
        for (int32_t at = 0; at < count; at++) {
            schedule->order[first + at] = positions[at].part;
            schedule->annealing->prices[positions[at].part].group = group;
        }
        return;
    }
    if (schedule->annealing->state->graph->lattice != NULL) {
        key_by_place(schedule, positions, count);
    } else {
        key_by_distance(schedule, positions, count);
    }
    qsort(positions, (size_t)count, sizeof *positions, compare_positions);
    deal(schedule, first, count / 2, group, groups / 2);
    deal(schedule, first + count / 2, count - count / 2, group + groups / 2, groups / 2);
}

/* Gathers the lists, part by part. Each entry of `listed` ends as the start of its part. */
static void sort_border(trd_group_schedule *schedule)
{
    const trd_free_state *state = schedule->annealing->state;
    memset(schedule->listed, 0, (size_t)state->parts * sizeof *schedule->listed);
    for (const trd_thread_group *group = schedule->groups;
         group < schedule->groups + schedule->count; group++) {
        for (int64_t at = 0; at < group->count; at++) {
            schedule->listed[state->owner[group->border[at]]]++;
        }
    }
    for (int32_t part = 1; part < state->parts; part++) {
        schedule->listed[part] += schedule->listed[part - 1];
    }
    for (const trd_thread_group *group = schedule->groups;
         group < schedule->groups + schedule->count; group++) {
        for (int64_t at = 0; at < group->count; at++) {
            schedule->sorted[--schedule->listed[state->owner[group->border[at]]]] =
                group->border[at];
        }
    }
}

/* Works on a copy of the group, so that threads do not write to one line of the cache. */
static void run_group(void *context, int64_t number, trd_pool *scratch)
{
    (void)scratch;
    const trd_group_schedule *schedule = context;
    trd_thread_group group = schedule->groups[number];
    group.count = 0;
    for (int32_t position = 0; position < group.part_count; position++) {
        const int32_t part = group.parts[position];
        for (int64_t at = schedule->listed[part]; at < end_of_part(schedule, part); at++) {
            trd_group_list(&group, schedule->sorted[at]);
        }
    }
    trd_group_work(schedule->annealing, &group, schedule->work);
    schedule->groups[number] = group;
}

void trd_schedule_run(trd_group_schedule *schedule, trd_run *run, int64_t work)
{
    const trd_free_state *state = schedule->annealing->state;
    sort_border(schedule);
    for (int32_t part = 0; part < state->parts; part++) {
        const int64_t first = schedule->listed[part];
        const int32_t count = (int32_t)(end_of_part(schedule, part) - first);
        const int64_t at = first + trd_random_below(schedule->random, count);
        schedule->positions[part] =
            (trd_part_position){part, count > 0 ? schedule->sorted[at] : 0, 0};
    }
    deal(schedule, 0, state->parts, 0, schedule->count);
    schedule->work = work / schedule->count + 1;
    trd_run_round(run, schedule->count, run_group, schedule, state->pool, &schedule->alone_until);
    schedule->border = 0;
    for (int32_t at = 0; at < schedule->count; at++) {
        schedule->border += schedule->groups[at].count;
    }
}
