/* The stencil's views of the edges, by cell, by span and by box, against each other. */
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "partition/problem/stencil.h"
#include "support/check.h"

enum { MOST_CELLS = 125, ROUNDS = 300 };

/* How many edges join two cells. */
typedef int adjacency[MOST_CELLS][MOST_CELLS];

static trd_stencil random_stencil(trd_random *random)
{
    const int64_t sides[] = {trd_random_between(random, 1, 5), trd_random_between(random, 1, 5),
                             trd_random_between(random, 1, 5)};
    trd_geometry geometry;
    assert_ok(trd_geometry_make(trd_random_between(random, 1, 3), sides, &geometry, &error));
    for (int axis = 0; axis < geometry.axes; axis++) {
        geometry.periodic[axis] = trd_random_below(random, 2);
    }
    return trd_stencil_of(&geometry);
}

static trd_box box_of_cell(const trd_geometry *geometry, int64_t cell)
{
    trd_box box = {0};
    for (int axis = 0; axis < geometry->axes; axis++) {
        box.low[axis] = trd_coordinate(geometry, cell, axis);
        box.high[axis] = box.low[axis] + 1;
    }
    return box;
}

static trd_box random_box(const trd_geometry *geometry, trd_random *random)
{
    trd_box box = {0};
    for (int axis = 0; axis < geometry->axes; axis++) {
        box.low[axis] = trd_random_below(random, geometry->side[axis]);
        box.high[axis] = trd_random_between(random, box.low[axis] + 1, geometry->side[axis]);
    }
    return box;
}

static bool holds(const trd_geometry *geometry, const trd_box *box, int64_t cell)
{
    bool inside = true;
    for (int axis = 0; axis < geometry->axes; axis++) {
        const int32_t at = trd_coordinate(geometry, cell, axis);
        inside &= at >= box->low[axis] && at < box->high[axis];
    }
    return inside;
}

/* The steps between two cells: along all axes together, or along the one that takes most. */
static int distance(const trd_geometry *geometry, int64_t a, int64_t b, bool summed)
{
    int result = 0;
    for (int axis = 0; axis < geometry->axes; axis++) {
        int steps = abs(trd_coordinate(geometry, a, axis) - trd_coordinate(geometry, b, axis));
        if (geometry->periodic[axis] && 2 * steps > geometry->side[axis]) {
            steps = geometry->side[axis] - steps;
        }
        result = summed ? result + steps : steps > result ? steps : result;
    }
    return result;
}

static void assert_is_the_grid(const trd_geometry *geometry, adjacency edges)
{
    for (int64_t a = 0; a < geometry->cells; a++) {
        for (int64_t b = 0; b < geometry->cells; b++) {
            assert_int_equal(edges[a][b], distance(geometry, a, b, true) == 1);
        }
    }
    memset(edges, 0, sizeof(adjacency));
}

static void add_span(void *context, const trd_edge_span *span)
{
    int(*edges)[MOST_CELLS] = context;
    for (int64_t at = 0; at < span->count; at++) {
        edges[span->first + at][span->other + at]++;
        edges[span->other + at][span->first + at]++;
    }
}

/* Checks that the face's edges start in the box, and adds them. */
static void add_face(const trd_stencil *stencil, const trd_box *box, const trd_face *face,
                     adjacency edges)
{
    const trd_geometry *geometry = &stencil->geometry;
    for (int64_t cell = 0; cell < geometry->cells; cell++) {
        if (holds(geometry, &face->outer, cell)) {
            const trd_box reached = box_of_cell(geometry, cell);
            const trd_box source = trd_face_source(stencil, face, &reached);
            int64_t from = 0;
            for (int axis = 0; axis < geometry->axes; axis++) {
                from += source.low[axis] * geometry->stride[axis];
            }
            assert_true(holds(geometry, box, from) && holds(geometry, &face->inner, from));
            add_span(edges, &(trd_edge_span){.first = from, .other = cell, .count = 1});
        }
    }
}

/* Layers one cell thick tile the grid, and every edge of the axis leaves one. */
static void add_layers(const trd_stencil *stencil, int axis, adjacency edges)
{
    for (int32_t layer = 0; layer < stencil->geometry.side[axis]; layer++) {
        trd_box box = trd_whole_box(&stencil->geometry);
        trd_face faces[TRD_MOST_FACES];
        box.low[axis] = layer;
        box.high[axis] = layer + 1;
        for (int at = trd_box_faces(stencil, &box, axis, faces) - 1; at >= 0; at--) {
            add_face(stencil, &box, &faces[at], edges);
        }
    }
}

TEST(cells_spans_and_faces_each_give_every_edge_once)
{
    static adjacency edges;
    trd_random random = trd_random_new(1, 0);
    for (int round = 0; round < ROUNDS; round++) {
        const trd_stencil stencil = random_stencil(&random);
        const trd_geometry *geometry = &stencil.geometry;
        for (int64_t cell = 0; cell < geometry->cells; cell++) {
            int64_t neighbours[TRD_MOST_NEIGHBOURS];
            for (int at = trd_cell_neighbours(&stencil, cell, neighbours) - 1; at >= 0; at--) {
                edges[cell][neighbours[at]]++;
            }
        }
        assert_is_the_grid(geometry, edges);
        for (int axis = 0; axis < geometry->axes; axis++) {
            trd_visit_edges(&stencil, axis, add_span, edges);
        }
        assert_is_the_grid(geometry, edges);
        for (int axis = 0; axis < geometry->axes; axis++) {
            add_layers(&stencil, axis, edges);
        }
        assert_is_the_grid(geometry, edges);
    }
}

typedef struct coverage {
    const trd_geometry *geometry;
    int times[MOST_CELLS];
} coverage;

static void cover(void *context, const trd_box_image *image)
{
    coverage *all = context;
    for (int64_t cell = 0; cell < all->geometry->cells; cell++) {
        all->times[cell] += holds(all->geometry, &image->source, cell);
    }
}

TEST(a_halo_holds_the_cells_within_its_width)
{
    trd_random random = trd_random_new(2, 0);
    for (int round = 0; round < ROUNDS; round++) {
        const trd_stencil stencil = random_stencil(&random);
        const trd_geometry *geometry = &stencil.geometry;
        const trd_box box = random_box(geometry, &random);
        const int32_t width = trd_random_below(&random, round % 8 == 0 ? 12 : 3);
        coverage halo = {geometry, {0}};
        trd_visit_near(&stencil, &box, width, cover, &halo);
        uint8_t marks[MOST_CELLS];
        trd_pool pool = {0};
        for (int64_t cell = 0; cell < geometry->cells; cell++) {
            marks[cell] = holds(geometry, &box, cell);
        }
        trd_widen_marks(&stencil, width, marks, &pool);
        trd_pool_free(&pool);
        for (int64_t cell = 0; cell < geometry->cells; cell++) {
            bool near = false;
            for (int64_t other = 0; other < geometry->cells; other++) {
                near |=
                    holds(geometry, &box, other) && distance(geometry, cell, other, false) <= width;
            }
            assert_int_equal(halo.times[cell], near);
            assert_int_equal(marks[cell], near);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_spans_and_faces_each_give_every_edge_once),
        cmocka_unit_test(a_halo_holds_the_cells_within_its_width)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
