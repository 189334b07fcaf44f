/* Slurm's topology.conf.
 *
 * A switch may have several above it, as in a fat tree. So the tree's vertices at height h are not
 * switches, but the sets of nodes that switches of that height or less connect. */
#include <string.h>

#include "base/arithmetic.h"
#include "machine/read/formats.h"

enum { KEY_SWITCH_NAME, KEY_BLOCK_NAME, KEY_NODES, KEY_SWITCHES, KEY_LINK_SPEED, KEY_BLOCK_SIZES };
#define KEYS "switchname|blockname|nodes|switches|linkspeed|blocksizes"

typedef struct network_switch {
    const trd_line *row;
    trd_names below;
    bool has_nodes;
    int height;     /* 1 above nodes; 0 until it is known */
    int32_t joined; /* a switch of the same set; itself for the one that stands for the set */
} network_switch;

typedef struct switch_network {
    trd_pool *pool;
    trd_names names;
    network_switch *switches;
    int height;
    bool blocks;
    trd_names hosts;  /* those of the machine */
    int32_t *leaf_of; /* per host */
} switch_network;

bool trd_is_slurm(const trd_line_buffer *lines)
{
    for (int64_t at = 0; at < lines->count; at++) {
        if (trd_starts_with(lines->line[at].text, "switchname") ||
            trd_starts_with(lines->line[at].text, "blockname")) {
            return true;
        }
    }
    return false;
}

static trd_span take_until(trd_span *rest, const char *stops)
{
    trd_span taken = {rest->start, 0};
    while (taken.length < rest->length && strchr(stops, rest->start[taken.length]) == NULL) {
        taken.length++;
    }
    *rest = (trd_span){rest->start + taken.length, rest->length - taken.length};
    return taken;
}

static bool skip_over(trd_span *rest, const char *characters)
{
    const int64_t length = rest->length;
    while (rest->length > 0 && strchr(characters, rest->start[0]) != NULL) {
        *rest = (trd_span){rest->start + 1, rest->length - 1};
    }
    return rest->length < length;
}

static toroid_status add_switch(switch_network *net, const trd_line *row, trd_span name,
                                toroid_error *error)
{
    int32_t number = trd_names_find(&net->names, name);
    if (number >= 0) {
        return TRD_REFUSE(error, "the switch %s is already in line %" PRId64, trd_quote(name).text,
                          net->switches[number].row->number);
    }
    TRD_TRY(trd_names_add(&net->names, name, &number, error));
    net->switches[number] = (network_switch){.row = row, .below.pool = net->pool, .joined = number};
    return TOROID_OK;
}

static toroid_status read_setting(switch_network *net, const trd_line *row, trd_span key,
                                  trd_span value, toroid_error *error)
{
    const int which = trd_word_index(key, KEYS);
    if (which < 0) {
        return TRD_REFUSE(error, "\"%s\" is none of SwitchName, Nodes, Switches and LinkSpeed",
                          trd_quote(key).text);
    }
    if (which == KEY_LINK_SPEED || which == KEY_BLOCK_SIZES) {
        return TOROID_OK;
    }
    network_switch *last = &net->switches[TRD_MAX(net->names.count - 1, 0)];
    if ((which <= KEY_BLOCK_NAME) == (last->row == row)) {
        return TRD_REFUSE(error, "a line starts with SwitchName, and has one");
    }
    if (which <= KEY_BLOCK_NAME) {
        net->blocks |= which == KEY_BLOCK_NAME;
        return add_switch(net, row, value, error);
    }
    if (last->below.count > 0) {
        return TRD_REFUSE(error, "a switch has one list, of Nodes or of Switches");
    }
    last->has_nodes = which == KEY_NODES;
    return trd_names_expand(&last->below, value, true, error);
}

static toroid_status read_settings(switch_network *net, const trd_line *row, trd_span rest,
                                   toroid_error *error)
{
    for (skip_over(&rest, " \t"); rest.length > 0; skip_over(&rest, " \t\"")) {
        const trd_span key = take_until(&rest, " \t=");
        skip_over(&rest, " \t");
        if (!skip_over(&rest, "=")) {
            return TRD_REFUSE(error, "\"%s\" is not followed by \"=\"", trd_quote(key).text);
        }
        skip_over(&rest, " \t");
        const bool quoted = skip_over(&rest, "\"");
        TRD_TRY(read_setting(net, row, key, take_until(&rest, quoted ? "\"" : " \t"), error));
    }
    return TOROID_OK;
}

/* A backslash at the end of a line joins the next to it. */
static toroid_status read_lines(switch_network *net, const trd_line_buffer *lines,
                                toroid_error *error)
{
    trd_text joined = {.pool = net->pool};
    const trd_line *first = lines->line;
    for (const trd_line *row = first; row < lines->line + lines->count; row++) {
        trd_span rest = row->text;
        trd_span text = take_until(&rest, "#");
        while (text.length > 0 && strchr(" \t", text.start[text.length - 1]) != NULL) {
            text.length--;
        }
        const bool continues = text.length > 0 && text.start[text.length - 1] == '\\';
        trd_text_append(&joined, text.start, text.length - continues);
        TRD_TRY(trd_pool_check(net->pool, "a line", error));
        if (!continues || row + 1 == lines->line + lines->count) {
            const trd_span whole = {joined.bytes, joined.length};
            TRD_TRY(trd_in_line(first->number, read_settings(net, first, whole, error), error));
            joined.length = 0;
            first = row + 1;
        }
    }
    return TOROID_OK;
}

static int32_t child_of(const switch_network *net, const network_switch *above, int32_t at)
{
    return trd_names_find(&net->names, trd_span_of(above->below.name[at]));
}

static toroid_status measure_height(switch_network *net, int32_t number, int depth,
                                    toroid_error *error)
{
    network_switch *self = &net->switches[number];
    const trd_quotation name = trd_quote(trd_span_of(net->names.name[number]));
    if (self->below.count == 0 && !net->blocks) {
        return TRD_REFUSE_AT(self->row->number, error,
                             "the switch %s has neither Nodes nor Switches", name.text);
    }
    if (depth >= TRD_TREE_LEVELS) {
        return TRD_REFUSE_AT(self->row->number, error, "the switch %s is below itself, or too deep",
                             name.text);
    }
    int below = 0;
    for (int32_t at = 0; at < self->below.count && !self->has_nodes; at++) {
        const int32_t child = child_of(net, self, at);
        if (child < 0) {
            return TRD_REFUSE_AT(self->row->number, error, "no line describes the switch %s",
                                 trd_quote(trd_span_of(self->below.name[at])).text);
        }
        if (net->switches[child].height == 0) {
            TRD_TRY(measure_height(net, child, depth + 1, error));
        }
        below = TRD_MAX(below, net->switches[child].height);
    }
    self->height = below + 1;
    net->height = TRD_MAX(net->height, self->height);
    return TOROID_OK;
}

static int32_t set_of(switch_network *net, int32_t number)
{
    while (net->switches[number].joined != number) {
        network_switch *self = &net->switches[number];
        self->joined = net->switches[self->joined].joined;
        number = self->joined;
    }
    return number;
}

static void join(switch_network *net, int32_t one, int32_t other)
{
    const int32_t sets[] = {set_of(net, one), set_of(net, other)};
    net->switches[TRD_MAX(sets[0], sets[1])].joined = TRD_MIN(sets[0], sets[1]);
}

static bool have_same_nodes(const network_switch *one, const network_switch *other)
{
    bool same = one->below.count == other->below.count;
    for (int32_t at = 0; same && at < one->below.count; at++) {
        same = trd_names_find(&other->below, trd_span_of(one->below.name[at])) >= 0;
    }
    return same;
}

/* Two switches may serve the same nodes, as two rails do. */
static toroid_status attach_hosts(switch_network *net, int32_t number, toroid_error *error)
{
    const network_switch *leaf = &net->switches[number];
    for (int32_t at = 0; leaf->has_nodes && at < leaf->below.count; at++) {
        const int32_t host = trd_names_find(&net->hosts, trd_span_of(leaf->below.name[at]));
        const int32_t earlier = host >= 0 ? net->leaf_of[host] : -1;
        if (earlier >= 0 && set_of(net, earlier) != set_of(net, number) &&
            !have_same_nodes(&net->switches[earlier], leaf)) {
            return TRD_REFUSE_AT(leaf->row->number, error,
                                 "the node %s is also on the switch in line %" PRId64,
                                 net->hosts.name[host], net->switches[earlier].row->number);
        }
        if (earlier >= 0) {
            join(net, earlier, number);
        } else if (host >= 0) {
            net->leaf_of[host] = number;
        }
    }
    return TOROID_OK;
}

static toroid_status take_all_hosts(switch_network *net, toroid_error *error)
{
    for (const network_switch *leaf = net->switches; leaf < net->switches + net->names.count;
         leaf++) {
        for (int32_t at = 0, host = 0; leaf->has_nodes && at < leaf->below.count; at++) {
            const char *name = leaf->below.name[at];
            TRD_TRY(trd_in_line(leaf->row->number, trd_check_host_name(name, error), error));
            TRD_TRY(trd_names_add(&net->hosts, trd_span_of(name), &host, error));
        }
    }
    return net->hosts.count > 0 ? TOROID_OK : TRD_REFUSE(error, "it names no nodes");
}

static toroid_status choose_hosts(switch_network *net, const toroid_options *options,
                                  toroid_error *error)
{
    TRD_TRY(trd_nodes_option(options, &net->hosts, error));
    if (net->hosts.count == 0) {
        TRD_TRY(take_all_hosts(net, error));
    }
    net->leaf_of = TRD_NEW(net->pool, net->hosts.count, int32_t);
    TRD_TRY(trd_pool_check(net->pool, "the nodes", error));
    for (int32_t host = 0; host < net->hosts.count; host++) {
        net->leaf_of[host] = -1;
    }
    for (int32_t number = 0; number < net->names.count; number++) {
        TRD_TRY(attach_hosts(net, number, error));
    }
    for (int32_t host = 0; host < net->hosts.count; host++) {
        if (net->leaf_of[host] < 0) {
            return TRD_REFUSE(error, "--nodes names %s, which is on none of its switches",
                              net->hosts.name[host]);
        }
    }
    return TOROID_OK;
}

/* Blocks are joined by a network that the file does not describe. */
static void join_at_height(switch_network *net, int height)
{
    for (int32_t number = 0; number < net->names.count; number++) {
        const network_switch *self = &net->switches[number];
        for (int32_t at = 0; self->height == height && at < self->below.count; at++) {
            join(net, number, child_of(net, self, at));
        }
        if (net->blocks) {
            join(net, number, 0);
        }
    }
}

/* Each level between the root and the hosts lists a vertex per switch; those that stand for a set
 * are used. */
static toroid_status outline_network(switch_network *net, trd_outline *outline, toroid_error *error)
{
    const int levels = net->height + net->blocks;
    for (int level = 1; level <= levels; level++) {
        TRD_TRY(trd_outline_add(outline, level < levels ? net->names.count : net->hosts.count,
                                net->pool, error));
    }
    for (int level = levels; level > 1; level--) {
        for (int32_t at = 0; at < outline->count[level]; at++) {
            outline->parent[level][at] = set_of(net, level < levels ? at : net->leaf_of[at]);
        }
        join_at_height(net, levels - level + 2);
    }
    for (int32_t host = 1; host < net->hosts.count; host++) {
        if (set_of(net, net->leaf_of[host]) != set_of(net, net->leaf_of[0])) {
            return TRD_REFUSE_AT(net->switches[net->leaf_of[host]].row->number, error,
                                 "no switch joins %s to %s, of line %" PRId64
                                 "; add one above them, or choose nodes with --nodes",
                                 net->hosts.name[host], net->hosts.name[0],
                                 net->switches[net->leaf_of[0]].row->number);
        }
    }
    trd_outline_count_links(outline);
    return TOROID_OK;
}

toroid_status trd_read_slurm(toroid_machine *machine, const trd_line_buffer *lines,
                             toroid_error *error)
{
    trd_pool *pool = lines->pool;
    switch_network net = {.pool = pool, .names.pool = pool, .hosts.pool = pool};
    net.switches = TRD_NEW(pool, lines->count, network_switch);
    TRD_TRY(trd_pool_check(pool, "the switches", error));
    TRD_TRY(read_lines(&net, lines, error));
    for (int32_t number = 0; number < net.names.count; number++) {
        TRD_TRY(measure_height(&net, number, 0, error));
    }
    TRD_TRY(choose_hosts(&net, machine->options, error));
    trd_outline outline = {0};
    TRD_TRY(outline_network(&net, &outline, error));
    trd_describe_machine(machine, "Slurm topology: %d node%s under %d level%s of switches",
                         net.hosts.count, net.hosts.count == 1 ? "" : "s", outline.levels,
                         outline.levels == 1 ? "" : "s");
    TRD_TRY(trd_make_network(machine, &outline, pool, error));
    return trd_map_hosts_evenly(machine, &net.hosts, error);
}
