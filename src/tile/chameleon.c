/* Chameleon's custom distribution file: the rows and columns of blocks, then each row's ranks.
 *
 * Its reader, chameleon_getrankof_custom_init, takes no comments, and wants ranks from 0 although
 * its description says from 1. */
#include "tile/chameleon.h"

#include "base/number.h"
#include "tile/blocks.h"
#include "tile/tile_plan.h"

toroid_status trd_export_chameleon(trd_export *job, toroid_error *error)
{
    trd_tile_layout layout;
    TRD_TRY(trd_tile_read_blocks(job->plan, job->pool, &layout, error));
    const trd_tile_shape blocks = layout.problem.blocks;
    trd_text_printf(&job->output, "%d %d\n", blocks.rows, blocks.columns);
    for (int32_t at = 0; at < trd_tile_block_count(&layout.problem); at++) {
        trd_text_put(&job->output, trd_format_int(layout.owners[at]).text);
        trd_text_put(&job->output, (at + 1) % blocks.columns == 0 ? "\n" : " ");
    }
    return TOROID_OK;
}
