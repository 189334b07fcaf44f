#include "support/ghost_cases.h"

#include <stdio.h>
#include <string.h>

ghost_case ghost_case_random(trd_random *random)
{
    ghost_case it = {.fold = "FT\0\0"[trd_random_below(random, 5)],
                     .corners = trd_random_below(random, 2)};
    it.axes = it.fold != 0 ? 2 : trd_random_between(random, 1, GHOST_AXES);
    const int widest = trd_random_below(random, 4) == 0 ? 7 : 2;
    for (int axis = 0; axis < GHOST_AXES; axis++) {
        const bool used = axis < it.axes;
        it.side[axis] = used ? trd_random_between(random, 1, 6) : 1;
        it.periodic[axis] = used && (it.fold != 0 ? axis == 1 : trd_random_below(random, 3) > 0);
        it.width[axis] = used ? trd_random_between(random, 0, widest) : 0;
    }
    it.side[0] += it.fold == 'T';
    it.side[1] *= it.fold != 0 ? 2 : 1;
    return it;
}

void ghost_case_cut(ghost_case *it, trd_random *random, int most_parts)
{
    const bool wraps = trd_random_below(random, 3) == 0;
    const int dropped = trd_random_below(random, 3) == 0;
    for (int axis = 0; axis < GHOST_AXES; axis++) {
        it->start[0][axis] =
            wraps && it->periodic[axis] ? trd_random_below(random, it->side[axis]) : 0;
        it->size[0][axis] = it->side[axis];
    }
    it->parts = 1;
    for (int attempt = 0; attempt < 50 && it->parts < most_parts + dropped; attempt++) {
        const int old = trd_random_below(random, it->parts);
        const int axis = trd_random_below(random, it->axes);
        if (it->size[old][axis] > 1) {
            const int kept = trd_random_between(random, 1, it->size[old][axis] - 1);
            memcpy(it->start[it->parts], it->start[old], sizeof it->start[old]);
            memcpy(it->size[it->parts], it->size[old], sizeof it->size[old]);
            it->start[it->parts][axis] = (it->start[old][axis] + kept) % it->side[axis];
            it->size[it->parts++][axis] -= kept;
            it->size[old][axis] = kept;
        }
    }
    it->parts -= dropped && it->parts > 1;
}

static void print_list(FILE *out, const char *before, const int *values, int count)
{
    for (int at = 0; at < count; at++) {
        fprintf(out, "%s%d", at > 0 ? "," : before, values[at]);
    }
}

toroid_plan *ghost_case_plan(const ghost_case *it)
{
    char json[4096] = "";
    FILE *out = fmemopen(json, sizeof json, "w");
    assert_non_null(out);
    fputs("{\"format\": \"toroid-plan\", \"version\": 1, \"job\": \"partition\", \"inputs\": []",
          out);
    print_list(out, ", \"problem\": {\"sides\": [", it->side, it->axes);
    print_list(out, "], \"periodic\": [",
               (int[]){it->periodic[0], it->periodic[1], it->periodic[2]}, it->axes);
    fprintf(out, "]}, \"options\": {\"fold\": \"%s\", \"stencil\": \"",
            it->fold == 0     ? "none"
            : it->fold == 'F' ? "F"
                              : "T");
    print_list(out, it->corners ? "box:" : "star:", it->width, it->axes);
    for (int part = 0; part < it->parts; part++) {
        fputs(part > 0 ? "]}, " : "\"}, \"boxes\": [", out);
        print_list(out, "{\"start\": [", it->start[part], it->axes);
        print_list(out, "], \"size\": [", it->size[part], it->axes);
    }
    fputs("]}]}", out);
    fclose(out);
    toroid_plan *plan = NULL;
    assert_ok(toroid_plan_from_json(json, &plan, &error));
    return plan;
}

int ghost_case_cell(const ghost_case *it, const int *position)
{
    int at[] = {position[0], position[1], position[2]};
    const int above = at[0] - (it->side[0] - 1);
    if (it->fold != 0 && above > 0) {
        at[0] = it->fold == 'F' ? it->side[0] - above : it->side[0] - 1 - above;
        at[1] = it->fold == 'F' ? it->side[1] - 1 - at[1] : it->side[1] - at[1];
    }
    int cell = 0;
    for (int axis = 0; axis < GHOST_AXES; axis++) {
        const int side = it->side[axis];
        if (!it->periodic[axis] && (at[axis] < 0 || at[axis] >= side)) {
            return -1;
        }
        cell = cell * side + (at[axis] % side + side) % side;
    }
    return cell;
}

int ghost_case_owner(const ghost_case *it, int cell)
{
    for (int part = 0; part < it->parts && cell >= 0; part++) {
        bool holds = true;
        for (int axis = GHOST_AXES - 1, rest = cell; axis >= 0; rest /= it->side[axis--]) {
            const int side = it->side[axis];
            holds &= (rest % side - it->start[part][axis] + side) % side < it->size[part][axis];
        }
        if (holds) {
            return part;
        }
    }
    return -1;
}

ghost_role ghost_case_role(const ghost_case *it, int part, const int *position)
{
    int outside = 0;
    for (int axis = 0; axis < GHOST_AXES; axis++) {
        const int from_start = position[axis] - it->start[part][axis];
        const int beyond = from_start < 0 ? -from_start : from_start - it->size[part][axis] + 1;
        if (beyond > it->width[axis]) {
            return GHOST_LEFT;
        }
        outside += beyond > 0;
    }
    if (outside == 0) {
        return GHOST_OWN;
    }
    const bool owned = ghost_case_owner(it, ghost_case_cell(it, position)) >= 0;
    return owned && (outside == 1 || it->corners) ? GHOST_FILLED : GHOST_LEFT;
}
