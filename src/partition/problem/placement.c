#include "partition/problem/placement.h"

#include <assert.h>

#include "base/arithmetic.h"
#include "machine/levels.h"

toroid_status trd_open_processors(trd_problem *problem, int32_t processors, int64_t parts,
                                  toroid_error *error)
{
    if (parts > processors) {
        return TRD_REFUSE(error,
                          "there are %" PRId64 " parts, but the machine has only %d processor%s; "
                          "--slots puts several ranks on a node",
                          parts, processors, processors > 1 ? "s" : "");
    }
    if (problem->speed_count > 0 && problem->speed_count != processors) {
        return TRD_REFUSE(error,
                          "--speeds lists %d speeds, but the machine has %d processors; give one "
                          "for each, and for each slot of a node",
                          problem->speed_count, processors);
    }
    problem->processor_speed = problem->speed;
    problem->speed_count = 0;
    return TOROID_OK;
}

void trd_place_parts(trd_problem *problem, const int32_t *processor, int32_t parts, trd_pool *pool)
{
    double *speed = problem->processor_speed != NULL ? TRD_NEW(pool, parts, double) : NULL;
    for (int32_t part = 0; part < parts && speed != NULL; part++) {
        speed[part] = problem->processor_speed[processor[part]];
    }
    problem->processor = processor;
    problem->speed = speed;
}

int32_t *trd_default_processors(const trd_problem *problem, int32_t parts, trd_pool *pool)
{
    const toroid_machine *machine = problem->machine;
    const int32_t last_tier =
        problem->processor_speed == NULL ? trd_last_tier_needed(machine, parts) : INT32_MAX;
    int32_t *processor = TRD_NEW(pool, parts, int32_t);
    for (int32_t at = 0, part = 0; part < parts && processor != NULL; at++) {
        processor[part] = at;
        part += trd_tier_of(machine, at) <= last_tier;
    }
    return processor;
}

toroid_status trd_loads_in_default_order(const trd_problem *problem, const trd_layout *layout,
                                         trd_pool *pool, trd_loads *loads, toroid_error *error)
{
    trd_problem in_order = *problem;
    if (problem->machine != NULL) {
        assert(layout->parts <= problem->machine->processors);
        const int32_t *processor = trd_default_processors(problem, layout->parts, pool);
        TRD_TRY(trd_pool_check(pool, "the processors", error));
        trd_place_parts(&in_order, processor, layout->parts, pool);
    }
    TRD_TRY(trd_pool_check(pool, "the baseline", error));
    return trd_loads_of_layout(&in_order, layout, pool, loads, error);
}

toroid_status trd_read_placement(const toroid_plan *plan, int32_t parts, trd_pool *pool,
                                 trd_problem *problem, toroid_error *error)
{
    if (!toroid_plan_has(plan, "machine") && !toroid_plan_has(plan, "processor_of_rank")) {
        return TOROID_OK;
    }
    int32_t *processor = NULL;
    int32_t processors = 0;
    TRD_TRY(trd_processors_of_plan(plan, parts, pool, &processors, &processor, error));
    if (trd_open_processors(problem, processors, parts, error) != TOROID_OK) {
        return TOROID_BAD_PLAN;
    }
    trd_place_parts(problem, processor, parts, pool);
    return trd_pool_check(pool, "the speeds", error);
}

toroid_status trd_use_machine(trd_request *request, const toroid_machine *machine,
                              toroid_error *error)
{
    const trd_features priced = TRD_EDGE_MODEL | TRD_SPARSE | TRD_FOLD | TRD_GHOSTS |
                                TRD_LAND_WEIGHT | TRD_CLASSES | TRD_MAX_SIZE | TRD_STRIPS;
    const trd_feature *other = trd_feature_beyond(request->features, priced);
    const char *refused = trd_option_is_set(request->options, TRD_OPTION_FOR) ? "--for"
                          : request->problem.particles != NULL                ? "--cutoff"
                          : other != NULL                                     ? other->words
                          : request->caps != NULL ? "--max-cells with a cap for each part"
                                                  : NULL;
    if (refused != NULL) {
        return TRD_REFUSE(
            error, "--machine cannot go with %s; partition without it, and then place", refused);
    }
    trd_problem *problem = &request->problem;
    const double most = problem->most_load * fmax(machine->costliest, 1);
    if (!(most < 1e250)) {
        return TRD_REFUSE(error, "halo x cost overflows; give either in a larger unit");
    }
    request->features |= TRD_MACHINE;
    problem->machine = machine;
    problem->integral &= machine->whole;
    problem->whole &= machine->whole && most < TRD_EXACT_LIMIT / 2;
    return TOROID_OK;
}

/* The links are added to what is left without them, since a tiny cost less 1 would round away. */
void trd_charge_links(const trd_problem *problem, int32_t number, trd_part *part)
{
    double usual = 0;
    double priced = 0;
    for (const trd_border *at = part->borders; at < part->borders + part->neighbours; at++) {
        const double traffic = trd_linked_traffic(problem, at);
        usual += traffic;
        priced += traffic * trd_distance(problem->machine, trd_processor_of(problem, number),
                                         trd_processor_of(problem, at->neighbour));
    }
    part->surcharge = priced - usual;
    part->halo = fmax(part->halo - usual, 0) + priced;
}

/* Without the names of several hosts, the nodes are the groups whose borders cost the most extra.
 */
static void put_nodes(trd_field *root, const trd_problem *problem, int32_t parts)
{
    const toroid_machine *machine = problem->machine;
    trd_pool scratch = {0};
    const trd_levels levels = trd_levels_of(machine, NULL, &scratch);
    int32_t *node = TRD_NEW(&scratch, machine->processors, int32_t);
    const bool named = machine->host_map.hosts > 1;
    int top = 0;
    for (int level = 1; level + 1 < levels.count; level++) {
        const double extra = levels.cost[level] - levels.cost[level + 1];
        top = extra >= levels.cost[top] - levels.cost[top + 1] ? level : top;
    }
    for (int32_t at = 0; at < machine->processors && !scratch.failed; at++) {
        node[levels.order[at]] =
            named ? machine->host_map.host[levels.order[at]] : levels.group[top][at];
    }
    int64_t *of_rank = levels.count > 1 && !scratch.failed
                           ? trd_put_ints(root, "node_of_rank", NULL, parts)
                           : NULL;
    for (int32_t part = 0; part < parts && of_rank != NULL; part++) {
        of_rank[part] = node[trd_processor_of(problem, part)];
    }
    trd_pool_close(&scratch, &root->plan->pool);
}

void trd_put_placement(trd_field *root, const trd_problem *problem, int32_t parts)
{
    int32_t *processor = TRD_NEW(&root->plan->pool, parts, int32_t);
    if (processor == NULL) {
        return;
    }
    for (int32_t part = 0; part < parts; part++) {
        processor[part] = trd_processor_of(problem, part);
    }
    trd_put_int(root, "ranks", parts);
    trd_put_machine(root, problem->machine, processor, parts);
    trd_put_int32s(root, "processor_of_rank", processor, parts);
    put_nodes(root, problem, parts);
    if (problem->speed != NULL) {
        trd_put_reals(root, "speed_of_rank", problem->speed, parts);
    }
}
