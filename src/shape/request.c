#include "shape/request.h"

#include "io/text/names.h"

static toroid_status read_hosts(const toroid_options *options, const trd_shape_request *request,
                                trd_names *hosts, trd_names *busy, toroid_error *error)
{
    const char *named = trd_option_text(options, TRD_OPTION_BUSY_HOSTS);
    TRD_TRY(trd_nodes_option(options, hosts, error));
    if (trd_option_is_set(options, TRD_OPTION_NODES) && hosts->count != request->topology.nodes) {
        return TRD_REFUSE(error, "--nodes names %d hosts, but %.80s has %" PRId64 " nodes",
                          hosts->count, request->name, request->topology.nodes);
    }
    if (named != NULL && hosts->count == 0) {
        return TRD_REFUSE(error, "busy nodes can have names only with --nodes");
    }
    TRD_TRY(trd_names_expand(busy, trd_span_of(named != NULL ? named : ""), true, error));
    for (int32_t at = 0; at < busy->count; at++) {
        if (trd_names_find(hosts, trd_span_of(busy->name[at])) < 0) {
            return TRD_REFUSE(error, "the busy node \"%s\" is not among --nodes",
                              trd_quote(trd_span_of(busy->name[at])).text);
        }
    }
    return TOROID_OK;
}

static toroid_status read_busy(const toroid_options *options, trd_pool *pool,
                               trd_shape_request *request, toroid_error *error)
{
    const trd_list list = trd_option_list(options, TRD_OPTION_BUSY);
    const int64_t nodes = request->topology.nodes;
    trd_names hosts = {.pool = pool};
    trd_names named = {.pool = pool};
    TRD_TRY(read_hosts(options, request, &hosts, &named, error));
    const int64_t count = list.count + named.count;
    if (count == 0) {
        return TOROID_OK;
    }
    if (nodes > TRD_MOST_LISTED) {
        return TRD_REFUSE(error, "--busy takes a topology of at most %d nodes, not %" PRId64,
                          TRD_MOST_LISTED, nodes);
    }
    request->busy = TRD_NEW(pool, count, int64_t);
    TRD_TRY(trd_pool_check(pool, "the busy nodes", error));
    for (int64_t at = 0; at < list.count; at++) {
        request->busy[at] = (int64_t)list.values[at];
        if (request->busy[at] >= nodes) {
            return TRD_REFUSE(error,
                              "--busy: item %" PRId64 " is node %" PRId64
                              ", but the nodes of %.80s are 0 to %" PRId64,
                              at, request->busy[at], request->name, nodes - 1);
        }
    }
    for (int32_t at = 0; at < named.count; at++) {
        request->busy[list.count + at] = trd_names_find(&hosts, trd_span_of(named.name[at]));
    }
    trd_sort_nodes(request->busy, count);
    for (int64_t at = 0; at < count; at++) {
        if (at == 0 || request->busy[at] != request->busy[at - 1]) {
            request->busy[request->busy_count++] = request->busy[at];
        }
    }
    return TOROID_OK;
}

static toroid_status check_clashes(const trd_shape_request *request, toroid_error *error)
{
    const bool named = request->method != TRD_BEST;
    if (request->complement && !named) {
        return TRD_REFUSE(error, "--complement needs --method cubish, halving or flat; the best "
                                 "shape already takes complements into account");
    }
    if (named && (request->box || request->busy_count > 0)) {
        return TRD_REFUSE(error, "--method names a fixed construction, so it cannot go with %s",
                          request->box ? "--box" : "--busy");
    }
    if (request->box && request->objective == TRD_MOST_INTERNAL) {
        return TRD_REFUSE(error, "--box and --most-internal are different objectives; give one");
    }
    if (request->count_only && request->busy_count > 0) {
        return TRD_REFUSE(error, "--count-only cannot go with --busy, whose answer is the nodes");
    }
    return TOROID_OK;
}

toroid_status trd_read_shape_request(const char *topology, const toroid_options *options,
                                     trd_pool *pool, trd_shape_request *request,
                                     toroid_error *error)
{
    if (topology == NULL) {
        return TRD_REFUSE(error, "no topology was given");
    }
    int method = 0;
    TRD_TRY(trd_option_choice(options, "shape", TRD_OPTION_METHOD, &method, error));
    const bool internal = trd_option_switch(options, TRD_OPTION_MOST_INTERNAL);
    *request = (trd_shape_request){.name = topology,
                                   .objective = internal ? TRD_MOST_INTERNAL : TRD_FEWEST_EXTERNAL,
                                   .method = method < 0 ? TRD_BEST : (trd_shape_method)method,
                                   .complement = trd_option_switch(options, TRD_OPTION_COMPLEMENT),
                                   .box = trd_option_switch(options, TRD_OPTION_BOX),
                                   .count_only = trd_option_switch(options, TRD_OPTION_COUNT_ONLY)};
    TRD_TRY(trd_topology_parse(topology, &request->topology, error));
    TRD_TRY(read_busy(options, pool, request, error));
    return check_clashes(request, error);
}

toroid_status trd_set_shape_size(trd_shape_request *request, int64_t size, toroid_error *error)
{
    const int64_t free_nodes = request->topology.nodes - request->busy_count;
    if (size < 1) {
        return TRD_REFUSE(error, "the size must be at least 1, not %" PRId64, size);
    }
    if (size > free_nodes) {
        return TRD_REFUSE(error, "the size is %" PRId64 ", but %.80s has only %" PRId64 " %snodes",
                          size, request->name, free_nodes, request->busy_count > 0 ? "free " : "");
    }
    request->size = size;
    return TOROID_OK;
}
