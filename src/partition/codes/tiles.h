/* Codes that are told only how many tiles to make along y and x, and give no rank to those that are
 * all land: NEMO, MOM6 and MITgcm. Ranks to spare get land tiles, so a layout runs on any count of
 * ranks from that of its wet tiles to that of all its tiles. */
#ifndef TRD_PARTITION_CODES_TILES_H
#define TRD_PARTITION_CODES_TILES_H

#include "partition/codes/code.h"
#include "partition/search.h"

enum { TRD_Y, TRD_X };

typedef struct trd_tile_rules {
    /* Fills in at[0] to at[slabs]. False where the code would refuse that many along the axis. */
    bool (*cut)(const trd_stencil *stencil, const toroid_options *options, int axis, int32_t slabs,
                int32_t *at);
    bool keeps_mirrors; /* along a fold, a tile stays with the wet one that faces it */
    bool decides;       /* the code picks the spare ranks' tiles, and numbers them last */
    bool one_halo;      /* its halo is as wide along both axes */
} trd_tile_rules;

/* Where tiles must stay: prefix sums of the cells that have water within some reach. */
typedef struct trd_wet_map {
    int32_t side[2];
    int64_t *sums; /* NULL if there is no land */
    int64_t water; /* the cells that are wet themselves */
} trd_wet_map;

/* With `wet_top`, the last row counts as water. */
toroid_status trd_wet_map_make(const trd_problem *problem, int32_t reach, bool wet_top,
                               trd_pool *pool, trd_wet_map *map, toroid_error *error);

/* Tiles are numbered row-major. */
bool trd_is_wet_tile(const trd_wet_map *map, const trd_cuts *cuts, int64_t tile);
int64_t trd_count_wet_tiles(const trd_wet_map *map, const trd_cuts *cuts);

/* Room for any number of slabs along y and x. */
trd_cuts trd_roomy_cuts(const trd_geometry *geometry, trd_pool *pool);

/* Whether a tile needs a rank, and how many do. */
bool trd_must_stay(const trd_tile_rules *rules, const trd_problem *problem, const trd_wet_map *map,
                   const trd_cuts *cuts, int64_t tile);
int64_t trd_least_ranks(const trd_tile_rules *rules, const trd_problem *problem,
                        const trd_wet_map *map, const trd_cuts *cuts);

/* Gives `ranks` ranks to the tiles that must stay, and those to spare to the first of the others.
 * Borrows `cuts`. Running out of memory is noted in the pool. */
trd_layout trd_deal_tiles(const trd_tile_rules *rules, const trd_problem *problem,
                          const trd_wet_map *map, const trd_cuts *cuts, int32_t ranks,
                          trd_pool *pool);

/* For the row of a code that has `tile_rules`: its method, which tries every layout, and its
 * mark_counts. */
extern const trd_method trd_code_tiles_method;
toroid_status trd_mark_tile_counts(const trd_problem *problem, const toroid_options *options,
                                   int32_t most, bool *usable, trd_pool *pool, toroid_error *error);

#endif
