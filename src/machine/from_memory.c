/* Machines that a program describes itself. */
#include <string.h>

#include "base/arithmetic.h"
#include "machine/measured.h"

static toroid_status copy_costs(toroid_machine *machine, const double *costs, int64_t count,
                                toroid_error *error)
{
    if (costs == NULL || count < 1 || count > TRD_MOST_MATRIX_SITES) {
        return TRD_REFUSE(error, "toroid_machine_from_costs: it needs a matrix of 1 to %d rows",
                          TRD_MOST_MATRIX_SITES);
    }
    double *copy = TRD_NEW(&machine->pool, count * count, double);
    TRD_TRY(trd_pool_check(&machine->pool, "the costs", error));
    for (int64_t at = 0; at < count * count; at++) {
        if (at % (count + 1) != 0 && !(costs[at] >= 0 && costs[at] <= 1e15)) {
            return TRD_REFUSE(error,
                              "the cost from %" PRId64 " to %" PRId64 " is %g, not from 0 to 1e15",
                              at / count, at % count, costs[at]);
        }
        copy[at] = costs[at];
    }
    trd_describe_machine(machine, "matrix of costs");
    TRD_TRY(trd_make_matrix(machine, copy, (int32_t)count, trd_slots_option(machine), error));
    return trd_map_hosts_by_option(machine, machine->sites, error);
}

toroid_status toroid_machine_from_costs(const double *costs, int64_t count,
                                        const toroid_options *options, toroid_machine **machine,
                                        toroid_error *error)
{
    if (machine == NULL) {
        return TRD_REFUSE(error, "toroid_machine_from_costs: `machine` is NULL");
    }
    toroid_status status = trd_machine_new(options, machine, error);
    if (status == TOROID_OK) {
        status = copy_costs(*machine, costs, count, error);
    }
    return trd_machine_finish(machine, status, error);
}

static toroid_status copy_table(toroid_machine *machine, const double *values, int64_t count,
                                const char *const *labels, trd_pool *pool, toroid_error *error)
{
    if (values == NULL || count < 1 || count > TRD_MOST_MATRIX_SITES) {
        return TRD_REFUSE(error, "a matrix of costs has 1 to %d rows", TRD_MOST_MATRIX_SITES);
    }
    trd_measured measured = {.matrix.labels.pool = pool};
    TRD_TRY(trd_matrix_start(&measured.matrix, count, error));
    memcpy(measured.matrix.value, values, (size_t)(count * count) * sizeof *values);
    for (int32_t row = 0, number = 0; labels != NULL && row < count; row++) {
        if (labels[row] == NULL) {
            return TRD_REFUSE(error, "row %" PRId32 " has no label", row);
        }
        const trd_span label = trd_span_of(labels[row]);
        TRD_TRY(trd_names_add(&measured.matrix.labels, label, &number, error));
        if (number != row) {
            return TRD_REFUSE(error, "the label \"%s\" comes twice", trd_quote(label).text);
        }
    }
    trd_describe_machine(machine, "%d x %d matrix%s", measured.matrix.size, measured.matrix.size,
                         labels != NULL ? " with labels" : "");
    return trd_make_measured(machine, &measured, pool, error);
}

toroid_status toroid_machine_from_table(const double *values, int64_t count,
                                        const char *const *labels, const toroid_options *options,
                                        toroid_machine **machine, toroid_error *error)
{
    if (machine == NULL) {
        return TRD_REFUSE(error, "toroid_machine_from_table: `machine` is NULL");
    }
    trd_pool pool = {0};
    toroid_status status = trd_machine_new(options, machine, error);
    if (status == TOROID_OK) {
        status = copy_table(*machine, values, count, labels, &pool, error);
    }
    trd_pool_free(&pool);
    return trd_machine_finish(machine, status, error);
}

static toroid_status count_nodes(const int64_t *node_of, int64_t count, int32_t *nodes,
                                 toroid_error *error)
{
    if (node_of == NULL || count < 1 || count > TRD_MOST_PROCESSORS) {
        return TRD_REFUSE(error, "toroid_machine_from_nodes: it needs 1 to %d processors",
                          TRD_MOST_PROCESSORS);
    }
    for (int64_t at = 0; at < count; at++) {
        if (node_of[at] < 0 || node_of[at] >= count) {
            return TRD_REFUSE(
                error, "processor %" PRId64 " is in node %" PRId64 "; expected 0 to %" PRId64, at,
                node_of[at], count - 1);
        }
        *nodes = TRD_MAX(*nodes, (int32_t)node_of[at] + 1);
    }
    return TOROID_OK;
}

static toroid_status map_to_nodes(toroid_machine *machine, const int32_t *node_of, int32_t nodes,
                                  trd_pool *pool, toroid_error *error)
{
    trd_names hosts = {.pool = pool};
    TRD_TRY(trd_nodes_option(machine->options, &hosts, error));
    if (hosts.count == 0) {
        return TOROID_OK;
    }
    if (hosts.count != nodes) {
        return TRD_REFUSE(error, "--nodes names %d hosts, but the machine has %d", hosts.count,
                          nodes);
    }
    int32_t *filled = TRD_NEW(pool, nodes, int32_t);
    TRD_TRY(trd_pool_check(pool, "the hosts", error));
    TRD_TRY(trd_map_hosts_evenly(machine, &hosts, error));
    for (int32_t processor = 0; processor < machine->processors; processor++) {
        machine->host_map.host[processor] = node_of[processor];
        machine->host_map.unit[processor] = filled[node_of[processor]]++;
    }
    return TOROID_OK;
}

static toroid_status group_slots(toroid_machine *machine, const int64_t *node_of, int64_t count,
                                 trd_pool *pool, toroid_error *error)
{
    int32_t nodes = 0;
    TRD_TRY(count_nodes(node_of, count, &nodes, error));
    trd_outline outline = {0};
    TRD_TRY(trd_outline_add(&outline, nodes, pool, error));
    trd_outline_count_links(&outline);
    TRD_TRY(trd_outline_override(&outline, machine, error));
    TRD_TRY(trd_outline_add(&outline, count, pool, error));
    trd_outline_mark_slots(&outline, machine);
    for (int64_t at = 0; at < count; at++) {
        outline.parent[2][at] = (int32_t)node_of[at];
    }
    trd_describe_machine(machine, "%d node%s on one switch", nodes, nodes == 1 ? "" : "s");
    TRD_TRY(trd_make_tree(machine, &outline, error));
    return map_to_nodes(machine, outline.parent[2], nodes, pool, error);
}

toroid_status toroid_machine_from_nodes(const int64_t *node_of, int64_t count,
                                        const toroid_options *options, toroid_machine **machine,
                                        toroid_error *error)
{
    if (machine == NULL) {
        return TRD_REFUSE(error, "toroid_machine_from_nodes: `machine` is NULL");
    }
    trd_pool pool = {0};
    toroid_status status = trd_machine_new(options, machine, error);
    if (status == TOROID_OK) {
        status = group_slots(*machine, node_of, count, &pool, error);
    }
    trd_pool_free(&pool);
    return trd_machine_finish(machine, status, error);
}
