#include "draw/palette.h"

#include <math.h>

#include "base/arithmetic.h"

/* NaN counts as 0. */
static double within_unit(double share)
{
    return share > 0 ? TRD_MIN(share, 1) : 0;
}

trd_colour trd_fade(trd_colour colour, double opacity)
{
    return (colour & 0xffffffU) | (trd_colour)lround(255 * (1 - within_unit(opacity))) << 24;
}

double trd_opacity(trd_colour colour)
{
    return 1 - (colour >> 24) / 255.0;
}

trd_colour trd_blend(trd_colour from, trd_colour to, double share)
{
    const trd_colour part = (trd_colour)(256 * within_unit(share) + 0.5);
    trd_colour mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const trd_colour sum = (from >> shift & 255) * (256 - part) + (to >> shift & 255) * part;
        mixed |= (sum + 128) >> 8 << shift;
    }
    return mixed;
}

trd_colour trd_ramp(double share)
{
    static const trd_colour stops[] = {0xd9f0ee, 0xa3d9e0, 0x69b6d6, 0x3f8cc2, 0x2b62a3, 0x1d3c74};
    const double place = within_unit(share) * (TRD_COUNT(stops) - 1);
    const int below = TRD_MIN((int)place, TRD_COUNT(stops) - 2);
    return trd_blend(stops[below], stops[below + 1], place - below);
}

trd_colour trd_category(int64_t index)
{
    static const trd_colour colours[] = {0x2b6cb0, 0xe8892b, 0x2f9e77, 0xc9507c, 0x7d62b8,
                                         0x4db3d1, 0xc7a72c, 0x96623f, 0x86b04a, 0x76838f};
    return colours[(uint64_t)index % TRD_COUNT(colours)];
}
