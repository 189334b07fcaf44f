/* Quick constructions, from which the search starts. */
#include "tile/methods.h"

static double area_of(const trd_tile_problem *problem, int32_t start, int32_t end)
{
    return problem->area_below[end] - problem->area_below[start];
}

/* The worst ratio of sides in a strip of these ranks that is `length` long. */
static double worst_aspect(const trd_tile_problem *problem, int32_t start, int32_t end,
                           double length)
{
    const double thickness = area_of(problem, start, end) / length;
    const double square = thickness * thickness;
    return fmax(problem->area[end - 1] / square, square / problem->area[start]);
}

void trd_tile_squarified(trd_tile_tree *tree, trd_pool *scratch)
{
    const trd_tile_problem *problem = tree->problem;
    int32_t *strips = TRD_NEW(scratch, problem->count + 1, int32_t);
    bool *flat = TRD_NEW(scratch, problem->count, bool);
    if (scratch->failed) {
        return;
    }
    double sides[] = {problem->width, problem->height};
    int32_t made = 0;
    for (int32_t end = problem->count; end > 0; made++) {
        flat[made] = sides[0] < sides[1];
        const double length = fmin(sides[0], sides[1]);
        int32_t start = end - 1;
        while (start > 0 && worst_aspect(problem, start - 1, end, length) <=
                                worst_aspect(problem, start, end, length)) {
            start--;
        }
        for (int32_t at = 0; at < end - start; at++) {
            strips[made + at] = end - 1 - at;
        }
        trd_tile_join_all(tree, strips + made, end - start, !flat[made]);
        sides[flat[made]] = problem->area_below[start] / length;
        end = start;
    }
    /* Each run of parallel strips joins what follows it in one go, which keeps the tree shallow. */
    for (int32_t rest = made - 1; rest > 0;) {
        int32_t first = rest - 1;
        while (first > 0 && flat[first - 1] == flat[first]) {
            first--;
        }
        trd_tile_join_all(tree, strips + first, rest - first + 1, flat[first]);
        rest = first;
    }
}

/* The depth is at most the logarithm of the areas' range, as in a Huffman code. */
static void cut_longer_sides(trd_tile_node *nodes, int32_t at, double width, double height)
{
    trd_tile_node *node = &nodes[at];
    if (node->child[0] < 0) {
        return;
    }
    node->turned = width < height;
    for (int side = 0; side < 2; side++) {
        const double share = nodes[node->child[side]].area / node->area;
        cut_longer_sides(nodes, node->child[side], share * fmax(width, height),
                         fmin(width, height));
    }
    trd_tile_refresh(nodes, at);
}

void trd_tile_merged(trd_tile_tree *tree)
{
    const int32_t count = tree->problem->count;
    int32_t leaf = 0;
    int32_t group = count;
    while (tree->used < 2 * count - 1) {
        int32_t pair[2];
        for (int side = 0; side < 2; side++) {
            const bool takes_leaf =
                leaf < count &&
                (group == tree->used || tree->nodes[leaf].area <= tree->nodes[group].area);
            pair[side] = takes_leaf ? leaf++ : group++;
        }
        trd_tile_join(tree, pair[1], pair[0], false);
    }
    cut_longer_sides(tree->nodes, tree->root, tree->problem->width, tree->problem->height);
}

/* With short side m, the shortest run of small zones that holds m^2/3 is split off; if only the
 * largest would complete it, the others take a corner. This is the simple form of Beaumont,
 * Eyraud-Dubois and Lambert's NRRP. From a square, no ratio of sides passes 3, so a rectangle costs
 * at most 2/sqrt(3), and an L at most sqrt(3/2), times what a square of its area would. */
static int32_t split_thirds(trd_tile_tree *tree, int32_t start, int32_t end, double width,
                            double height, bool corners)
{
    if (end - start == 1) {
        return start;
    }
    const trd_tile_problem *problem = tree->problem;
    const double total = area_of(problem, start, end);
    const double side = fmin(width, height);
    /* A ninth matters only in a long matrix, where it keeps the tree shallow. */
    const double wanted = corners ? fmax(side * side / 3, total / 9) : total / 3;
    int32_t middle = start + 1;
    while (middle < end - 1 && area_of(problem, start, middle) < wanted) {
        middle++;
    }
    const double small = area_of(problem, start, middle);
    if (corners && small < side * side / 3) {
        const int32_t inner = split_thirds(tree, start, middle, sqrt(small), sqrt(small), true);
        return trd_tile_join_corner(tree, middle, inner);
    }
    const bool stacked = width < height;
    const int32_t ends[] = {end, middle, start};
    int32_t parts[2];
    for (int part = 0; part < 2; part++) {
        const double length = area_of(problem, ends[part + 1], ends[part]) / side;
        parts[part] = split_thirds(tree, ends[part + 1], ends[part], stacked ? side : length,
                                   stacked ? length : side, corners);
    }
    return trd_tile_join(tree, parts[0], parts[1], stacked);
}

void trd_tile_thirds(trd_tile_tree *tree, bool corners)
{
    const trd_tile_problem *problem = tree->problem;
    split_thirds(tree, 0, problem->count, problem->width, problem->height, corners);
}
