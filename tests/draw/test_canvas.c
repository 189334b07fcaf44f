#include <math.h>
#include <string.h>

#include "support/check.h"
#include "support/picture.h"

enum { RED = 0xff0000, BLUE = 0x0000ff, BLACK = 0 };

static const trd_rect page = {0, 0, 100, 60};

typedef void (*drawing)(trd_canvas *canvas);

static const char *drawn(trd_pool *pool, const char *ending, drawing draw)
{
    const char *path = picture_path(pool, ending);
    trd_canvas *canvas = NULL;
    assert_ok(trd_canvas_new(path, page.width, page.height, pool, &canvas, &error));
    draw(canvas);
    assert_ok(trd_canvas_save(canvas, &error));
    return path;
}

static trd_image pixels_of(trd_pool *pool, drawing draw)
{
    need_png();
    return take_png(pool, drawn(pool, ".png", draw));
}

/* The area that black has covered, in square units. */
static double ink_of(drawing draw)
{
    trd_pool pool = {0};
    const trd_image image = pixels_of(&pool, draw);
    double ink = 0;
    for (int at = 0; at < image.width * image.height; at++) {
        ink += 1 - (image.pixels[at] & 255) / 255.0;
    }
    trd_pool_free(&pool);
    return ink * page.width * page.height / image.width / image.height;
}

static void a_concave_polygon(trd_canvas *canvas)
{
    trd_fill_polygon(canvas, (trd_point[]){{10.3, 10.1}, {50.3, 30.1}, {10.3, 50.1}, {20.3, 30.1}},
                     4, BLACK);
}

static void a_slanted_line(trd_canvas *canvas)
{
    trd_draw_line(canvas, (trd_point){10, 10}, (trd_point){50, 40}, (trd_pen){BLACK, 2, 0});
}

static void a_dashed_line(trd_canvas *canvas)
{
    trd_draw_path(canvas, (trd_point[]){{10, 10}, {33, 10}, {90, 10}}, 3, (trd_pen){BLACK, 1, 10});
}

static void a_disc_in_the_corner(trd_canvas *canvas)
{
    trd_fill_circle(canvas, (trd_point){100, 60}, 20, BLACK);
}

TEST(shapes_cover_their_true_areas)
{
    assert_float_equal(ink_of(a_concave_polygon), 600, 1);
    assert_float_equal(ink_of(a_slanted_line), 100 + M_PI, 1);
    assert_float_equal(ink_of(a_dashed_line), 4 * (10 + M_PI / 4), 0.5);
    assert_float_equal(ink_of(a_disc_in_the_corner), 100 * M_PI, 1);
}

static void a_few_things(trd_canvas *canvas)
{
    trd_fill_rect(canvas, (trd_rect){-20, 5, 30, 10}, RED);
    trd_draw_image(canvas, (trd_rect){20, 20, 20, 20},
                   &(trd_image){2, 2, (trd_colour[]){BLUE, 0x123456, BLUE, BLACK}});
    trd_draw_path(canvas, (trd_point[]){{60, 30}, {90, 30}, TRD_PEN_UP, {75, 10}, {75, 50}}, 5,
                  (trd_pen){trd_fade(BLACK, 0.5), 4, 0});
}

TEST(things_land_where_they_are_put)
{
    trd_pool pool = {0};
    const trd_image image = pixels_of(&pool, a_few_things);
    const trd_rect red = extent_of(&image, page, RED);
    const trd_rect blue = extent_of(&image, page, BLUE);
    assert_true(red.x == 0 && red.y == 5 && red.width == 10 && red.height == 10);
    assert_true(blue.x == 20 && blue.y == 20 && blue.width == 10 && blue.height == 20);
    assert_int_equal(colour_at(&image, 35, 25), 0x123456);
    assert_int_equal(colour_at(&image, 75, 30), colour_at(&image, 65, 30));
    assert_in_range(colour_at(&image, 75, 30) & 255, 126, 129);
    assert_int_equal(colour_at(&image, 82.5, 20), TRD_PAPER);
    trd_pool_free(&pool);
}

static void nothing_drawable(trd_canvas *canvas)
{
    const trd_pen pen = {BLACK, 1, 0};
    trd_fill_rect(canvas, (trd_rect){0, 0, NAN, 10}, BLACK);
    trd_fill_rect(canvas, (trd_rect){200, -50, 10, 10}, BLACK);
    trd_draw_line(canvas, (trd_point){0, 0}, (trd_point){INFINITY, 3}, pen);
    trd_draw_line(canvas, (trd_point){-9e5, -10}, (trd_point){9e5, -20}, pen);
    trd_draw_rect(canvas, (trd_rect){1e300, 0, 5, 5}, pen);
    trd_draw_text(canvas, (trd_point){NAN, 5}, (trd_font){.size = 10}, "lost");
    trd_draw_image(canvas, (trd_rect){0, 0, 0, 5}, &(trd_image){1, 1, (trd_colour[]){BLACK}});
}

TEST(what_is_not_finite_or_not_on_the_page_is_left_out)
{
    trd_pool pool = {0};
    const char *svg = take_svg(&pool, drawn(&pool, ".SVG", nothing_drawable));
    assert_int_equal(count_of(svg, "nan") + count_of(svg, "inf") + count_of(svg, "lost"), 0);
    trd_pool_free(&pool);
    assert_true(ink_of(nothing_drawable) == 0);
}

static void awkward_names(trd_canvas *canvas)
{
    const trd_point at = {5, 20};
    trd_draw_text(canvas, at, (trd_font){.size = 10}, "%s", "<b>R&D</b>");
    trd_draw_text(canvas, at, (trd_font){.size = 10}, "%s",
                  "Troms\xc3\xb8 \x01 \xf8 \xc0\xaf \xe2\x82");
    trd_draw_text(canvas, at, (trd_font){.size = 10, .room = 30}, "%s",
                  "\xc3\xb8\xc3\xb8\xc3\xb8\xc3\xb8\xc3\xb8\xc3\xb8\xc3\xb8\xc3\xb8");
}

TEST(any_text_makes_sound_xml)
{
    trd_pool pool = {0};
    const char *svg = take_svg(&pool, drawn(&pool, ".svg", awkward_names));
    assert_int_equal(count_of(svg, ">&lt;b&gt;R&amp;D&lt;/b&gt;</text>"), 1);
    assert_int_equal(count_of(svg, ">Troms\xc3\xb8 ? ? ?? ?"
                                   "?</text>"),
                     1);
    assert_int_equal(count_of(svg, "\xc3\xb8...</text>"), 1);
    assert_string_equal(svg + strlen(svg) - 7, "</svg>\n");
    trd_pool_free(&pool);
}

static char letter;

static void one_letter(trd_canvas *canvas)
{
    trd_draw_text(canvas, (trd_point){90, 40}, (trd_font){.size = 40, .align = TRD_RIGHT}, "%c",
                  letter);
}

TEST(each_character_has_a_glyph_of_its_own_within_its_width)
{
    trd_pool pool = {0};
    trd_image glyphs['~' + 1];
    for (int code = '!'; code <= '~'; code++) {
        letter = (char)code;
        glyphs[code] = pixels_of(&pool, one_letter);
        const trd_rect ink = extent_of(&glyphs[code], page, BLACK);
        assert_true(ink.width > 0);
        assert_true(ink.x >= 90 - trd_text_width((char[]){letter, 0}, 40));
        assert_true(ink.x + ink.width <= 90);
        for (int other = '!'; other < code; other++) {
            assert_true(memcmp(glyphs[code].pixels, glyphs[other].pixels,
                               sizeof(trd_colour) * glyphs[code].width * glyphs[code].height) != 0);
        }
    }
    trd_pool_free(&pool);
}

TEST(bad_paths_are_explained)
{
    trd_pool pool = {0};
    trd_canvas *canvas = NULL;
    assert_fails(trd_canvas_check_path("plan.jpg", &error), TOROID_BAD_INPUT, ".svg or .png");
    assert_fails(trd_canvas_check_path(NULL, &error), TOROID_BAD_INPUT, "no file name");
#ifndef TRD_HAVE_PNG
    assert_fails(trd_canvas_check_path("plan.png", &error), TOROID_BAD_INPUT, "libpng");
#endif
    assert_fails(trd_canvas_new("plan.svg", NAN, 10, &pool, &canvas, &error), TOROID_BAD_INPUT,
                 "side");
    assert_ok(trd_canvas_new("no-such-folder/plan.svg", 10, 10, &pool, &canvas, &error));
    assert_fails(trd_canvas_save(canvas, &error), TOROID_SYSTEM_ERROR, "no-such-folder/plan.svg");
    trd_pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_cover_their_true_areas),
        cmocka_unit_test(things_land_where_they_are_put),
        cmocka_unit_test(what_is_not_finite_or_not_on_the_page_is_left_out),
        cmocka_unit_test(any_text_makes_sound_xml),
        cmocka_unit_test(each_character_has_a_glyph_of_its_own_within_its_width),
        cmocka_unit_test(bad_paths_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
