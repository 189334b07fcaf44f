/* Tells what a source is, and hands it to its reader. */
#include <string.h>

#include "io/table.h"
#include "machine/formats.h"

static const char tree_prefix[] = "tree:";

static bool names_tree(const char *source)
{
    return strncmp(source, tree_prefix, strlen(tree_prefix)) == 0;
}

bool trd_names_machine_file(const char *source)
{
    return !trd_names_topology(source) && !names_tree(source) && strcmp(source, "nodes") != 0 &&
           strcmp(source, "local") != 0;
}

static toroid_status read_topology(toroid_machine *machine, toroid_error *error)
{
    trd_topology topology;
    TRD_TRY(trd_topology_parse(machine->source, &topology, error));
    TRD_TRY(trd_make_torus(machine, &topology, error));
    trd_describe_machine(machine, "%d nodes, costs in hops", machine->sites);
    return trd_seat_by_option(machine, machine->sites, error);
}

static toroid_status read_nodes(toroid_machine *machine, trd_pool *pool, toroid_error *error)
{
    trd_names hosts = {.pool = pool};
    TRD_TRY(trd_nodes_option(machine->options, &hosts, error));
    if (hosts.count == 0) {
        return TRD_REFUSE(error, "the machine \"nodes\" needs --nodes, the list of its hosts");
    }
    trd_outline outline = {0};
    TRD_TRY(trd_outline_fan(&outline, hosts.count, pool, error));
    trd_outline_count_links(&outline);
    trd_describe_machine(machine, "%d node%s on one switch", hosts.count,
                         hosts.count == 1 ? "" : "s");
    TRD_TRY(trd_make_network(machine, &outline, pool, error));
    return trd_seat_evenly(machine, &hosts, error);
}

static toroid_status copy_table(toroid_machine *machine, const toroid_grid *grid,
                                toroid_error *error)
{
    const int64_t sites = grid->geometry.side[0];
    if (sites != grid->geometry.side[1] || sites > TRD_MOST_MATRIX_SITES) {
        return TRD_REFUSE(error, "the matrix is not square");
    }
    double *costs = TRD_NEW(&machine->pool, sites * sites, double);
    TRD_TRY(trd_pool_check(&machine->pool, "the costs", error));
    for (int64_t at = 0; at < sites * sites; at++) {
        costs[at] = trd_grid_value(grid, at);
        if (!(costs[at] >= 0 && costs[at] <= 1e15)) {
            return TRD_REFUSE(error, "row %" PRId64 " has a bad cost", at / sites);
        }
    }
    trd_describe_machine(machine, "matrix of costs");
    TRD_TRY(trd_make_matrix(machine, costs, (int32_t)sites, trd_slots_option(machine), error));
    return trd_seat_by_option(machine, machine->sites, error);
}

static toroid_status read_content(toroid_machine *machine, trd_input *input, toroid_error *error)
{
    trd_tokenizer tokenizer = trd_tokenizer_of(input, machine->options);
    toroid_grid *grid = NULL;
    toroid_status status = trd_table_read(&tokenizer, NULL, 0, &grid, error);
    if (status == TOROID_OK) {
        status = copy_table(machine, grid, error);
    }
    toroid_grid_free(grid);
    return status;
}

static toroid_status read_file(toroid_machine *machine, toroid_error *error)
{
    trd_input input;
    toroid_status status = trd_input_open(machine->source, &input, error);
    if (status == TOROID_OK) {
        status = read_content(machine, &input, error);
    }
    trd_input_close(&input, status, error);
    return status;
}

static toroid_status read_source(toroid_machine *machine, const char *source, trd_pool *pool,
                                 toroid_error *error)
{
    machine->source = trd_pool_text(&machine->pool, source);
    TRD_TRY(trd_pool_check(&machine->pool, "the machine", error));
    if (trd_names_machine_file(source)) {
        return read_file(machine, error);
    }
    if (trd_names_topology(source)) {
        return read_topology(machine, error);
    }
    if (!names_tree(source)) {
        return read_nodes(machine, pool, error);
    }
    const toroid_status status =
        trd_read_tree_text(machine, source + strlen(tree_prefix), pool, error);
    if (status != TOROID_OK) {
        trd_prefix_message(error, "%s", trd_quote(trd_span_of(source)).text);
    }
    return status;
}

toroid_status toroid_machine_read(const char *source, const toroid_options *options,
                                  toroid_machine **machine, toroid_error *error)
{
    if (machine == NULL) {
        return TRD_REFUSE(error, "toroid_machine_read: `machine` is NULL");
    }
    trd_pool pool = {0};
    toroid_status status = trd_machine_new(options, machine, error);
    if (status == TOROID_OK) {
        status = source != NULL ? read_source(*machine, source, &pool, error)
                                : TRD_REFUSE(error, "toroid_machine_read: `source` is NULL");
    }
    trd_pool_free(&pool);
    return trd_machine_finish(machine, status, error);
}
