/* C = AB by SUMMA, on a grid of ranks that toroid places for the chosen broadcast. */
#include <stdlib.h>

#include "example.h"
#include "matrices.h"

typedef enum broadcast { FLAT, TREE, RING } broadcast;

/* A row or a column of the grid, and this rank's part of the matrix that travels along it. */
typedef struct line {
    MPI_Comm comm;
    int size;
    int member;
    int panel;    /* entries */
    double *own;  /* panels, one after another */
    double *lent; /* a panel from another member */
} line;

/* Positions count on from the root. The tree is the binomial one. */
static int sender_of(broadcast kind, int position)
{
    return kind == FLAT ? 0 : kind == RING ? position - 1 : position & (position - 1);
}

/* Brings panel `step` of `steps` to every member. */
static const double *share_panel(const line *along, broadcast kind, int step, int steps)
{
    const int each = steps / along->size;
    const int root = step / each;
    const int position = (along->member - root + along->size) % along->size;
    double *panel =
        position == 0 ? along->own + (int64_t)(step % each) * along->panel : along->lent;
    if (position > 0) {
        MPI_Recv(panel, along->panel, MPI_DOUBLE, (root + sender_of(kind, position)) % along->size,
                 0, along->comm, MPI_STATUS_IGNORE);
    }
    MPI_Request *sends = allocate(along->size, sizeof(MPI_Request));
    int count = 0;
    for (int to = along->size - 1; to > position; to--) {
        if (sender_of(kind, to) == position) {
            MPI_Isend(panel, along->panel, MPI_DOUBLE, (root + to) % along->size, 0, along->comm,
                      &sends[count++]);
            /* A tree serves its largest branch first, which can then pass the panel on. */
            if (kind == TREE) {
                MPI_Wait(&sends[--count], MPI_STATUS_IGNORE);
            }
        }
    }
    MPI_Waitall(count, sends, MPI_STATUSES_IGNORE);
    free(sends);
    return panel;
}

static line open_line(MPI_Comm cart, int axis, int panel, int steps)
{
    line along = {.panel = panel};
    MPI_Cart_sub(cart, (int[]){axis == 0, axis == 1}, &along.comm);
    MPI_Comm_size(along.comm, &along.size);
    MPI_Comm_rank(along.comm, &along.member);
    along.own = new_values((int64_t)panel * (steps / along.size));
    along.lent = new_values(panel);
    return along;
}

static void close_line(line *along)
{
    free_values(along->own);
    free_values(along->lent);
    MPI_Comm_free(&along->comm);
}

static MPI_Comm make_grid(example *run, const int *dims)
{
    MPI_Comm cart = MPI_COMM_NULL;
    if (number_of(run, "plan", 0, 1) == 0) {
        MPI_Cart_create(MPI_COMM_WORLD, 2, dims, (int[]){0, 0}, 0, &cart);
        return cart;
    }
    toroid_plan *plan = NULL;
    toroid_machine *machine = machine_of(run);
    must(run,
         toroid_options_set(run->options, "broadcast", text_of(run, "broadcast"), &run->error));
    must(run, toroid_mpi_summa_create(MPI_COMM_WORLD, dims[0], dims[1], machine, run->options,
                                      &cart, NULL, &plan, &run->error));
    report("Communication share", figure_of(run, plan, "predicted_time"));
    toroid_plan_free(plan);
    toroid_machine_free(machine);
    return cart;
}

int main(int argc, char **argv)
{
    setting settings[] = {{"order", "360", "of the matrices"},
                          {"broadcast", "flat", "flat, tree or ring"},
                          {"plan", "1", "0 keeps the default order of the ranks"},
                          {"machine", "", "as for toroid place, or probe; else the ranks' nodes"},
                          {"check", "1", "compare with the serial result"},
                          {0}};
    example run = example_start(argc, argv, settings);
    const broadcast kind =
        (broadcast)choice_of(&run, "broadcast", (const char *[]){"flat", "tree", "ring", NULL});
    const int order = number_of(&run, "order", 1, 46340);
    int dims[2] = {0, 0};
    must(&run, toroid_mpi_dims_create(run.ranks, 2, NULL, NULL, dims, &run.error));
    int steps = dims[0];
    while (steps % dims[1] != 0) {
        steps += dims[0];
    }
    if (order % steps != 0) {
        give_up("on a %dx%d grid, the order must be a multiple of %d", dims[0], dims[1], steps);
    }

    MPI_Comm cart = make_grid(&run, dims);
    const int width = order / steps;
    block mine = {.rows = order / dims[0], .columns = order / dims[1]};
    line row = open_line(cart, 1, mine.rows * width, steps);
    line column = open_line(cart, 0, width * mine.columns, steps);
    mine.row = column.member * mine.rows;
    mine.column = row.member * mine.columns;
    for (int at = 0; at < mine.columns; at += width) {
        fill_block(A, (block){mine.row, mine.column + at, mine.rows, width},
                   row.own + (int64_t)at * mine.rows);
    }
    fill_block(B, mine, column.own);
    double *c = new_values((int64_t)mine.rows * mine.columns);

    const double start = start_clock();
    for (int step = 0; step < steps; step++) {
        const double *a = share_panel(&row, kind, step, steps);
        const double *b = share_panel(&column, kind, step, steps);
        multiply(mine.rows, mine.columns, width, a, b, c, 1);
    }
    report("Seconds", MPI_Wtime() - start);
    report("Flops", 2.0 * mine.rows * mine.columns * order);

    const bool check = wants_check(&run);
    const int64_t wrong = check ? count_wrong(order, mine, c) : 0;
    free_values(c);
    close_line(&row);
    close_line(&column);
    MPI_Comm_free(&cart);
    return example_finish(&run, check ? (int64_t)mine.rows * mine.columns : 0, wrong);
}
