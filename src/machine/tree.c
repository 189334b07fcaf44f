/* Makes a tree of an outline. */
#include <math.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "machine/build.h"

toroid_status trd_outline_add(trd_outline *outline, int64_t count, trd_pool *pool,
                              toroid_error *error)
{
    if (outline->levels == TRD_TREE_LEVELS) {
        return TRD_REFUSE(error, "the tree has more than %d levels", TRD_TREE_LEVELS);
    }
    if (count > TRD_MOST_PROCESSORS) {
        return TRD_REFUSE(error, "the machine has more than %d processors", TRD_MOST_PROCESSORS);
    }
    outline->count[0] = 1;
    outline->levels++;
    outline->count[outline->levels] = (int32_t)count;
    outline->parent[outline->levels] = TRD_NEW(pool, count, int32_t);
    return trd_pool_check(pool, "the tree", error);
}

toroid_status trd_outline_fan(trd_outline *outline, int64_t fan_out, trd_pool *pool,
                              toroid_error *error)
{
    const int64_t above = outline->levels > 0 ? outline->count[outline->levels] : 1;
    const int64_t count = above * TRD_MIN(fan_out, (int64_t)INT32_MAX);
    TRD_TRY(trd_outline_add(outline, count, pool, error));
    for (int32_t at = 0; at < count; at++) {
        outline->parent[outline->levels][at] = at / (int32_t)fan_out;
    }
    return TOROID_OK;
}

void trd_outline_count_links(trd_outline *outline)
{
    for (int level = 0; level < outline->levels; level++) {
        outline->cost[level] = 2.0 * (outline->levels - level);
        outline->bandwidth[level] = 1;
    }
}

toroid_status trd_outline_override(trd_outline *outline, const toroid_machine *machine,
                                   toroid_error *error)
{
    TRD_TRY(trd_read_class_costs(machine, outline->levels,
                                 "one per level of the tree, from the top", outline->cost, error));
    return trd_read_bandwidths(machine, outline->levels, "level", outline->bandwidth, error);
}

void trd_outline_mark_slots(trd_outline *outline, const toroid_machine *machine)
{
    outline->cost[outline->levels - 1] = trd_option_real(machine->options, TRD_OPTION_SLOT_COST);
    outline->bandwidth[outline->levels - 1] = INFINITY;
}

static toroid_status copy_levels(toroid_machine *machine, const trd_outline *outline,
                                 toroid_error *error)
{
    trd_tree *tree = &machine->tree;
    tree->levels = outline->levels;
    for (int level = 0; level < tree->levels; level++) {
        if (level > 0 && outline->cost[level] > outline->cost[level - 1]) {
            return TRD_REFUSE(error,
                              "the cost rises from %s to %s on the way down the tree; give the "
                              "costs from the top, where processors are farthest apart",
                              trd_format_real(outline->cost[level - 1]).text,
                              trd_format_real(outline->cost[level]).text);
        }
        tree->cost[level] = outline->cost[level];
        tree->bandwidth[level] = outline->bandwidth[level];
        machine->longest_route += isfinite(tree->bandwidth[level]) ? 2 : 0;
    }
    return TOROID_OK;
}

/* Per vertex of the outline: the leaves below it, and the number that it has in the tree. */
typedef struct numbering {
    int32_t *size[TRD_TREE_LEVELS + 1];
    int32_t *vertex[TRD_TREE_LEVELS + 1];
} numbering;

static void count_leaves(const trd_outline *outline, numbering *n, trd_tree *tree)
{
    int32_t kept[TRD_TREE_LEVELS + 1] = {1};
    for (int level = outline->levels; level > 0; level--) {
        for (int32_t at = 0; at < outline->count[level]; at++) {
            n->size[level][at] += level == outline->levels;
            n->size[level - 1][outline->parent[level][at]] += n->size[level][at];
            kept[level] += n->size[level][at] > 0;
        }
    }
    for (int level = 0; level <= outline->levels; level++) {
        tree->level_start[level + 1] = tree->level_start[level] + kept[level];
    }
}

/* Sorts a level by parent, keeping the order among siblings. */
static void link_level(const trd_outline *outline, int level, numbering *n, trd_tree *tree)
{
    const int32_t *above = n->vertex[level - 1];
    for (int32_t at = 0; at < outline->count[level]; at++) {
        tree->vertex[above[outline->parent[level][at]]].children += n->size[level][at] > 0;
    }
    int32_t next = tree->level_start[level];
    for (int32_t at = tree->level_start[level - 1]; at < tree->level_start[level]; at++) {
        tree->vertex[at].first_child = next;
        next += tree->vertex[at].children;
        tree->vertex[at].children = 0;
    }
    for (int32_t at = 0; at < outline->count[level]; at++) {
        if (n->size[level][at] > 0) {
            const int32_t parent = above[outline->parent[level][at]];
            const int32_t child =
                tree->vertex[parent].first_child + tree->vertex[parent].children++;
            tree->vertex[child] = (trd_vertex){.parent = parent, .size = n->size[level][at]};
            n->vertex[level][at] = child;
        }
    }
    int32_t first = 0;
    for (int32_t at = tree->level_start[level]; at < tree->level_start[level + 1]; at++) {
        tree->vertex[at].first = first;
        first += tree->vertex[at].size;
    }
}

/* Each level gets enough bits to tell siblings apart, higher ones nearer the root. So the highest
 * bit in which two paths differ belongs to the level at which they part. */
static toroid_status encode_paths(trd_tree *tree, int32_t processors, toroid_error *error)
{
    int shift[TRD_TREE_LEVELS] = {0};
    int bit = 1;
    for (int level = tree->levels - 1; level >= 0; level--) {
        int32_t most = 0;
        for (int32_t at = tree->level_start[level]; at < tree->level_start[level + 1]; at++) {
            most = TRD_MAX(most, tree->vertex[at].children - 1);
        }
        for (shift[level] = bit; most > 0 && bit < 63; most /= 2) {
            tree->cost_of_bit[bit++] = tree->cost[level];
        }
        if (most > 0) {
            return TRD_REFUSE(error, "the tree is too deep and uneven: the product of the largest "
                                     "fan-outs of its levels must stay below 2^62");
        }
    }
    for (int32_t processor = 0; processor < processors; processor++) {
        int32_t at = tree->level_start[tree->levels] + tree->position[processor];
        for (int level = tree->levels - 1; level >= 0; level--) {
            const int32_t parent = tree->vertex[at].parent;
            tree->code[processor] |= (uint64_t)(at - tree->vertex[parent].first_child)
                                     << shift[level];
            at = parent;
        }
    }
    return TOROID_OK;
}

static toroid_status grow_tree(toroid_machine *machine, const trd_outline *outline,
                               trd_pool *scratch, toroid_error *error)
{
    trd_tree *tree = &machine->tree;
    const int levels = outline->levels;
    numbering n = {0};
    int64_t listed = 0;
    for (int level = 0; level <= levels; level++) {
        n.size[level] = TRD_NEW(scratch, outline->count[level], int32_t);
        n.vertex[level] = TRD_NEW(scratch, outline->count[level], int32_t);
        listed += outline->count[level];
    }
    TRD_TRY(trd_pool_check(scratch, "the tree", error));
    if (listed > INT32_MAX) {
        return TRD_REFUSE(error, "the tree has more than %d vertices", INT32_MAX);
    }
    count_leaves(outline, &n, tree);
    const int32_t vertices = tree->level_start[levels + 1];
    tree->vertex = TRD_NEW(&machine->pool, vertices, trd_vertex);
    tree->order = TRD_NEW(&machine->pool, machine->processors, int32_t);
    tree->position = TRD_NEW(&machine->pool, machine->processors, int32_t);
    tree->code = TRD_NEW(&machine->pool, machine->processors, uint64_t);
    TRD_TRY(trd_pool_check(&machine->pool, "the tree", error));
    tree->vertex[0] = (trd_vertex){.parent = -1, .size = machine->processors};
    for (int level = 1; level <= levels; level++) {
        link_level(outline, level, &n, tree);
    }
    for (int32_t processor = 0; processor < machine->processors; processor++) {
        tree->position[processor] = n.vertex[levels][processor] - tree->level_start[levels];
        tree->order[tree->position[processor]] = processor;
    }
    machine->links = machine->longest_route > 0 ? trd_tree_link(vertices, false) : 0;
    return encode_paths(tree, machine->processors, error);
}

toroid_status trd_make_tree(toroid_machine *machine, const trd_outline *outline,
                            toroid_error *error)
{
    machine->kind = TRD_MACHINE_TREE;
    TRD_TRY(trd_set_sites(machine, outline->count[outline->levels], 1, error));
    TRD_TRY(copy_levels(machine, outline, error));
    trd_pool scratch = {0};
    const toroid_status status = grow_tree(machine, outline, &scratch, error);
    trd_pool_free(&scratch);
    return status;
}

toroid_status trd_make_network(toroid_machine *machine, trd_outline *outline, trd_pool *pool,
                               toroid_error *error)
{
    TRD_TRY(trd_outline_override(outline, machine, error));
    if (trd_slots_option(machine) > 1) {
        TRD_TRY(trd_outline_fan(outline, trd_slots_option(machine), pool, error));
        trd_outline_mark_slots(outline, machine);
    }
    return trd_make_tree(machine, outline, error);
}
