#include <math.h>
#include <string.h>

#include "support/best_parts.h"

enum { MOST_BOXES = 1024 };

typedef struct shape {
    unsigned cells;
    int low[TINY_AXES];
    int width[TINY_AXES];
} shape;

typedef struct enumeration {
    const tiny *problem;
    bool jagged;
    shape shapes[MOST_BOXES];
    int count;
    const shape *chosen[TINY_PARTS];
    double best;
} enumeration;

static void add_shape(enumeration *all, shape box)
{
    const tiny *problem = all->problem;
    for (int cell = 0; cell < problem->cells; cell++) {
        bool inside = true;
        for (int axis = 0; axis < problem->axes; axis++) {
            const int side = (int)problem->side[axis];
            inside &= (tiny_coordinate(problem, cell, axis) - box.low[axis] + side) % side <
                      box.width[axis];
        }
        box.cells |= (unsigned)inside << cell;
    }
    assert_true(all->count < MOST_BOXES);
    all->shapes[all->count++] = box;
}

static void list_shapes(enumeration *all, int axis, shape box)
{
    const tiny *problem = all->problem;
    if (axis == TINY_AXES || axis == problem->axes) {
        add_shape(all, box);
        return;
    }
    const int side = (int)problem->side[axis];
    const int block = problem->block[axis];
    for (int low = 0; low < side; low += block) {
        const int most =
            problem->wrap && problem->periodic[axis] && low > 0 ? side - 1 : side - low;
        for (int width = TRD_MIN(problem->min_width[axis], side); width <= most; width++) {
            box.low[axis] = low;
            box.width[axis] = width;
            if ((low + width) % side % block == 0) {
                list_shapes(all, axis + 1, box);
            }
        }
    }
}

/* Boxes that fill a strip are jagged if, along some axis, any two have the same range or share no
 * position, and those of each range are jagged along the other axes. */
static bool in_strips(const enumeration *all, unsigned parts, unsigned axes)
{
    const tiny *problem = all->problem;
    for (int axis = 0; axis < problem->axes; axis++) {
        int covered = 0;
        const bool first_axis = axes == (1U << problem->axes) - 1;
        bool good =
            first_axis && problem->strips > 0 ? axis == problem->strips - 1 : axes >> axis & 1;
        for (unsigned left = parts; left != 0 && good;) {
            const shape *first = all->chosen[__builtin_ctz(left)];
            unsigned strip = 0;
            for (int part = 0; part < problem->parts; part++) {
                const shape *box = all->chosen[part];
                strip |= (unsigned)(box->low[axis] == first->low[axis] &&
                                    box->width[axis] == first->width[axis])
                         << part;
            }
            good = in_strips(all, strip & left, axes & ~(1U << axis));
            covered += first->width[axis];
            left &= ~strip;
        }
        if (good && covered == problem->side[axis]) {
            return true;
        }
    }
    return axes == 0;
}

static void weigh_choice(enumeration *all)
{
    const tiny *problem = all->problem;
    tiny_box boxes[TINY_PARTS];
    unsigned covered = 0;
    for (int part = 0; part < problem->parts; part++) {
        covered |= all->chosen[part]->cells;
        memcpy(boxes[part].low, all->chosen[part]->low, sizeof boxes->low);
        memcpy(boxes[part].width, all->chosen[part]->width, sizeof boxes->width);
    }
    for (int cell = 0; cell < problem->cells; cell++) {
        if (!(covered >> cell & 1) && (all->jagged || tiny_exists(problem, cell))) {
            return;
        }
    }
    if (!all->jagged || in_strips(all, (1U << problem->parts) - 1, (1U << problem->axes) - 1)) {
        all->best =
            fmin(all->best, tiny_cost_of_boxes(problem, boxes, problem->parts, all->jagged));
    }
}

static void choose(enumeration *all, int part, int first, unsigned taken)
{
    if (part == all->problem->parts) {
        weigh_choice(all);
        return;
    }
    for (int at = first; at < all->count; at++) {
        if ((all->shapes[at].cells & taken) == 0) {
            all->chosen[part] = &all->shapes[at];
            choose(all, part + 1, all->problem->has_speeds || all->problem->has_caps ? 0 : at + 1,
                   taken | all->shapes[at].cells);
        }
    }
}

double best_boxes(const tiny *problem, bool jagged)
{
    enumeration all = {.problem = problem, .jagged = jagged, .best = HUGE_VAL};
    list_shapes(&all, 0, (shape){0});
    for (int part = 0; part < TINY_PARTS; part++) {
        all.chosen[part] = all.shapes;
    }
    choose(&all, 0, 0, 0);
    return all.best;
}
