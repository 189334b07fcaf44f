#include "tile/tree.h"

#include <string.h>

trd_tile_tree trd_tile_tree_new(const trd_tile_problem *problem, trd_pool *pool)
{
    trd_tile_tree tree = {problem, TRD_NEW(pool, 2 * problem->count - 1, trd_tile_node), 0, 0};
    if (tree.nodes != NULL) {
        trd_tile_tree_clear(&tree);
    }
    return tree;
}

void trd_tile_tree_clear(trd_tile_tree *tree)
{
    tree->used = tree->problem->count;
    tree->root = 0;
    for (int32_t rank = 0; rank < tree->used; rank++) {
        tree->nodes[rank] = (trd_tile_node){.area = tree->problem->area[rank],
                                            .per_width = 1,
                                            .per_height = 1,
                                            .widest = 1,
                                            .tallest = 1,
                                            .child = {-1, -1},
                                            .parent = -1};
    }
}

void trd_tile_tree_copy(trd_tile_tree *target, const trd_tile_tree *source)
{
    memcpy(target->nodes, source->nodes, (size_t)source->used * sizeof *source->nodes);
    target->used = source->used;
    target->root = source->root;
}

void trd_tile_refresh(trd_tile_node *nodes, int32_t at)
{
    trd_tile_node *node = &nodes[at];
    node->area = nodes[node->child[0]].area + nodes[node->child[1]].area;
    const int outer = trd_tile_outer_child(nodes, node);
    if (outer >= 0) {
        const trd_tile_node *inner = &nodes[node->child[1 - outer]];
        node->per_width = node->per_height = node->widest = node->tallest = 1;
        node->fixed = (inner->per_width + inner->per_height) * sqrt(inner->area) + inner->fixed;
        return;
    }
    const double per_area = 1 / node->area;
    double per_width = 0;
    double per_height = 0;
    double widest = 0;
    double tallest = 0;
    for (int side = 0; side < 2; side++) {
        const trd_tile_node *child = &nodes[node->child[side]];
        const double lengths[] = {child->per_width, child->per_height};
        const double shares[] = {child->widest, child->tallest};
        const double share = child->area * per_area;
        per_width += share * lengths[child->turned];
        per_height += lengths[!child->turned];
        widest = TRD_MAX(widest, share * shares[child->turned]);
        tallest = TRD_MAX(tallest, shares[!child->turned]);
    }
    node->per_width = per_width;
    node->per_height = per_height;
    node->widest = widest;
    node->tallest = tallest;
    node->fixed = nodes[node->child[0]].fixed + nodes[node->child[1]].fixed;
}

int32_t trd_tile_join(trd_tile_tree *tree, int32_t first, int32_t second, bool stacked)
{
    const int32_t at = tree->root = tree->used++;
    tree->nodes[at] = (trd_tile_node){.child = {first, second}, .parent = -1, .turned = stacked};
    for (int side = 0; side < 2; side++) {
        trd_tile_node *child = &tree->nodes[tree->nodes[at].child[side]];
        child->parent = at;
        child->turned ^= stacked;
    }
    trd_tile_refresh(tree->nodes, at);
    return at;
}

int32_t trd_tile_join_corner(trd_tile_tree *tree, int32_t outer, int32_t inner)
{
    const int32_t at = trd_tile_join(tree, outer, inner, false);
    tree->nodes[at].cornered = true;
    trd_tile_refresh(tree->nodes, at);
    return at;
}

int32_t trd_tile_join_all(trd_tile_tree *tree, int32_t *parts, int32_t count, bool stacked)
{
    for (; count > 1; count = (count + 1) / 2) {
        for (int32_t at = 0; at < count; at += 2) {
            parts[at / 2] =
                at + 1 < count ? trd_tile_join(tree, parts[at], parts[at + 1], stacked) : parts[at];
        }
    }
    return parts[0];
}

double trd_tile_tree_sum(const trd_tile_tree *tree)
{
    const trd_tile_node *root = &tree->nodes[tree->root];
    const double sides[] = {tree->problem->width, tree->problem->height};
    return root->per_width * sides[root->turned] + root->per_height * sides[!root->turned] +
           root->fixed;
}

static void note_lengths(trd_tile_excess *excess, double above)
{
    if (above > 0) {
        excess->most = TRD_MAX(excess->most, above);
        excess->squares += above * above;
    }
}

trd_tile_excess trd_tile_tree_excess(const trd_tile_tree *tree, double level, trd_tile_visit *stack)
{
    const trd_tile_node *nodes = tree->nodes;
    trd_tile_excess excess = {0};
    int32_t waiting = 0;
    stack[waiting++] = (trd_tile_visit){tree->root, tree->problem->width, tree->problem->height};
    while (waiting > 0) {
        const trd_tile_visit visit = stack[--waiting];
        const trd_tile_node *node = &nodes[visit.node];
        const double sides[] = {visit.width, visit.height};
        const double width = sides[node->turned];
        const double height = sides[!node->turned];
        excess.visits++;
        if (node->fixed == 0 && node->widest * width + node->tallest * height <= level) {
            continue;
        }
        const int outer = node->child[0] < 0 ? -1 : trd_tile_outer_child(nodes, node);
        if (node->child[0] < 0) {
            note_lengths(&excess, width + height - level);
        } else if (outer >= 0) {
            const int32_t inner = node->child[1 - outer];
            const double side = sqrt(nodes[inner].area);
            note_lengths(&excess,
                         side < TRD_MIN(width, height) ? width + height - level : HUGE_VAL);
            stack[waiting++] = (trd_tile_visit){inner, side, side};
        } else {
            const double per_area = width / node->area;
            for (int side = 0; side < 2; side++) {
                const int32_t child = node->child[side];
                stack[waiting++] = (trd_tile_visit){child, nodes[child].area * per_area, height};
            }
        }
    }
    return excess;
}

void trd_tile_tree_order(const trd_tile_tree *tree, int32_t *order, bool *stacked)
{
    int32_t listed = 0;
    order[listed++] = tree->root;
    for (int32_t at = 0; at < listed; at++) {
        const trd_tile_node *node = &tree->nodes[order[at]];
        stacked[order[at]] = node->turned != (node->parent >= 0 && stacked[node->parent]);
        if (node->child[0] >= 0) {
            order[listed++] = node->child[0];
            order[listed++] = node->child[1];
        }
    }
}

static void cut_box(const trd_tile_tree *tree, int32_t at, bool stacked, trd_tile_rect *boxes)
{
    const trd_tile_node *node = &tree->nodes[at];
    trd_tile_rect *first = &boxes[node->child[0]];
    trd_tile_rect *second = &boxes[node->child[1]];
    *first = *second = boxes[at];
    *(stacked ? &first->height : &first->width) *= tree->nodes[node->child[0]].area / node->area;
    *(stacked ? &second->height : &second->width) *= tree->nodes[node->child[1]].area / node->area;
    *(stacked ? &second->y : &second->x) += stacked ? first->height : first->width;
}

/* The inner child takes the top left corner. The outer one gets what lies to its right, and what
 * lies below.
 */
static trd_tile_zone cut_corner(const trd_tile_tree *tree, int32_t inner, trd_tile_rect whole,
                                trd_tile_rect *boxes)
{
    const double side = sqrt(tree->nodes[inner].area);
    const double width = side / tree->problem->width;
    const double height = side / tree->problem->height;
    boxes[inner] = (trd_tile_rect){whole.x, whole.y, width, height};
    return (trd_tile_zone){{{whole.x + width, whole.y, fmax(0, whole.width - width), whole.height},
                            {whole.x, whole.y + height, width, fmax(0, whole.height - height)}},
                           2};
}

void trd_tile_tree_zones(const trd_tile_tree *tree, trd_pool *pool, trd_tile_zone *zones)
{
    trd_pool scratch = {0};
    int32_t *order = TRD_NEW(&scratch, tree->used, int32_t);
    bool *stacked = TRD_NEW(&scratch, tree->used, bool);
    trd_tile_rect *boxes = TRD_NEW(&scratch, tree->used, trd_tile_rect);
    if (!scratch.failed) {
        const int32_t *processor = tree->problem->processor;
        trd_tile_tree_order(tree, order, stacked);
        boxes[tree->root] = (trd_tile_rect){0, 0, 1, 1};
        for (int32_t step = 0; step < tree->used; step++) {
            const int32_t at = order[step];
            const trd_tile_node *node = &tree->nodes[at];
            const int outer = node->child[0] < 0 ? -1 : trd_tile_outer_child(tree->nodes, node);
            if (outer >= 0) {
                zones[processor[node->child[outer]]] =
                    cut_corner(tree, node->child[1 - outer], boxes[at], boxes);
            } else if (node->child[0] >= 0) {
                cut_box(tree, at, stacked[at], boxes);
            } else if (zones[processor[at]].count == 0) {
                zones[processor[at]] = (trd_tile_zone){{boxes[at]}, 1};
            }
        }
    }
    trd_pool_close(&scratch, pool);
}
