/* What the readers make a machine with. Each gives a new machine its shape once, and then its
 * host map. The options are the machine's own. */
#ifndef TRD_MACHINE_BUILD_H
#define TRD_MACHINE_BUILD_H

#include "base/options.h"
#include "io/text/names.h"
#include "machine/machine.h"

/* The caller ends with trd_machine_finish, even after a failure. */
toroid_status trd_machine_new(const toroid_options *options, toroid_machine **machine,
                              toroid_error *error);

/* If `status` is a failure or memory ran out, frees and clears `*machine`. */
toroid_status trd_machine_finish(toroid_machine **machine, toroid_status status,
                                 toroid_error *error);

/* Adds to the description. */
void trd_describe_machine(toroid_machine *machine, const char *format, ...) TRD_PRINTF(2, 3);

/* An option such as "slots", or 1 if it is not set. */
int32_t trd_count_option(const toroid_machine *machine, trd_option_id id);

static inline int32_t trd_slots_option(const toroid_machine *machine)
{
    return trd_count_option(machine, TRD_OPTION_SLOTS);
}

/* Sets the counts, if the machine is not too large. */
toroid_status trd_set_sites(toroid_machine *machine, int64_t sites, int32_t slots,
                            toroid_error *error);

/* Reads the option "bandwidths", which has one value or `count`, for each `what`. */
toroid_status trd_read_bandwidths(const toroid_machine *machine, int count, const char *what,
                                  double *bandwidth, toroid_error *error);

toroid_status trd_make_torus(toroid_machine *machine, const trd_topology *topology,
                             toroid_error *error);

typedef struct trd_torus_node {
    const trd_topology *torus; /* the same pointer for the nodes of one torus */
    int64_t site;
} trd_torus_node;

/* A machine of at least one node, from tori that all have equally many axes. */
toroid_status trd_make_torus_part(toroid_machine *machine, const trd_torus_node *nodes,
                                  int32_t count, toroid_error *error);

/* The same, with its host map, for a node of each name, or of each that the option "nodes" picks.
 */
toroid_status trd_make_named_torus_part(toroid_machine *machine, const trd_names *names,
                                        const trd_torus_node *nodes, toroid_error *error);

/* Keeps `costs`, which must be in the machine's pool, and clears their diagonal. */
toroid_status trd_make_matrix(toroid_machine *machine, double *costs, int32_t sites, int32_t slots,
                              toroid_error *error);

/* A tree as a reader finds it. Level 0 is the root alone, and the last level has the leaves, in the
 * order of the processors. Vertices with no leaf below are dropped. */
typedef struct trd_outline {
    int levels;
    int32_t count[TRD_TREE_LEVELS + 1];
    int32_t *parent[TRD_TREE_LEVELS + 1]; /* per vertex of a level: its place in the level above */
    double cost[TRD_TREE_LEVELS];
    double bandwidth[TRD_TREE_LEVELS];
} trd_outline;

/* Adds a level of `count` vertices, whose parents the caller fills in. */
toroid_status trd_outline_add(trd_outline *outline, int64_t count, trd_pool *pool,
                              toroid_error *error);

/* Adds a level with `fan_out` children for each leaf. */
toroid_status trd_outline_fan(trd_outline *outline, int64_t fan_out, trd_pool *pool,
                              toroid_error *error);

/* Gives every level its default cost, the links on the way, and a bandwidth of 1. */
void trd_outline_count_links(trd_outline *outline);

/* Lets the options "link-costs" and "bandwidths" replace the outline's. */
toroid_status trd_outline_override(trd_outline *outline, const toroid_machine *machine,
                                   toroid_error *error);

/* Makes the level that was added last one of slots in nodes. */
void trd_outline_mark_slots(trd_outline *outline, const toroid_machine *machine);

toroid_status trd_make_tree(toroid_machine *machine, const trd_outline *outline,
                            toroid_error *error);

/* The same for a tree whose leaves are nodes: follows the options for costs and slots. */
toroid_status trd_make_network(toroid_machine *machine, trd_outline *outline, trd_pool *pool,
                               toroid_error *error);

/* The names of a shape plan's "cells", in their order; none if it was made without "nodes". */
toroid_status trd_hosts_of_shape(const toroid_plan *plan, trd_names *hosts, toroid_error *error);

/* Gives each of `hosts` an equal run of the processors. The names are copied. */
toroid_status trd_map_hosts_evenly(toroid_machine *machine, const trd_names *hosts,
                                   toroid_error *error);

/* The same for the hosts of the option "nodes", which may each have several of the `nodes`. */
toroid_status trd_map_hosts_by_option(toroid_machine *machine, int32_t nodes, toroid_error *error);

/* The inside of one host. */
typedef struct trd_host {
    int32_t count;
    double *cost;    /* count x count, with a diagonal of 0 */
    int32_t *number; /* of each unit; NULL for 0, 1, 2... */
    int32_t *cpu;    /* as in trd_host_map */
    const char **cpus;
    int32_t *tier; /* as in toroid_machine; either may be NULL */
    int32_t *numa_node;
    trd_unit_kind unit_kind;
} trd_host;

/* Follows the options "cores-per-rank" and "ranks-per-gpu". The texts of `host->cpus` are in the
 * machine's pool. */
toroid_status trd_processors_of_host(toroid_machine *machine, const trd_host *units, trd_pool *pool,
                                     trd_host *host, toroid_error *error);

/* Makes a machine, with its host map, of one such host, or of one for each name of the option
 * "nodes". It is a tree if the costs are those of a tree. */
toroid_status trd_make_hosts(toroid_machine *machine, const trd_host *units, trd_pool *pool,
                             toroid_error *error);

toroid_status trd_check_matrix_size(int64_t count, toroid_error *error);

/* Room for the costs among `count` units or nodes, if that is not too many. */
toroid_status trd_new_costs(int64_t count, trd_pool *pool, double **costs, toroid_error *error);

/* Lets the option "link-costs" replace the costs of `count` classes of link, named in `classes`. */
toroid_status trd_read_class_costs(const toroid_machine *machine, int count, const char *classes,
                                   double *costs, toroid_error *error);

#endif
