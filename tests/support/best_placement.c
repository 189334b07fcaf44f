#include "support/best_placement.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/machines.h"

enum { MOST = MOST_SMALL_PROCESSORS, MOST_LINKS = 1024, FLAT = 0, TREE = 1, RING = 2 };

static bool one_in(trd_random *random, int32_t count)
{
    return trd_random_below(random, count) == 0;
}

static void describe(small_placing *placing, const char *words)
{
    const size_t used = strlen(placing->description);
    snprintf(placing->description + used, sizeof placing->description - used, "%s ", words);
}

/* Up to three sides whose product is `size`, as in "2x3". Returns how many. */
static int random_sides(trd_random *random, int32_t size, int32_t *side, char *text)
{
    const int axes = trd_random_between(random, 1, 3);
    for (int axis = 0; axis < axes; axis++) {
        do {
            side[axis] = axis == axes - 1 ? size : trd_random_between(random, 1, size);
        } while (size % side[axis] != 0);
        size /= side[axis];
        text += snprintf(text, 8, "%s%d", axis > 0 ? "x" : "", side[axis]);
    }
    return axes;
}

static void append_list(char *text, const char *start, const int32_t *values, int count)
{
    for (int at = 0; at < count; at++) {
        snprintf(text + strlen(text), 16, "%s%d", at == 0 ? start : ",", values[at]);
    }
}

static void random_network(trd_random *random, int32_t sites, bool tree, char *source,
                           char *options)
{
    int32_t side[3];
    int32_t detail[3];
    int32_t bandwidth[3];
    const int axes =
        random_sides(random, sites, side, source + snprintf(source, 8, tree ? "tree:" : "torus:"));
    for (int axis = axes - 1, cost = 0; axis >= 0; axis--) {
        cost += trd_random_below(random, 7);
        detail[axis] = tree ? cost : !one_in(random, 3);
        bandwidth[axis] = trd_random_between(random, 1, 3);
    }
    append_list(source, ":", detail, axes);
    if (one_in(random, 2)) {
        append_list(tree ? source : options, tree ? ":" : " bandwidths=", bandwidth, axes);
    }
}

/* Few values make ties and twins; clusters and slow senders are what the bounds look for. */
static void random_costs(trd_random *random, int32_t sites, double *cost)
{
    const int32_t range = one_in(random, 2) ? 3 : 100;
    const int32_t clusters = trd_random_between(random, 1, 3);
    const double unit = one_in(random, 3) ? 0.37 : 1;
    const bool symmetric = one_in(random, 2);
    const bool noisy = clusters == 1 || one_in(random, 2);
    int32_t cluster[MOST];
    for (int32_t a = 0; a < sites; a++) {
        cluster[a] = trd_random_below(random, clusters);
    }
    for (int32_t a = 0; a < sites; a++) {
        for (int32_t b = 0; b < sites; b++) {
            const int32_t apart = cluster[a] != cluster[b] ? range * (1 + cluster[a]) : 0;
            cost[a * sites + b] =
                symmetric && b < a ? cost[b * sites + a]
                                   : unit * (apart + (noisy ? trd_random_below(random, range) : 1));
        }
    }
}

static void random_machine(trd_random *random, int32_t most, small_placing *placing)
{
    const int kind = trd_random_below(random, 8);
    const int32_t slots = most >= 4 && kind != 0 && one_in(random, 4) ? 2 : 1;
    const int32_t sites = trd_random_between(
        random, one_in(random, 4) ? 2 : TRD_MAX(2, most / slots - 3), most / slots);
    char source[64] = "";
    char settings[64] = "";
    if (slots > 1) {
        /* In a tree the slots are a level, whose cost may not exceed that above. */
        snprintf(settings, sizeof settings, "slots=2 slot-cost=%d",
                 kind <= 2 ? 0 : trd_random_below(random, 4));
    }
    if (kind >= 1 && kind <= 4) {
        random_network(random, sites, kind <= 2, source, settings);
        placing->machine = machine_from(source, settings);
    } else if (kind == 0) {
        int64_t node[MOST] = {0};
        for (int32_t at = 1, nodes = 1; at < sites; at++) {
            node[at] = trd_random_below(random, nodes + 1);
            nodes += node[at] == nodes;
        }
        assert_ok(toroid_machine_from_nodes(node, sites, NULL, &placing->machine, &error));
    } else {
        double cost[MOST * MOST];
        toroid_options *options = options_of("%s", settings);
        random_costs(random, sites, cost);
        assert_ok(toroid_machine_from_costs(cost, sites, options, &placing->machine, &error));
        toroid_options_free(options);
    }
    placing->processors = sites * slots;
    describe(placing, kind == 0 ? "nodes" : kind > 4 ? "matrix" : source);
    describe(placing, settings);
}

static void random_summa(trd_random *random, small_placing *placing, char *source)
{
    const int32_t ranks = placing->ranks;
    placing->rows = 1;
    for (int turn = 0; turn < ranks && (placing->rows == 1 || placing->rows == ranks); turn++) {
        const int32_t rows = trd_random_between(random, 1, ranks);
        placing->rows = ranks % rows == 0 ? rows : placing->rows;
    }
    placing->open = one_in(random, 5);
    placing->broadcast = one_in(random, 3) ? FLAT : trd_random_below(random, 3);
    if (placing->open) {
        snprintf(source, 32, "summa:%d", ranks);
    } else {
        snprintf(source, 32, "summa:%dx%d", placing->rows, ranks / placing->rows);
    }
}

static void random_stencil(trd_random *random, small_placing *placing, char *source)
{
    int32_t side[3];
    int32_t wraps[3];
    const int32_t ranks = placing->ranks;
    const int axes = random_sides(random, ranks, side, source + snprintf(source, 16, "stencil:"));
    for (int axis = axes - 1, stride = 1; axis >= 0; stride *= side[axis--]) {
        wraps[axis] = !one_in(random, 3);
        for (int32_t rank = 0; rank < ranks; rank++) {
            const int32_t at = rank / stride % side[axis];
            const int32_t next = rank + ((at + 1) % side[axis] - at) * stride;
            if (next != rank && (wraps[axis] || next > rank)) {
                placing->traffic[rank * ranks + next] = placing->traffic[next * ranks + rank] = 1;
            }
        }
    }
    append_list(source, ":", wraps, axes);
}

static void random_traffic(trd_random *random, small_placing *placing)
{
    const int32_t ranks = placing->ranks;
    const int32_t sparsity = trd_random_between(random, 1, TRD_MAX(3, ranks / 2));
    const int32_t range = one_in(random, 2) ? 2 : 50;
    const double unit = one_in(random, 3) ? 0.013 : 1;
    const bool symmetric = one_in(random, 2);
    for (int32_t a = 0; a < ranks; a++) {
        for (int32_t b = 0; b < ranks; b++) {
            const int32_t amount = trd_random_between(random, 1, range);
            placing->traffic[a * ranks + b] = symmetric && b < a ? placing->traffic[b * ranks + a]
                                              : a != b && one_in(random, sparsity) ? unit * amount
                                                                                   : 0;
        }
    }
    assert_ok(toroid_pattern_from_traffic(ranks, (int64_t)ranks * ranks, NULL, NULL,
                                          placing->traffic, &placing->pattern, &error));
}

small_placing random_placing(trd_random *random, int32_t most)
{
    static const char *const goals[] = {"sum", "max", "congestion"};
    static const char *const broadcasts[] = {"flat", "tree", "ring"};
    small_placing placing = {.traffic = test_calloc((size_t)most * (size_t)most, sizeof(double))};
    random_machine(random, most, &placing);
    const int32_t spare = one_in(random, 2) ? trd_random_below(random, placing.processors / 2) : 0;
    placing.ranks = placing.processors - spare;
    char source[64] = "traffic";
    const int kind = trd_random_below(random, 4);
    if (kind == 0) {
        random_traffic(random, &placing);
    } else {
        (kind == 1 ? random_stencil : random_summa)(random, &placing, source);
        assert_ok(toroid_pattern_read(source, NULL, &placing.pattern, &error));
    }
    do {
        placing.goal = (small_goal)trd_random_below(random, 3);
    } while ((placing.goal == SMALL_MAX && placing.rows == 0) ||
             (placing.goal == SMALL_CONGESTION && placing.machine->links == 0));
    snprintf(placing.options, sizeof placing.options, "objective=%s%s%s", goals[placing.goal],
             placing.rows > 0 ? " broadcast=" : "",
             placing.rows > 0 ? broadcasts[placing.broadcast] : "");
    describe(&placing, source);
    describe(&placing, placing.options);
    return placing;
}

void free_placing(small_placing *placing)
{
    toroid_machine_free(placing->machine);
    toroid_pattern_free(placing->pattern);
    test_free(placing->traffic);
}

/* Of the messages among the first `placed` ranks. */
typedef struct tally {
    const small_placing *placing;
    const int32_t *where;
    int32_t placed;
    double cost;
    double *of; /* per step of SUMMA, or per link */
} tally;

static void send(tally *t, int32_t from, int32_t to, double amount, int32_t step)
{
    if (from >= t->placed || to >= t->placed || amount == 0) {
        return;
    }
    const toroid_machine *machine = t->placing->machine;
    const double distance = toroid_machine_cost(machine, t->where[from], t->where[to]);
    if (t->placing->goal == SMALL_SUM) {
        t->cost += amount * distance;
    } else if (t->placing->goal == SMALL_MAX) {
        t->cost += fmax(distance - t->of[step], 0);
        t->of[step] = fmax(t->of[step], distance);
    } else {
        int64_t link[MOST];
        for (int hop = trd_route(machine, t->where[from], t->where[to], link); hop-- > 0;) {
            t->of[link[hop]] += amount;
            t->cost = fmax(t->cost, t->of[link[hop]] / trd_link_bandwidth(machine, link[hop]));
        }
    }
}

/* In a binomial tree, those that have the data send it half as far in each round as before. */
static bool passes_on(int broadcast, int32_t from, int32_t to)
{
    const int32_t hop = to - from;
    return broadcast == FLAT   ? from == 0
           : broadcast == RING ? hop == 1
                               : (hop & (hop - 1)) == 0 && from % (2 * hop) == 0;
}

static void broadcast_in_line(tally *t, int32_t first, int32_t stride, int32_t length, int32_t step)
{
    for (int32_t to = 1; to < length; to++) {
        for (int32_t from = 0; from < to; from++) {
            for (int32_t root = 0; root < length && passes_on(t->placing->broadcast, from, to);
                 root++) {
                send(t, first + (root + from) % length * stride,
                     first + (root + to) % length * stride, 1, step + root);
            }
        }
    }
}

static double partial_cost(const small_placing *placing, int32_t rows, const int32_t *where,
                           int32_t placed)
{
    double of[MOST_LINKS];
    const int32_t ranks = placing->ranks;
    const int32_t columns = rows > 0 ? ranks / rows : 0;
    memset(of, 0, (size_t)TRD_MAX(placing->machine->links, ranks + 1) * sizeof *of);
    tally t = {placing, where, placed, 0, of};
    for (int32_t row = 0; row < rows; row++) {
        broadcast_in_line(&t, row * columns, 1, columns, 0);
    }
    for (int32_t column = 0; column < columns; column++) {
        broadcast_in_line(&t, column, columns, rows, columns);
    }
    for (int32_t pair = 0; rows == 0 && pair < placed * ranks; pair++) {
        send(&t, pair / ranks, pair % ranks, placing->traffic[pair], 0);
    }
    return t.cost;
}

double placement_cost(const small_placing *placing, int32_t rows, const int32_t *where)
{
    assert_true(placing->machine->links <= MOST_LINKS);
    return partial_cost(placing, rows, where, placing->ranks);
}

double cost_of_placement_plan(const small_placing *placing, const toroid_plan *plan)
{
    int64_t listed[MOST];
    int64_t count = 0;
    assert_ok(toroid_plan_get_ints(plan, "processor_of_rank", listed, MOST, &count, &error));
    assert_int_equal(count, placing->ranks);
    int32_t where[MOST] = {0};
    bool used[MOST] = {false};
    for (int32_t rank = 0; rank < placing->ranks; rank++) {
        assert_in_range(listed[rank], 0, placing->processors - 1);
        assert_false(used[listed[rank]]);
        assert_true(placing->speed[listed[rank]] == placing->speed[rank]);
        used[listed[rank]] = true;
        where[rank] = (int32_t)listed[rank];
    }
    const int32_t rows = placing->open ? (int32_t)number_in(plan, "grid.0") : placing->rows;
    return placement_cost(placing, rows, where);
}

/* `where` holds every processor. No cost falls as more ranks are placed. */
static double best_below(const small_placing *placing, int32_t rows, int32_t *where, int32_t placed,
                         double best)
{
    const double cost = partial_cost(placing, rows, where, placed);
    if (cost >= best || placed == placing->ranks) {
        return fmin(cost, best);
    }
    const int32_t first = where[placed];
    for (int32_t at = placed; at < placing->processors; at++) {
        where[placed] = where[at];
        where[at] = first;
        if (placing->speed[where[placed]] == placing->speed[placed]) {
            best = best_below(placing, rows, where, placed + 1, best);
        }
        where[at] = where[placed];
        where[placed] = first;
    }
    return best;
}

double best_placement_with_rows(const small_placing *placing, int32_t rows)
{
    int32_t where[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    assert_true(placing->processors <= TRD_COUNT(where));
    return best_below(placing, rows, where, 0, HUGE_VAL);
}

double best_placement(const small_placing *placing)
{
    double best = HUGE_VAL;
    for (int32_t rows = 0; rows <= placing->ranks; rows++) {
        if (placing->open ? rows > 0 && placing->ranks % rows == 0 : rows == placing->rows) {
            best = fmin(best, best_placement_with_rows(placing, rows));
        }
    }
    return best;
}
