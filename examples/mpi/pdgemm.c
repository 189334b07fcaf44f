/* C = AB by ScaLAPACK, on a BLACS grid that toroid places. */
#include <stdlib.h>

#include "example.h"
#include "matrices.h"

/* ScaLAPACK installs no header. */
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridmap(int *context, int *map, int leading, int rows, int columns);
void Cblacs_gridinfo(int context, int *rows, int *columns, int *row, int *column);
void Cblacs_gridexit(int context);
void Cblacs_exit(int keep_mpi);
int numroc_(const int *order, const int *size, const int *member, const int *first,
            const int *members);
void descinit_(int *layout, const int *rows, const int *columns, const int *block_rows,
               const int *block_columns, const int *first_row, const int *first_column,
               const int *context, const int *leading, int *info);
void pdgemm_(const char *turn_a, const char *turn_b, const int *m, const int *n, const int *k,
             const double *alpha, const double *a, const int *ia, const int *ja,
             const int *layout_a, const double *b, const int *ib, const int *jb,
             const int *layout_b, const double *beta, double *c, const int *ic, const int *jc,
             const int *layout_c);

/* How the rows, or the columns, are dealt out in blocks. */
typedef struct deal {
    int size; /* of a block */
    int members;
    int member;
    int count; /* that this rank holds */
} deal;

static int global_index(const deal *axis, int local)
{
    return (local / axis->size * axis->members + axis->member) * axis->size + local % axis->size;
}

/* Gives the BLACS context. */
static int make_grid(example *run, deal *down, deal *across)
{
    int dims[2] = {0, 0};
    int *map = allocate(run->ranks, sizeof *map);
    MPI_Comm cart = MPI_COMM_NULL;
    toroid_machine *machine = machine_of(run);
    must(run, toroid_mpi_dims_create(run->ranks, 2, NULL, NULL, dims, &run->error));
    must(run, toroid_mpi_summa_create(MPI_COMM_WORLD, dims[0], dims[1], machine, run->options,
                                      &cart, map, NULL, &run->error));
    int context = 0;
    Cblacs_get(-1, 0, &context);
    Cblacs_gridmap(&context, map, dims[0], dims[0], dims[1]);
    Cblacs_gridinfo(context, &down->members, &across->members, &down->member, &across->member);

    int placed = 0;
    MPI_Comm_rank(cart, &placed);
    if (placed != down->member * dims[1] + across->member) {
        give_up("BLACS and toroid disagree on the place of rank %d", run->rank);
    }
    report("Reordered", placed != run->rank);
    MPI_Comm_free(&cart);
    toroid_machine_free(machine);
    free(map);
    return context;
}

int main(int argc, char **argv)
{
    setting settings[] = {{"order", "360", "of the matrices"},
                          {"size", "32", "the order of a block"},
                          {"machine", "", "as for toroid place, or probe; else the ranks' nodes"},
                          {"check", "1", "compare with the serial result"},
                          {0}};
    example run = example_start(argc, argv, settings);
    const int order = number_of(&run, "order", 1, 46340);
    const int size = number_of(&run, "size", 1, 46340);
    deal down = {.size = size};
    deal across = {.size = size};
    const int context = make_grid(&run, &down, &across);

    const int zero = 0;
    const int one = 1;
    down.count = numroc_(&order, &size, &down.member, &zero, &down.members);
    across.count = numroc_(&order, &size, &across.member, &zero, &across.members);
    const int leading = down.count > 0 ? down.count : 1;
    int layout[9];
    int info = 0;
    descinit_(layout, &order, &order, &size, &size, &zero, &zero, &context, &leading, &info);
    if (info != 0) {
        give_up("descinit refuses its argument %d", -info);
    }
    const int entries = down.count * across.count;
    double *a = new_values(entries);
    double *b = new_values(entries);
    double *c = new_values(entries);
    for (int at = 0; at < entries; at++) {
        const int row = global_index(&down, at % leading);
        const int column = global_index(&across, at / leading);
        a[at] = entry_of(A, row, column);
        b[at] = entry_of(B, row, column);
    }

    const double start = start_clock();
    pdgemm_("N", "N", &order, &order, &order, &(double){1}, a, &one, &one, layout, b, &one, &one,
            layout, &(double){0}, c, &one, &one, layout);
    report("Seconds", MPI_Wtime() - start);

    const int compared = wants_check(&run) ? entries : 0;
    int64_t wrong = 0;
    for (int at = 0; at < compared; at++) {
        wrong += c[at] != entry_of_product(order, global_index(&down, at % leading),
                                           global_index(&across, at / leading));
    }
    free_values(a);
    free_values(b);
    free_values(c);
    Cblacs_gridexit(context);
    Cblacs_exit(1);
    return example_finish(&run, compared, wrong);
}
