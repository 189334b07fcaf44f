/* C = AB on ranks of unequal speed, each holding the blocks that toroid_tile gives it.
 *
 * In step k, block (i, k) of A goes to the other owners in row i, and block (k, j) of B to those in
 * column j. Then each rank updates its blocks of C. */
#include <stdlib.h>

#include "example.h"
#include "matrices.h"

typedef struct product {
    int rank;
    int ranks;
    double speed;     /* of this rank */
    int blocks;       /* along a side */
    int size;         /* the order of a block */
    int32_t *owner;   /* per block */
    double **held[3]; /* A, B and C: per block, its entries if it is this rank's */
    double *lent[2];  /* a block of A for each row, and one of B for each column */
    MPI_Request *requests;
    int pending;
    int64_t stride; /* from one block's values to the next */
} product;

enum { C = 2 };

/* The blocks that move, over those of the block-cyclic layout. If the option "slots" or "hosts"
 * groups the ranks, only those between the groups count. */
static double communication_share(example *run, const toroid_plan *plan)
{
    const bool grouped = toroid_plan_has(plan, "nodes");
    const double usual =
        figure_of(run, plan, grouped ? "nodes.block_cyclic.moved" : "blocks.block_cyclic.moved");
    return usual > 0 ? figure_of(run, plan, grouped ? "nodes.moved" : "blocks.moved") / usual : 1;
}

/* Block-cyclic steps overlap better, so a plan that only draws level is not worth taking. */
static bool gains(example *run, const toroid_plan *plan)
{
    return figure_of(run, plan, "blocks.time") < figure_of(run, plan, "blocks.block_cyclic.time") ||
           communication_share(run, plan) < 1;
}

/* Without a plan, the blocks are dealt out as ScaLAPACK does it. */
static void choose_owners(example *run, product *p)
{
    toroid_error *error = &run->error;
    toroid_plan *plan = NULL;
    double *speeds = allocate(p->ranks, sizeof *speeds);
    for (int rank = 0; rank < p->ranks; rank++) {
        speeds[rank] = 1;
    }
    if (*text_of(run, "speeds") != '\0') {
        must(run, toroid_options_set(run->options, "speeds", text_of(run, "speeds"), error));
    } else {
        must(run, toroid_options_set_list(run->options, "speeds", speeds, p->ranks, error));
    }
    must(run, toroid_options_set_int(run->options, "blocks", p->blocks, error));
    double share = 1;
    if (p->rank == 0) {
        must(run, toroid_tile(NULL, 0, run->options, &plan, error));
        if (figure_of(run, plan, "problem.processors") != p->ranks) {
            give_up("speeds must list one speed for each of the %d ranks", p->ranks);
        }
        int64_t grid[2];
        must(run, toroid_plan_get_reals(plan, "problem.speeds", speeds, p->ranks, NULL, error));
        must(run, toroid_plan_get_ints(plan, "block_cyclic.grid", grid, 2, NULL, error));
        for (int at = 0; at < p->blocks * p->blocks; at++) {
            p->owner[at] = (int32_t)(at / p->blocks % grid[0] * grid[1] + at % p->blocks % grid[1]);
        }
        if (number_of(run, "plan", 0, 1) == 1 && gains(run, plan)) {
            must(run, toroid_tile_owners(plan, p->owner, (int64_t)p->blocks * p->blocks, error));
            share = communication_share(run, plan);
        }
    }
    report("Communication share", p->rank == 0 ? share : 0);
    MPI_Bcast(p->owner, p->blocks * p->blocks, MPI_INT32_T, 0, MPI_COMM_WORLD);
    MPI_Scatter(speeds, 1, MPI_DOUBLE, &p->speed, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    toroid_plan_free(plan);
    free(speeds);
}

/* The number of block `k` in a row of A, or in a column of B. */
static int block_at(const product *p, matrix which, int line, int k)
{
    return which == A ? line * p->blocks + k : k * p->blocks + line;
}

/* Where this rank has that block during step `k`. */
static double *operand(const product *p, matrix which, int line, int k)
{
    double *own = p->held[which][block_at(p, which, line, k)];
    return own != NULL ? own : p->lent[which] + line * p->stride;
}

/* Starts this rank's part in handing the block to the line's other owners. */
static void hand_out(product *p, matrix which, int line, int k)
{
    const int holder = p->owner[block_at(p, which, line, k)];
    const int entries = p->size * p->size;
    bool *served = allocate(p->ranks, sizeof *served);
    served[holder] = true;
    for (int at = 0; at < p->blocks; at++) {
        const int user = p->owner[block_at(p, which, line, at)];
        if (!served[user] && holder == p->rank) {
            MPI_Isend(operand(p, which, line, k), entries, MPI_DOUBLE, user, 0, MPI_COMM_WORLD,
                      &p->requests[p->pending++]);
        } else if (!served[user] && user == p->rank) {
            MPI_Irecv(operand(p, which, line, k), entries, MPI_DOUBLE, holder, 0, MPI_COMM_WORLD,
                      &p->requests[p->pending++]);
        }
        served[user] = true;
    }
    free(served);
}

static void take_step(product *p, int k)
{
    p->pending = 0;
    for (int line = 0; line < p->blocks; line++) {
        hand_out(p, A, line, k);
        hand_out(p, B, line, k);
    }
    MPI_Waitall(p->pending, p->requests, MPI_STATUSES_IGNORE);
    for (int at = 0; at < p->blocks * p->blocks; at++) {
        if (p->owner[at] == p->rank) {
            multiply(p->size, p->size, p->size, operand(p, A, at / p->blocks, k),
                     operand(p, B, at % p->blocks, k), p->held[C][at], p->speed);
        }
    }
}

static block extent_of(const product *p, int at)
{
    return (block){at / p->blocks * p->size, at % p->blocks * p->size, p->size, p->size};
}

int main(int argc, char **argv)
{
    setting settings[] = {{"blocks", "12", "along each side of the matrices"},
                          {"size", "32", "the order of a block"},
                          {"speeds", "", "one per rank, such as 2x35,9,3x2; else all alike"},
                          {"plan", "1", "0 deals the blocks out block-cyclically"},
                          {"check", "1", "compare with the serial result"},
                          {0}};
    example run = example_start(argc, argv, settings);
    product p = {.rank = run.rank, .ranks = run.ranks};
    p.blocks = number_of(&run, "blocks", 1, 4096);
    p.size = number_of(&run, "size", 1, 46340);
    const int count = p.blocks * p.blocks;
    const int64_t entries = (int64_t)p.size * p.size;
    p.owner = allocate(count, sizeof *p.owner);
    choose_owners(&run, &p);

    int64_t owned = 0;
    for (int at = 0; at < count; at++) {
        owned += p.owner[at] == p.rank;
    }
    /* A simulation moves no data, so all its blocks can lie in one place. */
    p.stride = simulate(0) ? 0 : entries;
    double *values = new_values((3 * owned + 2 * (int64_t)p.blocks - 1) * p.stride + entries);
    p.lent[A] = values;
    p.lent[B] = values + p.blocks * p.stride;
    double *next = p.lent[B] + p.blocks * p.stride;
    for (int which = A; which <= C; which++) {
        p.held[which] = allocate(count, sizeof(double *));
        for (int at = 0; at < count; at++) {
            if (p.owner[at] == p.rank) {
                p.held[which][at] = next;
                next += p.stride;
            }
            if (p.owner[at] == p.rank && which != C) {
                fill_block((matrix)which, extent_of(&p, at), p.held[which][at]);
            }
        }
    }
    p.requests = allocate(2 * (int64_t)count, sizeof(MPI_Request));

    const double start = start_clock();
    for (int k = 0; k < p.blocks; k++) {
        take_step(&p, k);
    }
    report("Seconds", MPI_Wtime() - start);
    report("Flops", 2.0 * (double)(owned * entries) * p.size * p.blocks / p.speed);

    const bool check = wants_check(&run);
    int64_t wrong = 0;
    for (int at = 0; at < count && check; at++) {
        if (p.owner[at] == p.rank) {
            wrong += count_wrong(p.blocks * p.size, extent_of(&p, at), p.held[C][at]);
        }
    }
    for (int which = A; which <= C; which++) {
        free(p.held[which]);
    }
    free_values(values);
    free(p.requests);
    free(p.owner);
    return example_finish(&run, check ? owned * entries : 0, wrong);
}
