/* Patterns from memory. */
#include "place/pattern/pattern.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "machine/machine.h"

toroid_status trd_pattern_new(toroid_pattern **pattern, toroid_error *error)
{
    if (pattern == NULL) {
        return TRD_REFUSE(error, "`pattern` is NULL");
    }
    trd_pool pool = {0};
    *pattern = TRD_NEW(&pool, 1, toroid_pattern);
    TRD_TRY(trd_pool_check(&pool, "the pattern", error));
    (*pattern)->pool = pool;
    return TOROID_OK;
}

toroid_status trd_pattern_finish(toroid_pattern **pattern, toroid_status status,
                                 toroid_error *error)
{
    if (status == TOROID_OK) {
        status = trd_pool_check(&(*pattern)->pool, "the traffic", error);
    }
    if (status != TOROID_OK) {
        toroid_pattern_free(*pattern);
        *pattern = NULL;
    }
    return status;
}

void toroid_pattern_free(toroid_pattern *pattern)
{
    if (pattern != NULL) {
        trd_pool pool = pattern->pool;
        trd_pool_free(&pool);
    }
}

int64_t toroid_pattern_ranks(const toroid_pattern *pattern)
{
    return pattern != NULL ? pattern->ranks : 0;
}

toroid_status trd_check_ranks(int64_t ranks, toroid_error *error)
{
    if (ranks < 1 || ranks > TRD_MOST_PROCESSORS) {
        return TRD_REFUSE(error, "a pattern has 1 to %d ranks, not %" PRId64, TRD_MOST_PROCESSORS,
                          ranks);
    }
    return TOROID_OK;
}

toroid_status trd_add_checked_message(trd_messages *messages, int64_t from, int64_t to,
                                      double amount, toroid_error *error)
{
    if (from != to && !(amount >= 0 && amount <= 1e100)) {
        return TRD_REFUSE(error,
                          "the traffic from rank %" PRId64 " to rank %" PRId64
                          " is %s; it must be a number from 0 to 1e100",
                          from, to, isnan(amount) ? "missing" : trd_format_real(amount).text);
    }
    trd_add_message(messages, (int32_t)from, (int32_t)to, amount);
    return trd_pool_check(messages->pool, "the traffic", error);
}

toroid_status trd_pattern_use(toroid_pattern *pattern, int64_t ranks, const trd_messages *messages,
                              const char *description, toroid_error *error)
{
    TRD_TRY(trd_check_ranks(ranks, error));
    pattern->kind = TRD_ANY_TRAFFIC;
    pattern->ranks = (int32_t)ranks;
    pattern->description = description;
    pattern->traffic = trd_traffic_of_messages(messages, pattern->ranks, &pattern->pool);
    trd_pool_release(messages->pool, messages->list);
    TRD_TRY(trd_pool_check(&pattern->pool, "the traffic", error));
    pattern->hash = trd_traffic_hash(&pattern->traffic);
    return TOROID_OK;
}

static toroid_status use_arrays(toroid_pattern *pattern, int64_t ranks, int64_t count,
                                const int64_t *from, const int64_t *to, const double *amount,
                                toroid_error *error)
{
    TRD_TRY(trd_check_ranks(ranks, error));
    const bool listed = from != NULL && to != NULL;
    const bool square = from == NULL && to == NULL && amount != NULL && count == ranks * ranks;
    if (count < 0 || (count > 0 && !listed && !square)) {
        return TRD_REFUSE(error, "give `count` senders and receivers, or neither and a matrix of "
                                 "`ranks` x `ranks` amounts");
    }
    trd_messages messages = {.pool = &pattern->pool};
    for (int64_t at = 0; at < count; at++) {
        const int64_t sender = listed ? from[at] : at / ranks;
        const int64_t receiver = listed ? to[at] : at % ranks;
        if (sender < 0 || sender >= ranks || receiver < 0 || receiver >= ranks) {
            return TRD_REFUSE(error,
                              "message %" PRId64 " goes from rank %" PRId64 " to rank %" PRId64
                              ", but the ranks are 0 to %" PRId64,
                              at, sender, receiver, ranks - 1);
        }
        TRD_TRY(trd_add_checked_message(&messages, sender, receiver,
                                        amount != NULL ? amount[at] : 1, error));
    }
    return trd_pattern_use(pattern, ranks, &messages, "traffic from memory", error);
}

toroid_status toroid_pattern_from_traffic(int64_t ranks, int64_t count, const int64_t *from,
                                          const int64_t *to, const double *amount,
                                          toroid_pattern **pattern, toroid_error *error)
{
    TRD_TRY(trd_pattern_new(pattern, error));
    return trd_pattern_finish(pattern, use_arrays(*pattern, ranks, count, from, to, amount, error),
                              error);
}

static toroid_status add_part(trd_messages *messages, const trd_field *parts, int64_t part,
                              const char *measure, toroid_error *error)
{
    const trd_field *record = parts->items[part];
    const trd_field *neighbours = trd_field_of_kind(record, "neighbours", TRD_FIELD_INTS);
    const trd_field *amounts = trd_field_at(record, measure);
    if (neighbours == NULL || !trd_is_packed(amounts) || amounts->count != neighbours->count) {
        return TRD_REFUSE(error, "part %" PRId64 " does not list its \"neighbours\" and \"%s\"",
                          part, measure);
    }
    for (int64_t at = 0; at < neighbours->count; at++) {
        const int64_t other = neighbours->ints[at];
        if (other < 0 || other >= parts->count) {
            return TRD_REFUSE(error, "part %" PRId64 " borders on %" PRId64 ", which is no part",
                              part, other);
        }
        /* A part lists the ghosts that it receives; edges carry as much each way. */
        TRD_TRY(
            trd_add_checked_message(messages, other, part, trd_packed_number(amounts, at), error));
    }
    return TOROID_OK;
}

static toroid_status use_speeds(toroid_pattern *pattern, const trd_field *stated, int64_t parts,
                                toroid_error *error)
{
    /* A plan that drops land may have fewer parts than speeds. */
    if (stated != NULL && (!trd_is_packed(stated) || stated->count < parts)) {
        return TRD_REFUSE(error, "the plan's \"speeds\" do not cover its %" PRId64 " parts", parts);
    }
    double *speed = TRD_NEW(&pattern->pool, parts, double);
    TRD_TRY(trd_pool_check(&pattern->pool, "the speeds", error));
    for (int64_t part = 0; part < parts; part++) {
        speed[part] = stated != NULL ? trd_packed_number(stated, part) : 1;
        if (!(speed[part] > 0)) {
            return TRD_REFUSE(error, "the speed of part %" PRId64 " is not above 0", part);
        }
    }
    pattern->speeds = (trd_list){speed, parts};
    return TOROID_OK;
}

/* A single cap holds for every processor, and so limits no placement. */
static toroid_status use_caps(toroid_pattern *pattern, const trd_field *stated, int64_t parts,
                              toroid_error *error)
{
    if (!trd_is_packed(stated) || stated->count <= 1) {
        return TOROID_OK;
    }
    if (stated->count < parts) {
        return TRD_REFUSE(error, "the plan's \"max-cells\" do not cover its %" PRId64 " parts",
                          parts);
    }
    double *cap = TRD_NEW(&pattern->pool, parts, double);
    TRD_TRY(trd_pool_check(&pattern->pool, "the caps", error));
    for (int64_t part = 0; part < parts; part++) {
        cap[part] = trd_packed_number(stated, part);
        if (!(cap[part] > 0)) {
            return TRD_REFUSE(error, "the cap of part %" PRId64 " is not above 0", part);
        }
    }
    pattern->caps = (trd_list){cap, parts};
    return TOROID_OK;
}

/* Only the "halo" of a ghost crosses a link. The lists of the parts have been checked. */
static void use_loads(toroid_pattern *pattern, const trd_field *root, const trd_field *parts)
{
    const bool ghosts = trd_number_at(root, "problem.ghost_weight") > 0;
    const double price = ghosts ? trd_number_at(root, "problem.halo.0") : 1;
    trd_messages messages = {.pool = &pattern->pool};
    double *fixed = TRD_NEW(&pattern->pool, parts->count, double);
    for (int32_t part = 0; part < parts->count && fixed != NULL; part++) {
        const trd_field *record = parts->items[part];
        const trd_field *neighbours = trd_field_at(record, "neighbours");
        const trd_field *amounts = trd_field_at(record, ghosts ? "edges" : "traffic");
        const double surcharge = trd_number_at(record, "surcharge");
        fixed[part] = trd_number_at(record, "load") - (isnan(surcharge) ? 0 : surcharge);
        if (!trd_is_packed(amounts) || amounts->count != neighbours->count ||
            !isfinite(fixed[part] + price)) {
            return;
        }
        for (int64_t at = 0; at < amounts->count; at++) {
            const double amount = price * trd_packed_number(amounts, at);
            fixed[part] -= amount;
            trd_add_message(&messages, part, (int32_t)neighbours->ints[at], amount);
        }
    }
    pattern->priced = trd_traffic_of_messages(&messages, (int32_t)parts->count, &pattern->pool);
    pattern->fixed_load = fixed;
}

static toroid_status use_partition(toroid_pattern *pattern, const toroid_plan *partition,
                                   toroid_error *error)
{
    TRD_TRY(trd_plan_expect(partition, "partition", error));
    const trd_field *parts = trd_field_of_kind(&partition->root, "parts", TRD_FIELD_LIST);
    if (parts == NULL) {
        return TRD_REFUSE(error, "the plan does not list its \"parts\"");
    }
    const char *speeds = toroid_plan_has(partition, "machine") ? "speed_of_rank" : "options.speeds";
    TRD_TRY(use_speeds(pattern, trd_field_at(&partition->root, speeds), parts->count, error));
    TRD_TRY(use_caps(pattern, trd_field_at(&partition->root, "options.max-cells"), parts->count,
                     error));
    trd_messages messages = {.pool = &pattern->pool};
    for (int64_t part = 0; part < parts->count; part++) {
        TRD_TRY(add_part(&messages, parts, part, "traffic", error));
    }
    if (!toroid_plan_has(partition, "phases") && !toroid_plan_has(partition, "options.cutoff")) {
        use_loads(pattern, &partition->root, parts);
    }
    if (messages.count > 0) {
        return trd_pattern_use(pattern, parts->count, &messages, "the halos of a partition", error);
    }
    /* A plan that gave its edges no weight still has halos to exchange. */
    for (int64_t part = 0; part < parts->count; part++) {
        TRD_TRY(add_part(&messages, parts, part, "edges", error));
    }
    return trd_pattern_use(pattern, parts->count, &messages, "the cut edges of a partition", error);
}

toroid_status trd_pattern_use_plan(toroid_pattern *pattern, const toroid_plan *plan,
                                   toroid_error *error)
{
    if (plan == NULL || strcmp(trd_text_at(&plan->root, "job"), "tile") != 0) {
        return use_partition(pattern, plan, error);
    }
    const trd_field *speeds = trd_field_at(&plan->root, "problem.speeds");
    if (!trd_is_packed(speeds)) {
        return TRD_REFUSE(error, "the plan does not list its \"problem.speeds\"");
    }
    TRD_TRY(use_speeds(pattern, speeds, speeds->count, error));
    return trd_pattern_use_tiling(pattern, plan, speeds->count, error);
}

toroid_status toroid_pattern_from_plan(const toroid_plan *plan, toroid_pattern **pattern,
                                       toroid_error *error)
{
    TRD_TRY(trd_pattern_new(pattern, error));
    return trd_pattern_finish(pattern, trd_pattern_use_plan(*pattern, plan, error), error);
}
