/* Anneals the borders of boxes whose processors are fixed. A move takes a wall, the faces on one
 * plane that must move together, a little way along its axis. Walls slide past each other, so the
 * border of a node need not stay straight. For tiles and strips, a wall is the whole plane.
 *
 * In a round each face stays within a margin of where it started, so that the boxes which may come
 * to touch can be listed beforehand. */
#include <stdlib.h>
#include <string.h>

#include "partition/machine/steps.h"

enum { ROUNDS = 24 };

typedef struct contact {
    int32_t other;
    float surcharge[2]; /* the factor less the cheapest, for this box and for the other */
} contact;

typedef struct part {
    double load;
    double before; /* the load before the move */
    trd_box start; /* of the round */
    int32_t margin;
    int8_t moving; /* 1 if its low face is in the wall, 2 for the high one */
    bool changed;
    contact *contacts;
    int32_t contact_count;
} part;

typedef struct slider {
    const trd_prefix_sums *sums;
    const trd_link_prices *links;
    trd_budget *budget;
    trd_box *boxes;
    part *parts;
    int32_t count;
    double spread; /* the largest load less the mean, at first: the scale of the annealing */
    int32_t *wall;
    int32_t wall_size;
    int32_t *changed;
    int32_t changed_count;
} slider;

/* The price of the faces that two boxes share; negative if they overlap. */
static double shared_price(const slider *work, const trd_box *a, const trd_box *b)
{
    trd_box both = *a;
    int apart = -1;
    for (int axis = 0; axis < work->sums->lattice.axes; axis++) {
        both.low[axis] = TRD_MAX(a->low[axis], b->low[axis]);
        both.high[axis] = TRD_MIN(a->high[axis], b->high[axis]);
        if (both.low[axis] >= both.high[axis] && apart >= 0) {
            return 0;
        }
        apart = both.low[axis] >= both.high[axis] ? axis : apart;
    }
    if (apart < 0) {
        return -1;
    }
    const bool meet = both.low[apart] == both.high[apart];
    const bool round = work->sums->axis[apart].ring && TRD_MIN(a->low[apart], b->low[apart]) == 0 &&
                       TRD_MAX(a->high[apart], b->high[apart]) == work->sums->lattice.side[apart];
    const int32_t at = both.low[apart];
    both.low[apart] = a->low[apart];
    both.high[apart] = a->high[apart];
    return (meet ? trd_face_price(work->sums, &both, apart, at) : 0) +
           (round ? trd_face_price(work->sums, &both, apart, 0) : 0);
}

/* Whether their ranges overlap along all axes but one, which may be -1. */
static bool overlap(int axes, const trd_box *a, const trd_box *b, int but)
{
    for (int axis = 0; axis < axes; axis++) {
        if (axis != but && (a->low[axis] >= b->high[axis] || b->low[axis] >= a->high[axis])) {
            return false;
        }
    }
    return true;
}

static void add_load(slider *work, int32_t number, double load)
{
    part *own = &work->parts[number];
    if (!own->changed) {
        own->changed = true;
        own->before = own->load;
        work->changed[work->changed_count++] = number;
    }
    own->load += load;
}

/* Adds, or takes away, all that the boxes of the wall have to do with. Returns their cells, or -1
 * if one of them is not valid. */
static double count_wall(slider *work, double sign)
{
    const trd_request *request = work->sums->request;
    double cells = 0;
    for (int32_t at = 0; at < work->wall_size; at++) {
        const int32_t number = work->wall[at];
        const part *own = &work->parts[number];
        const trd_box *box = &work->boxes[number];
        trd_content content = trd_box_content(work->sums, box);
        content.halo *= work->links->cheapest;
        for (const contact *next = own->contacts; next < own->contacts + own->contact_count;
             next++) {
            const trd_box *other = &work->boxes[next->other];
            if (sign > 0 && overlap(work->sums->lattice.axes, box, other, -1)) {
                return -1;
            }
            const bool priced = next->surcharge[0] != 0 || next->surcharge[1] != 0;
            const double price = priced ? shared_price(work, box, other) : 0;
            content.halo += price * next->surcharge[0];
            if (price > 0 && work->parts[next->other].moving == 0) {
                add_load(work, next->other, sign * price * next->surcharge[1]);
            }
            work->budget->left -= price > 0 ? 4 : 1;
        }
        if ((content.cells == 0 && !request->may_be_empty) || content.cells > request->max_cells) {
            return -1;
        }
        add_load(work, number, sign * trd_load(request, content, number));
        cells += content.cells;
        work->budget->left -= work->sums->cells != NULL ? 24 : 6;
    }
    return cells;
}

static void join_wall(slider *work, int32_t number, int axis, int32_t plane)
{
    const trd_box *box = &work->boxes[number];
    const int face = box->low[axis] == plane ? 1 : box->high[axis] == plane ? 2 : 0;
    if (face != 0 && work->parts[number].moving == 0) {
        work->parts[number].moving = (int8_t)face;
        work->wall[work->wall_size++] = number;
    }
}

static void find_wall(slider *work, int32_t first, int axis, int32_t plane)
{
    if (work->sums->request->method->covers_grid) {
        for (int32_t number = 0; number < work->count; number++) {
            join_wall(work, number, axis, plane);
        }
        work->budget->left -= work->count / 4;
        return;
    }
    join_wall(work, first, axis, plane);
    for (int32_t at = 0; at < work->wall_size; at++) {
        const part *own = &work->parts[work->wall[at]];
        for (int32_t next = 0; next < own->contact_count; next++) {
            const int32_t other = own->contacts[next].other;
            if (overlap(work->sums->lattice.axes, &work->boxes[work->wall[at]], &work->boxes[other],
                        axis)) {
                join_wall(work, other, axis, plane);
            }
        }
        work->budget->left -= 1 + own->contact_count / 2;
    }
}

/* False if a box then leaves its margin or has a width that is not allowed. */
static bool put_wall(slider *work, int axis, int32_t plane)
{
    bool allowed = true;
    for (int32_t at = 0; at < work->wall_size; at++) {
        const part *own = &work->parts[work->wall[at]];
        trd_box *box = &work->boxes[work->wall[at]];
        (own->moving == 1 ? box->low : box->high)[axis] = plane;
        const int32_t start = (own->moving == 1 ? own->start.low : own->start.high)[axis];
        allowed = allowed && abs(plane - start) <= own->margin &&
                  trd_wide_enough(work->sums, axis, box->low[axis], box->high[axis]) &&
                  trd_oversize(work->sums, axis, box->low[axis], box->high[axis]) == 0;
    }
    return allowed;
}

static void end_move(slider *work, bool undo)
{
    for (; work->changed_count > 0; work->changed_count--) {
        part *own = &work->parts[work->changed[work->changed_count - 1]];
        own->load = undo ? own->before : own->load;
        own->changed = false;
    }
    for (; work->wall_size > 0; work->wall_size--) {
        work->parts[work->wall[work->wall_size - 1]].moving = 0;
    }
}

/* With no overlap and no cell lost, the boxes still hold every cell. */
static bool try_move(slider *work, trd_random *random, double level, double width, double allowance)
{
    const int32_t first = trd_random_below(random, work->count);
    const int axis = trd_random_below(random, work->sums->lattice.axes);
    const trd_box *box = &work->boxes[first];
    const int32_t plane = (trd_random_below(random, 2) ? box->low : box->high)[axis];
    const int32_t step = trd_random_between(random, 1, 1 + (box->high[axis] - box->low[axis]) / 96);
    const int32_t moved = plane + (trd_random_below(random, 2) ? step : -step);
    if (TRD_MIN(plane, moved) <= 0 || TRD_MAX(plane, moved) >= work->sums->lattice.side[axis]) {
        return false;
    }
    find_wall(work, first, axis, plane);
    const double cells = count_wall(work, -1);
    bool kept = put_wall(work, axis, moved) && cells >= 0 && count_wall(work, 1) == cells;
    double rise = 0;
    for (int32_t at = 0; at < work->changed_count && kept; at++) {
        const part *own = &work->parts[work->changed[at]];
        rise += trd_soft_term(own->load, level, width) - trd_soft_term(own->before, level, width);
    }
    kept = kept && rise <= allowance;
    if (!kept) {
        put_wall(work, axis, plane);
    }
    end_move(work, !kept);
    return kept;
}

static bool may_touch(const slider *work, const part *a, const part *b)
{
    const int32_t reach = a->margin + b->margin;
    for (int axis = 0; axis < work->sums->lattice.axes; axis++) {
        const int32_t gap = TRD_MAX(a->start.low[axis], b->start.low[axis]) -
                            TRD_MIN(a->start.high[axis], b->start.high[axis]);
        const int32_t span = TRD_MAX(a->start.high[axis], b->start.high[axis]) -
                             TRD_MIN(a->start.low[axis], b->start.low[axis]);
        if (gap > reach &&
            !(work->sums->axis[axis].ring && span == work->sums->lattice.side[axis])) {
            return false;
        }
    }
    return true;
}

typedef struct start_key {
    int32_t low;
    int32_t number;
} start_key;

static int by_start(const void *first, const void *second)
{
    const start_key *a = first;
    const start_key *b = second;
    return a->low != b->low ? TRD_COMPARE(a->low, b->low) : TRD_COMPARE(a->number, b->number);
}

/* A sweep along axis 0, which goes on round its end. */
static void find_pairs(slider *work, start_key *keys, trd_tally *pairs)
{
    for (int32_t number = 0; number < work->count; number++) {
        part *own = &work->parts[number];
        int32_t narrowest = INT32_MAX;
        own->start = work->boxes[number];
        for (int axis = 0; axis < work->sums->lattice.axes; axis++) {
            narrowest = TRD_MIN(narrowest, own->start.high[axis] - own->start.low[axis]);
        }
        own->margin = 1 + narrowest / 8;
        own->contact_count = 0;
        keys[number] = (start_key){own->start.low[0] - own->margin, number};
    }
    qsort(keys, (size_t)work->count, sizeof *keys, by_start);
    for (int32_t at = 0; at < work->count; at++) {
        const int32_t number = keys[at].number;
        const part *own = &work->parts[number];
        for (int32_t next = at + 1; next < at + work->count; next++) {
            const start_key *key = &keys[next % work->count];
            const int64_t lap = next >= work->count ? work->sums->lattice.side[0] : 0;
            if (key->low + lap > own->start.high[0] + own->margin) {
                break;
            }
            if (may_touch(work, own, &work->parts[key->number])) {
                trd_tally_add(pairs, TRD_MIN(number, key->number), TRD_MAX(number, key->number), 1,
                              0);
            }
            work->budget->left--;
        }
    }
}

static void list_contacts(slider *work, trd_pool *pool)
{
    trd_tally pairs = {.pool = pool};
    start_key *keys = TRD_NEW(pool, work->count, start_key);
    if (keys != NULL) {
        find_pairs(work, keys, &pairs);
    }
    trd_tally_sort(&pairs);
    contact *room = TRD_NEW(pool, 2 * pairs.used, contact);
    if (pool->failed) {
        return;
    }
    for (int64_t at = 0; at < pairs.used; at++) {
        work->parts[pairs.pairs[at].first].contact_count++;
        work->parts[pairs.pairs[at].second].contact_count++;
    }
    for (part *own = work->parts; own < work->parts + work->count; own++) {
        own->contacts = room;
        room += own->contact_count;
        own->contact_count = 0;
    }
    for (int64_t at = 0; at < 2 * pairs.used; at++) {
        const trd_pair *pair = &pairs.pairs[at / 2];
        const int32_t a = at % 2 ? pair->first : pair->second;
        const int32_t b = at % 2 ? pair->second : pair->first;
        work->parts[a].contacts[work->parts[a].contact_count++] =
            (contact){b,
                      {(float)(trd_factor_between(work->links, a, b) - work->links->cheapest),
                       (float)(trd_factor_between(work->links, b, a) - work->links->cheapest)}};
    }
}

static double largest_load(const slider *work)
{
    double largest = 0;
    for (int32_t number = 0; number < work->count; number++) {
        largest = TRD_MAX(largest, work->parts[number].load);
    }
    return largest;
}

/* The level at which the mean term is `width`, so that the temperature keeps its meaning. */
static double level_of(const slider *work, double width)
{
    const double largest = largest_load(work);
    double sum = 0;
    for (int32_t number = 0; number < work->count; number++) {
        sum += trd_soft_term(work->parts[number].load, largest, width);
    }
    return largest + width * log(sum / width / work->count);
}

/* `best` has the lightest boxes so far, and `*cost` their largest load. */
static void run_round(slider *work, int round, trd_random *random, trd_box *best, double *cost)
{
    const int64_t stop = work->budget->left - work->budget->left / (ROUNDS - round);
    const double progress = (double)round / (ROUNDS - 1);
    const double width = work->spread * 0.2 * pow(0.3, progress);
    const double temperature = work->spread * 0.7 * pow(0.25, progress);
    while (work->budget->left > stop && trd_spend(work->budget, work->count)) {
        const double level = level_of(work, width);
        for (int32_t move = 0; move < work->count && work->budget->left > stop; move++) {
            try_move(work, random, level, width,
                     temperature * trd_exponential_of((uint32_t)trd_random_bits(random)));
        }
        if (largest_load(work) < *cost) {
            *cost = largest_load(work);
            memcpy(best, work->boxes, (size_t)work->count * sizeof *best);
        }
    }
}

void trd_slide_borders(const trd_prefix_sums *sums, const trd_link_prices *links,
                       const trd_loads *loads, trd_budget *budget, trd_random *random,
                       trd_box *boxes, trd_pool *pool)
{
    const int32_t count = loads->count;
    slider work = {.sums = sums,
                   .links = links,
                   .budget = budget,
                   .boxes = TRD_NEW(pool, count, trd_box),
                   .parts = TRD_NEW(pool, count, part),
                   .count = count,
                   .wall = TRD_NEW(pool, count, int32_t),
                   .changed = TRD_NEW(pool, count, int32_t)};
    if (pool->failed) {
        return;
    }
    memcpy(work.boxes, boxes, (size_t)count * sizeof *boxes);
    for (int32_t number = 0; number < count; number++) {
        work.parts[number].load = loads->parts[number].load * sums->request->problem.scale;
    }
    double cost = largest_load(&work);
    for (int32_t number = 0; number < count; number++) {
        work.spread += (cost - work.parts[number].load) / count;
    }
    for (int round = 0; round < ROUNDS && work.spread > 0 && trd_spend(budget, 1) && !pool->failed;
         round++) {
        trd_pool scratch = {0};
        list_contacts(&work, &scratch);
        if (!scratch.failed) {
            run_round(&work, round, random, boxes, &cost);
        }
        trd_pool_close(&scratch, pool);
    }
}
