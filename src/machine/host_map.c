/* Which host has each processor. */
#include "machine/build.h"

toroid_status trd_hosts_of_shape(const toroid_plan *plan, trd_names *hosts, toroid_error *error)
{
    const trd_field *cells = trd_field_of_kind(&plan->root, "cells", TRD_FIELD_INTS);
    trd_names all = {.pool = hosts->pool};
    TRD_TRY(trd_names_expand(&all, trd_span_of(trd_text_at(&plan->root, "options.nodes")), false,
                             error));
    for (int32_t at = 0, host = 0; cells != NULL && all.count > 0 && at < cells->count; at++) {
        const int64_t node = cells->ints[at];
        if (node < 0 || node >= all.count ||
            trd_names_find(hosts, trd_span_of(all.name[node])) >= 0) {
            return TRD_REFUSE(error, "the plan's node %" PRId64 " has no name of its own", node);
        }
        TRD_TRY(trd_check_host_name(all.name[node], error));
        TRD_TRY(trd_names_add(hosts, trd_span_of(all.name[node]), &host, error));
    }
    return TOROID_OK;
}

toroid_status trd_map_hosts_evenly(toroid_machine *machine, const trd_names *hosts,
                                   toroid_error *error)
{
    trd_host_map *host_map = &machine->host_map;
    host_map->hosts = hosts->count;
    host_map->host_name = TRD_NEW(&machine->pool, hosts->count, const char *);
    host_map->host = TRD_NEW(&machine->pool, machine->processors, int32_t);
    host_map->unit = TRD_NEW(&machine->pool, machine->processors, int32_t);
    TRD_TRY(trd_pool_check(&machine->pool, "the hosts", error));
    for (int32_t at = 0; at < hosts->count; at++) {
        host_map->host_name[at] = trd_pool_text(&machine->pool, hosts->name[at]);
    }
    const int32_t share = machine->processors / hosts->count;
    for (int32_t processor = 0; processor < machine->processors; processor++) {
        host_map->host[processor] = processor / share;
        host_map->unit[processor] = processor % share;
    }
    return trd_pool_check(&machine->pool, "the hosts", error);
}

toroid_status trd_map_hosts_by_option(toroid_machine *machine, int32_t nodes, toroid_error *error)
{
    trd_pool pool = {0};
    trd_names hosts = {.pool = &pool};
    toroid_status status = trd_nodes_option(machine->options, &hosts, error);
    if (status == TOROID_OK && hosts.count > 0) {
        const bool measured = machine->kind == TRD_MACHINE_MATRIX && machine->slots == 1;
        machine->host_map.unit_kind = trd_guess_unit_kind(measured, hosts.count);
        machine->host_map.units_differ = nodes > hosts.count;
        status = nodes % hosts.count == 0
                     ? trd_map_hosts_evenly(machine, &hosts, error)
                     : TRD_REFUSE(error,
                                  "--nodes names %d hosts, which cannot have equal shares of the "
                                  "machine's %d nodes or cores",
                                  hosts.count, nodes);
    }
    trd_pool_free(&pool);
    return status;
}
