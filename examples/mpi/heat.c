/* Runs the model of ocean.h on boxes that toroid plans, places, and rebalances as the work moves.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ocean.h"

/* Some columns of water on their way to a rank, or from it. */
typedef struct parcel {
    int rank;
    bool sent;
    box cells;
    int count;
    double *values;
} parcel;

typedef struct post {
    parcel *parcels;
    MPI_Request *requests;
    int count;
} post;

/* Rank r of `comm` holds part r of the plan. */
typedef struct model {
    example *run;
    ocean sea;
    MPI_Comm comm;
    int part;
    toroid_plan *plan;
    field heat;
    post halo;
    double planned_at; /* on this rank's clock */
    double planning;   /* the seconds that the last plan took */
} model;

/* A list in the plan, such as "parts.3.neighbours". Gives its length. */
static int read_list(const model *m, const char *list, int64_t item, const char *key,
                     int64_t *values, int capacity)
{
    char name[80];
    int64_t count = 0;
    snprintf(name, sizeof name, "%s.%" PRId64 ".%s", list, item, key);
    must(m->run, toroid_plan_get_ints(m->plan, name, values, capacity, &count, &m->run->error));
    return (int)count;
}

static box read_box(const model *m, const char *list, int64_t item)
{
    box found;
    read_list(m, list, item, "start", found.start, 2);
    read_list(m, list, item, "size", found.size, 2);
    return found;
}

/* Copies between the field and the parcel's values, if it has any yet. Gives their number. */
static int copy(const ocean *sea, const field *heat, const parcel *p)
{
    const box cells = p->cells;
    int count = 0;
    for (int64_t row = cells.start[0]; row < cells.start[0] + cells.size[0]; row++) {
        for (int64_t column = cells.start[1]; column < cells.start[1] + cells.size[1]; column++) {
            const int layers = layers_at(sea, row, column);
            if (p->values != NULL) {
                double *kept = heat->now + index_of(sea, heat, row, column);
                double *packed = p->values + count;
                memcpy(p->sent ? packed : kept, p->sent ? kept : packed,
                       (size_t)layers * sizeof *kept);
            }
            count += layers;
        }
    }
    return count;
}

static post post_new(int64_t most)
{
    return (post){allocate(most, sizeof(parcel)), allocate(most, sizeof(MPI_Request)), 0};
}

static void post_add(const model *m, post *list, int64_t rank, bool sent, box cells)
{
    parcel added = {.rank = (int)rank, .sent = sent, .cells = cells};
    added.count = copy(&m->sea, &m->heat, &added);
    if (added.count > 0) {
        added.values = allocate(added.count, sizeof(double));
        list->parcels[list->count++] = added;
    }
}

/* Two ranks list their parcels for each other in the same order, so no tags are needed. */
static void post_deliver(const model *m, const post *list, const field *from, const field *to)
{
    for (int at = 0; at < list->count; at++) {
        const parcel *p = &list->parcels[at];
        if (p->sent) {
            copy(&m->sea, from, p);
            MPI_Isend(p->values, p->count, MPI_DOUBLE, p->rank, 0, m->comm, &list->requests[at]);
        } else {
            MPI_Irecv(p->values, p->count, MPI_DOUBLE, p->rank, 0, m->comm, &list->requests[at]);
        }
    }
    MPI_Waitall(list->count, list->requests, MPI_STATUSES_IGNORE);
    for (int at = 0; at < list->count; at++) {
        if (!list->parcels[at].sent) {
            copy(&m->sea, to, &list->parcels[at]);
        }
    }
}

static void post_free(post *list)
{
    for (int at = 0; at < list->count; at++) {
        free(list->parcels[at].values);
    }
    free(list->parcels);
    free(list->requests);
}

static box shifted(box cells, int64_t east)
{
    cells.start[1] += east;
    return cells;
}

/* The cells of `cells` that lie in `user` or in its rim. A size below 1 means that there are none.
 */
static box within_reach(box cells, box user)
{
    for (int axis = 0; axis < 2; axis++) {
        const int64_t end = cells.start[axis] + cells.size[axis];
        const int64_t reach[] = {user.start[axis] - 1, user.start[axis] + user.size[axis] + 1};
        cells.start[axis] = cells.start[axis] > reach[0] ? cells.start[axis] : reach[0];
        cells.size[axis] = (end < reach[1] ? end : reach[1]) - cells.start[axis];
    }
    return cells;
}

/* A neighbour may lie round the back of the globe, and there a box may meet itself. */
static post plan_halo(const model *m)
{
    int64_t *neighbours = allocate(m->run->ranks, sizeof *neighbours);
    int count = read_list(m, "parts", m->part, "neighbours", neighbours, m->run->ranks);
    neighbours[count++] = m->part;
    post halo = post_new(6 * (int64_t)count);
    const box own = m->heat.own;
    const int64_t round = m->sea.sides[1];
    for (int at = 0; at < count; at++) {
        const box theirs = read_box(m, "boxes", neighbours[at]);
        for (int64_t east = -round; east <= round; east += round) {
            if (east != 0 || neighbours[at] != m->part) {
                post_add(m, &halo, neighbours[at], false, within_reach(shifted(theirs, east), own));
                post_add(m, &halo, neighbours[at], true, within_reach(own, shifted(theirs, -east)));
            }
        }
    }
    free(neighbours);
    return halo;
}

/* Plans for the work in that step. Each rank weighs only its own cells. */
static void make_plan(model *m, box own, int step)
{
    example *run = m->run;
    int32_t *work = work_in(&m->sea, own, step);
    toroid_grid *piece = NULL;
    toroid_plan *earlier = m->plan;
    if (own.size[0] > 0) {
        must(run, toroid_grid_borrow(work, TOROID_INT32, 2, own.size, NULL, &piece, &run->error));
    }
    const int64_t *start = piece != NULL ? own.start : NULL;
    const double began = MPI_Wtime();
    must(run, earlier != NULL ? toroid_mpi_rebalance(m->comm, piece, start, earlier, run->options,
                                                     &m->plan, &run->error)
                              : toroid_mpi_partition(m->comm, 2, m->sea.sides, piece, start, 0,
                                                     run->options, &m->plan, &run->error));
    m->planned_at = MPI_Wtime();
    m->planning = m->planned_at - began;
    toroid_plan_free(earlier);
    toroid_grid_free(piece);
    free(work);
}

/* Cuts the map into equal boxes, as a program without toroid does. Scoring them lists their
 * neighbours. */
static void split_equally(model *m)
{
    example *run = m->run;
    const int64_t *sides = m->sea.sides;
    int dims[2] = {0, 0};
    must(run, toroid_mpi_dims_create(run->ranks, 2, sides, (int[]){0, 1}, dims, &run->error));
    char *cuts = allocate(dims[0] + dims[1], 24);
    char *end = cuts;
    for (int axis = 0; axis < 2; axis++) {
        for (int slab = 0; slab < dims[axis]; slab++) {
            const char *before = slab > 0 ? "," : axis > 0 ? "/" : "";
            end += sprintf(end, "%s%" PRId64, before, sides[axis] * slab / dims[axis]);
        }
    }
    int32_t *work = work_in(&m->sea, (box){{0, 0}, {sides[0], sides[1]}}, 0);
    toroid_grid *grid = NULL;
    must(run, toroid_grid_borrow(work, TOROID_INT32, 2, sides, NULL, &grid, &run->error));
    must(run, toroid_options_set(run->options, "cuts", cuts, &run->error));
    must(run, toroid_score(grid, NULL, run->options, &m->plan, &run->error));
    toroid_grid_free(grid);
    free(work);
    free(cuts);
}

/* Partitions from a band of rows on each rank, and then puts neighbouring parts on near hosts. */
static void split_and_place(model *m, int step)
{
    example *run = m->run;
    const int64_t first = m->sea.sides[0] * run->rank / run->ranks;
    const int64_t end = m->sea.sides[0] * (run->rank + 1) / run->ranks;
    make_plan(m, (box){{first, 0}, {end - first, m->sea.sides[1]}}, step);
    toroid_pattern *halos = NULL;
    toroid_machine *machine = machine_of(run);
    must(run, toroid_pattern_from_plan(m->plan, &halos, &run->error));
    must(run, toroid_mpi_reorder(MPI_COMM_WORLD, machine, halos, run->options, &m->comm, NULL,
                                 &run->error));
    toroid_machine_free(machine);
    toroid_pattern_free(halos);
}

/* A plan needs many round trips. Over long links it can take longer than the steps that it is for,
 * and then it cannot pay. */
static bool can_pay(const model *m)
{
    int pays = MPI_Wtime() - m->planned_at > m->planning;
    MPI_Bcast(&pays, 1, MPI_INT, 0, m->comm);
    return pays;
}

/* Moves the water to a new plan's boxes. Gives the number of cells that change hands. */
static double rebalance(model *m, int step)
{
    make_plan(m, m->heat.own, step);
    if (m->part == 0) {
        simulate(1e6 * number_of(m->run, "search", 0, 1000000));
    }
    int64_t transfers = 0;
    must(m->run, toroid_plan_get_length(m->plan, "transfers", &transfers, &m->run->error));
    post moves = post_new(2 * transfers);
    for (int64_t at = 0; at < transfers; at++) {
        int64_t from = 0;
        int64_t to = 0;
        read_list(m, "transfers", at, "from", &from, 1);
        read_list(m, "transfers", at, "to", &to, 1);
        if (to == m->part) {
            post_add(m, &moves, from, false, read_box(m, "transfers", at));
        }
        if (from == m->part) {
            post_add(m, &moves, to, true, read_box(m, "transfers", at));
        }
    }
    field moved = field_new(&m->sea, read_box(m, "boxes", m->part));
    post_deliver(m, &moves, &m->heat, &moved);
    post_free(&moves);
    post_free(&m->halo);
    field_free(&m->heat);
    m->heat = moved;
    m->halo = plan_halo(m);
    return figure_of(m->run, m->plan, "rebalance.moved_cells");
}

/* Runs the whole map on this rank alone, and compares its box bit for bit. */
static int64_t count_wrong(const model *m, int steps, int64_t *compared)
{
    const ocean *sea = &m->sea;
    const int64_t round = sea->sides[1];
    const size_t bytes = (size_t)sea->deepest * sizeof(double);
    field whole = field_new(sea, (box){{0, 0}, {sea->sides[0], round}});
    for (int step = 0; step < steps; step++) {
        for (int64_t row = 0; row < sea->sides[0]; row++) {
            double *first = whole.now + index_of(sea, &whole, row, 0);
            memcpy(first + round * sea->deepest, first, bytes);
            memcpy(first - sea->deepest, first + (round - 1) * sea->deepest, bytes);
        }
        advance(sea, &whole, step);
    }
    const box own = m->heat.own;
    int64_t wrong = 0;
    for (int64_t row = own.start[0]; row < own.start[0] + own.size[0]; row++) {
        for (int64_t column = own.start[1]; column < own.start[1] + own.size[1]; column++) {
            for (int layer = 0; layer < layers_at(sea, row, column); layer++) {
                wrong += m->heat.now[index_of(sea, &m->heat, row, column) + layer] !=
                         whole.now[index_of(sea, &whole, row, column) + layer];
                ++*compared;
            }
        }
    }
    field_free(&whole);
    return wrong;
}

int main(int argc, char **argv)
{
    setting settings[] = {{"ocean", "examples/ocean.nc", "a map of heights in metres"},
                          {"steps", "12", "of the model"},
                          {"mixing", "2", "sweeps of each column in a step"},
                          {"radius", "20", "of the hot spot, in cells; 0 for none"},
                          {"drift", "90", "the cells that the spot moves in the whole run"},
                          {"plan", "1", "0 keeps equal boxes, in the default order of the ranks"},
                          {"period", "4", "the steps that each plan lasts; 0 keeps the first"},
                          {"thrifty", "0", "1 keeps a plan for as long as it took to make"},
                          {"machine", "", "as for toroid place, or probe; else the ranks' nodes"},
                          {"search", "0", "in a simulation, the Mflop that a rebalancing takes"},
                          {"check", "1", "compare with the serial result"},
                          {0}};
    example run = example_start(argc, argv, settings);
    model m = {.run = &run, .sea = ocean_read(&run), .comm = MPI_COMM_WORLD};
    const int steps = number_of(&run, "steps", 1, 1000000);
    const bool planned = number_of(&run, "plan", 0, 1) == 1;
    const bool thrifty = number_of(&run, "thrifty", 0, 1) == 1;
    const int period = planned ? number_of(&run, "period", 0, 1000000) : 0;
    must(&run, toroid_options_set(run.options, "holes", "1", &run.error));
    must(&run, toroid_options_set(run.options, "periodic", "0,1", &run.error));
    /* A plan is made for the middle of the steps that it will last. */
    if (planned) {
        split_and_place(&m, period / 2);
    } else {
        split_equally(&m);
    }
    MPI_Comm_rank(m.comm, &m.part);
    m.heat = field_new(&m.sea, read_box(&m, "boxes", m.part));
    m.halo = plan_halo(&m);

    double cost = 0;
    double moved = 0;
    const double start = start_clock();
    m.planned_at = start;
    for (int step = 0; step < steps; step++) {
        if (period > 0 && step > 0 && step % period == 0 && (!thrifty || can_pay(&m))) {
            moved += rebalance(&m, step + period / 2);
        }
        post_deliver(&m, &m.halo, &m.heat, &m.heat);
        advance(&m.sea, &m.heat, step);
        cost += figure_of(&run, m.plan, "cost");
    }
    report("Seconds", MPI_Wtime() - start);
    report("Predicted cost", cost);
    report("Cells moved", moved);

    int64_t compared = 0;
    const int64_t wrong = wants_check(&run) ? count_wrong(&m, steps, &compared) : 0;
    if (planned) {
        MPI_Comm_free(&m.comm);
    }
    post_free(&m.halo);
    field_free(&m.heat);
    toroid_plan_free(m.plan);
    free(m.sea.layers);
    return example_finish(&run, compared, wrong);
}
