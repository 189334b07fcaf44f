#include <math.h>
#include <string.h>

#include "draw/plot.h"
#include "draw/ticks.h"
#include "support/check.h"
#include "support/picture.h"

enum { RED = 0xff0000 };

static const trd_rect page = {0, 0, 400, 300};

static const char *plotted(trd_pool *pool, const char *ending, trd_axis x, trd_axis y,
                           trd_series series)
{
    const char *path = picture_path(pool, ending);
    trd_canvas *canvas = NULL;
    assert_ok(trd_canvas_new(path, page.width, page.height, pool, &canvas, &error));
    trd_draw_plot(canvas, page, &(trd_plot){x, y, &series, 1});
    assert_ok(trd_canvas_save(canvas, &error));
    return path;
}

TEST(ticks_are_round_and_reach_both_ends)
{
    assert_true(trd_round_step(1.01) == 2 && trd_round_step(500) == 500 && trd_round_step(6) == 10);
    assert_int_equal(trd_linear_ticks(0, 0.3, 0.1).count, 4);
    const trd_ticks powers = trd_log_ticks(3, 64, 2, 10);
    assert_true(powers.count == 5 && powers.at[0] == 4 && powers.at[4] == 64);
    assert_in_range(trd_log_ticks(1, 1e100, 10, 5).count, 2, 6);
}

TEST(labels_are_short_but_exact)
{
    assert_string_equal(trd_tick_label(0.1 * 3).text, "0.3");
    assert_string_equal(trd_tick_label(4096).text, "4096");
    assert_string_equal(trd_tick_label(16384).text, "16,384");
    assert_string_equal(trd_tick_label(1500000).text, "1.5M");
    assert_string_equal(trd_figure_label(-123456789).text, "-123,456,789");
    assert_string_equal(trd_figure_label(1234.5678).text, "1,234.57");
    assert_string_equal(trd_figure_label(1e300).text, "1e+300");
}

TEST(a_power_law_is_straight_on_log_scales)
{
    need_png();
    trd_pool pool = {0};
    const trd_series line = {NULL, (double[]){1, 4, 16, 64}, (double[]){4096, 256, 16, 1}, 4,
                             .colour = RED};
    const trd_image image = take_png(
        &pool, plotted(&pool, ".png", (trd_axis){.log_base = 2}, (trd_axis){.log_base = 10}, line));
    const trd_rect box = extent_of(&image, page, RED);
    for (int step = 1; step < 8; step++) {
        assert_int_equal(
            colour_at(&image, box.x + box.width * step / 8, box.y + box.height * step / 8), RED);
    }
    trd_pool_free(&pool);
}

TEST(thinning_keeps_a_spike)
{
    enum { POINTS = 200001 };
    trd_pool pool = {0};
    double *x = TRD_NEW(&pool, POINTS, double);
    double *y = TRD_NEW(&pool, POINTS, double);
    for (int at = 0; at < POINTS; at++) {
        x[at] = at;
    }
    y[123457] = 1;
    const trd_series line = {NULL, x, y, POINTS, .colour = RED};
    const char *svg = take_svg(&pool, plotted(&pool, ".svg", (trd_axis){0}, (trd_axis){0}, line));
    assert_in_range(count_of(svg, "L"), 300, 3000);
#ifdef TRD_HAVE_PNG
    const trd_image image =
        take_png(&pool, plotted(&pool, ".png", (trd_axis){0}, (trd_axis){0}, line));
    assert_true(extent_of(&image, page, RED).height > 240);
#endif
    trd_pool_free(&pool);
}

TEST(awkward_series_still_get_axes)
{
    const double x[] = {1, 2, 3};
    const double ys[][3] = {{0, 0, 0}, {5, 5, 5}, {NAN, INFINITY, NAN}, {-1, 1e200, 1e-200}};
    trd_pool pool = {0};
    for (int round = 0; round < 32; round++) {
        const trd_axis y = {.label = "cost", .log_base = round / 16 * 10};
        const trd_series line = {"a line", x, ys[round % 4], round / 4 % 4, .colour = RED};
        const char *svg = take_svg(&pool, plotted(&pool, ".svg", (trd_axis){0}, y, line));
        assert_int_equal(count_of(svg, ">cost<") + count_of(svg, ">a line<"), 2);
        assert_true(count_of(svg, "text-anchor=\"end\"") >= 2);
        assert_int_equal(count_of(svg, ">nan") + count_of(svg, ">inf"), 0);
    }
    trd_pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ticks_are_round_and_reach_both_ends),
        cmocka_unit_test(labels_are_short_but_exact),
        cmocka_unit_test(a_power_law_is_straight_on_log_scales),
        cmocka_unit_test(thinning_keeps_a_spike),
        cmocka_unit_test(awkward_series_still_get_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
