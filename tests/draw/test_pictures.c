/* The plans here are written by hand, so that each test knows what the picture must show. */
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "draw/claims.h"
#include "partition/output/part_map.h"
#include "support/check.h"
#include "support/picture.h"

#define CLAIMS "'cost':20,'lower_bound':16,'gap':0.25,'optimal':false,'heaviest':{'part':1},"
#define TWO_BY_FOUR "'problem':{'sides':[2,4],'periodic':[0,1],'parts':3},"
#define TWO_BOXES "'boxes':[{'start':[0,1],'size':[2,3]},{'start':[0,0],'size':[1,1]}]"

/* Cell (1, 0) is a hole. */
static const uint8_t values[] = {5, 1, 9, 1, 0, 1, 1, 1};
/* Where a map of 2x4 cells lies. */
static const trd_rect map = {76, TRD_HEADING_HEIGHT, 900, 450};

/* `fields` is JSON with single quotes. */
static toroid_plan *plan_of(const char *job, const char *fields)
{
    trd_pool pool = {0};
    trd_text json = {.pool = &pool};
    toroid_plan *plan = NULL;
    trd_text_printf(&json, "{'format':'toroid-plan','version':1,'job':'%s',%s}", job, fields);
    for (char *quote = strchr(json.bytes, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    assert_ok(toroid_plan_from_json(json.bytes, &plan, &error));
    trd_pool_free(&pool);
    return plan;
}

static toroid_grid *small_grid(void)
{
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_borrow(values, TOROID_UINT8, 2, (int64_t[]){2, 4}, NULL, &grid, &error));
    return grid;
}

static toroid_grid *uniform_grid(int32_t axes, const int64_t *sides)
{
    toroid_grid *grid = NULL;
    assert_ok(toroid_grid_borrow(values, TOROID_UINT8, axes, sides, (int64_t[TRD_AXES]){0}, &grid,
                                 &error));
    return grid;
}

/* Frees the grid. */
static const char *drawn(trd_pool *pool, const char *ending, toroid_grid *grid, const char *origin,
                         const char *fields)
{
    const char *path = picture_path(pool, ending);
    toroid_plan *plan = plan_of("partition", fields);
    toroid_options *options = options_of("origin=%s", origin);
    assert_ok(toroid_partition_draw(plan, grid, options, path, &error));
    toroid_options_free(options);
    toroid_plan_free(plan);
    toroid_grid_free(grid);
    return path;
}

static const char *svg_of(trd_pool *pool, toroid_grid *grid, const char *fields)
{
    return take_svg(pool, drawn(pool, ".svg", grid, "auto", fields));
}

static trd_colour cell_colour(const trd_image *image, int row, int column)
{
    return colour_at(image, map.x + 225 * (column + 0.3), map.y + 225 * (row + 0.3));
}

TEST(the_map_shows_weights_land_and_the_heaviest_part_from_either_origin)
{
    need_png();
    trd_pool pool = {0};
    for (int top = 0; top < 2; top++) {
        const trd_image image =
            take_png(&pool, drawn(&pool, ".png", small_grid(), top == 0 ? "auto" : "bottom",
                                  CLAIMS TWO_BY_FOUR "'options':{'holes':true}," TWO_BOXES));
        assert_int_equal(cell_colour(&image, top, 2), trd_ramp(1));
        assert_int_equal(cell_colour(&image, 1 - top, 2), trd_ramp(0));
        assert_int_equal(cell_colour(&image, 1 - top, 0), TRD_LAND);
        const trd_rect marked = extent_of(&image, map, TRD_ACCENT);
        assert_float_equal(marked.x, map.x, 2);
        assert_float_equal(marked.y, map.y + 225 * top, 2);
        assert_float_equal(marked.width, 225, 3);
        assert_float_equal(marked.height, 225, 3);
    }
    trd_pool_free(&pool);
}

TEST(the_words_give_the_claims_and_explain_only_what_is_there)
{
    trd_pool pool = {0};
    const char *svg = svg_of(&pool, small_grid(),
                             CLAIMS TWO_BY_FOUR "'options':{},'inputs':[{'path':'a/<b>.csv'}],"
                                                "'parts':[{'load':9,'weight':4}]," TWO_BOXES);
    assert_int_equal(count_of(svg, ">&lt;b&gt;.csv: 2x4 cells in 2 boxes<"), 1);
    assert_int_equal(count_of(svg, ">Cost 20, lower bound 16: proven within 25.0% of optimal<"), 1);
    assert_int_equal(count_of(svg, ">heaviest: part 1<") + count_of(svg, "Load of each part"), 2);
    assert_int_equal(count_of(svg, "land") + count_of(svg, "dropped") + count_of(svg, "wraps"), 0);
    trd_pool_free(&pool);
}

static void expect_claims(const char *fields, const char *words)
{
    toroid_plan *plan = plan_of("partition", fields);
    assert_string_equal(trd_claim_words(plan).text, words);
    toroid_plan_free(plan);
}

TEST(rounding_never_flatters_a_proof)
{
    expect_claims("'cost':100,'lower_bound':99.99999,'gap':1e-7,'optimal':false",
                  "Cost 100, lower bound 99.9999: proven within 0.1% of optimal");
    expect_claims("'cost':3,'lower_bound':0,'gap':null,'optimal':false", "Cost 3, lower bound 0");
    expect_claims("'cost':1500,'lower_bound':1500,'gap':0,'optimal':true",
                  "Cost 1,500, proven optimal");
}

TEST(a_fold_is_marked_with_its_pivots)
{
    static const char fields[] = CLAIMS TWO_BY_FOUR "'options':{'fold':'T','periodic':[0,1]},"
                                                    "'cuts':[[0,1],[0,2]]";
    trd_pool pool = {0};
    const char *svg = svg_of(&pool, small_grid(), fields);
    assert_int_equal(count_of(svg, ">the fold, with its pivots<"), 1);
#ifdef TRD_HAVE_PNG
    /* Columns 0 and 2 are their own mirror images. */
    const trd_image image = take_png(&pool, drawn(&pool, ".png", small_grid(), "bottom", fields));
    for (int column = 0; column < 4; column++) {
        const double x = map.x + map.width * (column + 0.5) / 4;
        assert_int_equal(colour_at(&image, x, map.y), TRD_FOLD_COLOUR);
        assert_int_equal(colour_at(&image, x, map.y - 4) == TRD_FOLD_COLOUR, column % 2 == 0);
    }
#endif
    trd_pool_free(&pool);
}

TEST(wrapped_and_dropped_tiles_are_marked)
{
    static const char fields[] =
        CLAIMS TWO_BY_FOUR "'options':{'holes':true,'periodic':[0,1]},"
                           "'cuts':[[0,1],[1,3]],'part_of_tile':[1,0,-1,2]";
    trd_pool pool = {0};
    const char *svg = svg_of(&pool, small_grid(), fields);
    assert_int_equal(count_of(svg, "in 3 tiles, cut 2x2<"), 1);
    assert_int_equal(count_of(svg, ">dropped tile<") + count_of(svg, ">a part wraps round<"), 2);
#ifdef TRD_HAVE_PNG
    const trd_image image = take_png(&pool, drawn(&pool, ".png", small_grid(), "top", fields));
    assert_int_equal(cell_colour(&image, 1, 1), TRD_DROPPED_COLOUR);
    assert_int_equal(colour_at(&image, map.x, map.y + 100), TRD_SEAM_COLOUR);
    assert_int_equal(colour_at(&image, map.x + map.width, map.y + 100), TRD_SEAM_COLOUR);
#endif
    trd_pool_free(&pool);
}

TEST(a_free_part_is_outlined_cell_by_cell)
{
    need_png();
    trd_pool pool = {0};
    const trd_image image =
        take_png(&pool, drawn(&pool, ".png", small_grid(), "top",
                              CLAIMS TWO_BY_FOUR "'options':{'holes':true},'owners':{'values':"
                                                 "[0,1,-1,2,1],'lengths':[2,2,1,2,1]}"));
    assert_int_equal(colour_at(&image, map.x + 450, map.y + 100), TRD_ACCENT);
    assert_int_equal(colour_at(&image, map.x + 675, map.y + 330), TRD_ACCENT);
    assert_int_not_equal(colour_at(&image, map.x + 675, map.y + 100), TRD_ACCENT);
    trd_pool_free(&pool);
}

TEST(one_slice_passes_through_the_heaviest_part)
{
    trd_pool pool = {0};
    const char *svg = svg_of(&pool, uniform_grid(4, (int64_t[]){30, 21, 1, 40}),
                             CLAIMS "'problem':{'sides':[30,21,1,40],'periodic':[0,0,0,0]},"
                                    "'options':{},'cuts':[[0],[0,9,10],[0],[0]]");
    assert_int_equal(count_of(svg, ">axis 1 at "), 6);
    assert_int_equal(count_of(svg, ">axis 1 at 9<"), 1);
    trd_pool_free(&pool);
}

TEST(a_line_and_a_lone_cell_have_pictures)
{
    trd_pool pool = {0};
    const char *line = svg_of(&pool, uniform_grid(1, (int64_t[]){100000}),
                              CLAIMS "'problem':{'sides':[100000],'periodic':[0]},'options':{},"
                                     "'cuts':[[0,50000,50001]]");
    assert_int_equal(count_of(line, ">axis "), 1);
    assert_int_equal(count_of(line, ">2</text>"), 1);
    const char *cell = svg_of(&pool, uniform_grid(2, (int64_t[]){1, 1}),
                              CLAIMS "'problem':{'sides':[1,1],'periodic':[0,0]},'options':{},"
                                     "'boxes':[{'start':[0,0],'size':[1,1]}]");
    assert_int_equal(count_of(cell, "in 1 box<") + count_of(cell, ">cell weight: 5<"), 2);
    trd_pool_free(&pool);
}

TEST(a_huge_matrix_is_drawn_as_a_density)
{
    trd_pool pool = {0};
    toroid_grid *grid = NULL;
    const int64_t places[] = {0, 1, 999999999};
    assert_ok(toroid_grid_from_entries(1000000000, 1000000000, 3, places, places, &grid, &error));
    const char *svg = svg_of(&pool, grid,
                             CLAIMS "'problem':{'sides':[1000000000,1000000000],'periodic':[0,0]},"
                                    "'options':{},'cuts':[[0,1],[0,1]]");
    assert_int_equal(count_of(svg, ">entries in ") + count_of(svg, ">2 (log scale)<"), 2);
    assert_int_equal(count_of(svg, ">row<") + count_of(svg, ">column<"), 2);
    trd_pool_free(&pool);
}

TEST(what_does_not_fit_is_refused_and_leaves_no_file)
{
    trd_pool pool = {0};
    const char *path = picture_path(&pool, ".svg");
    toroid_plan *plan = plan_of("partition", CLAIMS TWO_BY_FOUR "'options':{}," TWO_BOXES);
    toroid_plan *sweep = plan_of("sweep", "'rows':[{'parts':9,'refused':'too many'}]");
    toroid_grid *turned = uniform_grid(2, (int64_t[]){4, 2});
    assert_fails(toroid_partition_draw(plan, turned, NULL, path, &error), TOROID_BAD_INPUT,
                 "2x4 cells, not of 4x2");
    assert_fails(toroid_partition_draw(plan, NULL, NULL, path, &error), TOROID_BAD_INPUT, "NULL");
    assert_fails(toroid_partition_draw(sweep, turned, NULL, path, &error), TOROID_BAD_INPUT,
                 "partition plan");
    assert_fails(toroid_sweep_draw(plan, path, &error), TOROID_BAD_INPUT, "sweep plan");
    assert_fails(toroid_sweep_draw(sweep, path, &error), TOROID_BAD_INPUT, "nothing to draw");
    assert_int_not_equal(access(path, F_OK), 0);
    toroid_grid_free(turned);
    toroid_plan_free(sweep);
    toroid_plan_free(plan);
    trd_pool_free(&pool);
}

TEST(a_sweep_is_sorted_and_skips_refused_rows)
{
    trd_pool pool = {0};
    const char *path = picture_path(&pool, ".svg");
    toroid_plan *sweep =
        plan_of("sweep", "'method':'boxes','rows':[{'parts':900,'refused':'too many'},"
                         "{'parts':64,'cost':20,'lower_bound':18,'efficiency':0.5},"
                         "{'parts':2,'cost':330,'lower_bound':325,'efficiency':0.97}]");
    assert_ok(toroid_sweep_draw(sweep, path, &error));
    const char *svg = take_svg(&pool, path);
    assert_int_equal(count_of(svg, "boxes, from 2 to 64 parts<"), 1);
    assert_int_equal(count_of(svg, ">lower bound<") + count_of(svg, ">100%<"), 2);
    assert_int_equal(count_of(svg, "equal split"), 0);
    toroid_plan_free(sweep);
    trd_pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_map_shows_weights_land_and_the_heaviest_part_from_either_origin),
        cmocka_unit_test(the_words_give_the_claims_and_explain_only_what_is_there),
        cmocka_unit_test(rounding_never_flatters_a_proof),
        cmocka_unit_test(a_fold_is_marked_with_its_pivots),
        cmocka_unit_test(wrapped_and_dropped_tiles_are_marked),
        cmocka_unit_test(a_free_part_is_outlined_cell_by_cell),
        cmocka_unit_test(one_slice_passes_through_the_heaviest_part),
        cmocka_unit_test(a_line_and_a_lone_cell_have_pictures),
        cmocka_unit_test(a_huge_matrix_is_drawn_as_a_density),
        cmocka_unit_test(what_does_not_fit_is_refused_and_leaves_no_file),
        cmocka_unit_test(a_sweep_is_sorted_and_skips_refused_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
