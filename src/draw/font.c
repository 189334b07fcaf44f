#include "draw/font.h"

#include <math.h>
#include <stdlib.h>

/* A glyph is the path of a round pen, in fortieths of the font's size, with y upwards: capitals
 * run from 1 to 27, and small letters to 20. Each step is a letter and the point that it reaches:
 * M moves, L draws a line, and H and V draw a quarter of an ellipse that sets out horizontally or
 * vertically. The widths are near those of Helvetica, so that one layout serves SVG too. */
enum { EM = 40, SPACING = 8, ARC_STEPS = 6 };

typedef struct glyph {
    int width;
    const char *steps;
} glyph;

static const glyph glyphs[127] = {
    [' '] = {4, ""},
    ['!'] = {1, "M0 27L0 9M0 1L0 2"},
    ['"'] = {6, "M0 28L0 20M6 28L6 20"},
    ['#'] = {18, "M7 27L3 1M15 27L11 1M1 19L18 19M0 9L17 9"},
    ['$'] = {15, "M14 21V8 26H1 20V8 14H15 8V8 2H0 8M8 30L8 -2"},
    ['%'] = {25, "M5 27H10 21V5 15H0 21V5 27M20 13H25 7V20 1H15 7V20 13M20 27L5 1"},
    ['&'] = {20, "M20 1L5 18L4 22V9 27H14 22L12 18L2 11L0 7V7 1H18 14"},
    ['\''] = {0, "M0 28L0 20"},
    ['('] = {6, "M6 29L3 24L1 18L0 11L1 4L3 -2L6 -7"},
    [')'] = {6, "M0 29L3 24L5 18L6 11L5 4L3 -2L0 -7"},
    ['*'] = {10, "M5 28L5 17M0 25L10 20M0 20L10 25"},
    ['+'] = {16, "M0 12L16 12M8 20L8 4"},
    [','] = {2, "M2 2L2 0L0 -5"},
    ['-'] = {8, "M0 11L8 11"},
    ['.'] = {1, "M0 1L1 1L1 2L0 2"},
    ['/'] = {8, "M0 -1L8 28"},
    ['0'] = {15, "M7 27L8 27H15 16L15 12V8 1L7 1H0 12L0 16V7 27"},
    ['1'] = {15, "M2 22L9 27L9 1"},
    ['2'] = {15, "M1 21V8 27H14 20L13 16L0 1L15 1"},
    ['3'] = {15, "M1 22V7 27H14 21V6 15H15 8V7 1H0 7"},
    ['4'] = {15, "M12 1L12 27L0 8L16 8"},
    ['5'] = {15, "M14 27L3 27L1 14L4 16L8 17H15 9V7 1H0 6"},
    ['6'] = {15, "M14 23V8 27H0 13L0 9V8 1H15 9V8 17H0 9"},
    ['7'] = {15, "M0 27L15 27L5 1"},
    ['8'] = {15, "M7 15H1 21V7 27L8 27H14 21V8 15L7 15H0 8V7 1L8 1H15 8V8 15"},
    ['9'] = {15, "M1 5V7 1H15 15L15 19V7 27H0 19V7 11H15 19"},
    [':'] = {1, "M0 1L1 1L1 2L0 2M0 17L1 17L1 18L0 18"},
    [';'] = {2, "M2 2L2 0L0 -5M2 17L2 18"},
    ['<'] = {16, "M16 20L0 12L16 4"},
    ['='] = {16, "M0 16L16 16M0 8L16 8"},
    ['>'] = {16, "M0 20L16 12L0 4"},
    ['?'] = {14, "M0 21V7 27H14 21L12 17L7 12L7 9M7 1L7 2"},
    ['@'] = {28, "M19 12V14 19H9 12V14 5H19 12M19 19L19 9V23 5H28 13V14 27H0 12V14 -3L20 -2"},
    ['A'] = {21, "M0 1L10 27L11 27L21 1M4 9L17 9"},
    ['B'] = {18, "M0 15L10 15H17 21V10 27L0 27L0 1L10 1H18 8V10 15"},
    ['C'] = {21, "M21 20V11 27H0 14V11 1H21 9"},
    ['D'] = {20, "M0 1L0 27L8 27H20 14V8 1L0 1"},
    ['E'] = {17, "M17 27L0 27L0 1L17 1M0 15L15 15"},
    ['F'] = {16, "M16 27L0 27L0 1M0 15L14 15"},
    ['G'] = {22, "M21 21V12 27H0 14V12 1H22 10L22 13L13 13"},
    ['H'] = {19, "M0 1L0 27M19 1L19 27M0 15L19 15"},
    ['I'] = {1, "M0 1L0 27"},
    ['J'] = {12, "M12 27L12 8V6 1H0 8"},
    ['K'] = {18, "M0 1L0 27M17 27L0 10M6 16L18 1"},
    ['L'] = {15, "M0 27L0 1L15 1"},
    ['M'] = {24, "M0 1L0 27L1 27L12 2L23 27L24 27L24 1"},
    ['N'] = {19, "M0 1L0 27L19 1L19 27"},
    ['O'] = {24, "M12 27H24 14V12 1H0 14V12 27"},
    ['P'] = {17, "M0 1L0 27L9 27H17 20V9 12L0 12"},
    ['Q'] = {24, "M12 27H24 14V12 1H0 14V12 27M15 7L24 -1"},
    ['R'] = {18, "M0 1L0 27L10 27H17 20V10 13L0 13M10 13L18 1"},
    ['S'] = {18, "M17 21V9 27H1 21V7 15L12 14H18 8V9 1H0 8"},
    ['T'] = {19, "M0 27L20 27M10 27L10 1"},
    ['U'] = {19, "M0 27L0 10V9 1L10 1H19 10L19 27"},
    ['V'] = {20, "M0 27L10 1L20 27"},
    ['W'] = {30, "M0 27L7 1L15 27L23 1L30 27"},
    ['X'] = {19, "M1 27L19 1M18 27L0 1"},
    ['Y'] = {20, "M0 27L10 12L20 27M10 12L10 1"},
    ['Z'] = {18, "M1 27L18 27L0 1L18 1"},
    ['['] = {5, "M5 29L0 29L0 -7L5 -7"},
    ['\\'] = {8, "M0 28L8 -1"},
    [']'] = {5, "M0 29L5 29L5 -7L0 -7"},
    ['^'] = {12, "M0 16L6 27L12 16"},
    ['_'] = {17, "M-1 -5L18 -5"},
    ['`'] = {5, "M0 29L5 24"},
    ['a'] = {14, "M1 16V7 20H14 14L14 1M14 12L7 11H0 6V6 1H14 8"},
    ['b'] = {15, "M0 28L0 1M0 11V8 20H15 11L15 10V8 1H0 10"},
    ['c'] = {14, "M14 15V8 20H0 11L0 10V8 1H14 6"},
    ['d'] = {15, "M15 28L15 1M15 11V7 20H0 11L0 10V7 1H15 10"},
    ['e'] = {15, "M0 11L15 11V8 20H0 11L0 10V8 1L12 2L14 4"},
    ['f'] = {8, "M9 28L8 28H3 23L3 1M-1 20L8 20"},
    ['g'] = {15, "M15 20L15 1V7 -7H1 -4M15 11V7 20H0 11V7 2H15 11"},
    ['h'] = {14, "M0 28L0 1M0 12V8 20H14 14L14 1"},
    ['i'] = {1, "M0 20L0 1M0 27L0 28"},
    ['j'] = {2, "M2 20L2 -3V-2 -7M2 27L2 28"},
    ['k'] = {13, "M0 28L0 1M12 20L0 8M5 12L13 1"},
    ['l'] = {1, "M0 28L0 1"},
    ['m'] = {24, "M0 20L0 1M0 13V7 20H12 14L12 1M12 13V19 20H24 14L24 1"},
    ['n'] = {14, "M0 20L0 1M0 12V8 20H14 14L14 1"},
    ['o'] = {16, "M8 20H16 11L16 10V8 1H0 10L0 11V8 20"},
    ['p'] = {15, "M0 20L0 -7M0 11V8 20H15 11L15 10V8 1H0 10"},
    ['q'] = {15, "M15 20L15 -7M15 11V7 20H0 11L0 10V7 1H15 10"},
    ['r'] = {7, "M0 20L0 1M0 11V8 20"},
    ['s'] = {13, "M12 16V6 20H0 15V5 11L8 10H13 6V6 1H0 5"},
    ['t'] = {8, "M3 25L3 5V7 1L8 1M-1 20L8 20"},
    ['u'] = {14, "M14 20L14 1M14 9V6 1H0 7L0 20"},
    ['v'] = {14, "M0 20L7 1L14 20"},
    ['w'] = {22, "M0 20L5 1L11 20L17 1L22 20"},
    ['x'] = {14, "M0 20L14 1M14 20L0 1"},
    ['y'] = {14, "M0 20L7 1M14 20L5 -4V1 -7"},
    ['z'] = {13, "M0 20L13 20L0 1L13 1"},
    ['{'] = {8, "M8 29H4 25L4 15V0 11H4 7L4 -3V8 -7"},
    ['|'] = {0, "M0 29L0 -7"},
    ['}'] = {8, "M0 29H4 25L4 15V8 11H4 7L4 -3V0 -7"},
    ['~'] = {16, "M0 11V4 15L12 10H16 14"},
};

/* Moves `*text` past one character. */
static const glyph *next_glyph(const char **text)
{
    const unsigned char code = (unsigned char)*(*text)++;
    while (code >= 0x80 && ((unsigned char)**text & 0xc0) == 0x80) {
        (*text)++;
    }
    return &glyphs[code >= ' ' && code <= '~' ? code : '?'];
}

double trd_text_width(const char *text, double size)
{
    double width = 0;
    while (*text != '\0') {
        width += next_glyph(&text)->width + SPACING;
    }
    return width * size / EM;
}

static void add_arc(trd_path *path, trd_point from, trd_point to, bool horizontal)
{
    for (int step = 1; step < ARC_STEPS; step++) {
        const double early = sin(M_PI_2 * step / ARC_STEPS);
        const double late = 1 - cos(M_PI_2 * step / ARC_STEPS);
        trd_path_add(path, (trd_point){from.x + (to.x - from.x) * (horizontal ? early : late),
                                       from.y + (to.y - from.y) * (horizontal ? late : early)});
    }
}

static void add_glyph(trd_path *path, const char *steps, double left)
{
    trd_point from = {0, 0};
    while (*steps != '\0') {
        const char kind = *steps;
        char *rest = NULL;
        const double x = (double)strtol(steps + 1, &rest, 10);
        const double y = (double)strtol(rest, &rest, 10);
        const trd_point to = {(left + x) / EM, y / EM};
        if (kind == 'M') {
            trd_path_add(path, TRD_PEN_UP);
        } else if (kind != 'L') {
            add_arc(path, from, to, kind == 'H');
        }
        trd_path_add(path, to);
        from = to;
        steps = rest;
    }
}

void trd_font_strokes(const char *text, trd_path *path)
{
    double left = SPACING / 2.0;
    while (*text != '\0') {
        const glyph *next = next_glyph(&text);
        add_glyph(path, next->steps, left);
        left += next->width + SPACING;
    }
}
