/* PIConGPU's arguments for the devices, the cells, and the width of each slab. */
#include "partition/output/tiling.h"

/* A core, and a border on each side of it. PIConGPU enlarges a slab that has fewer. */
enum { LEAST_SUPERCELLS = 3 };

/* The plan's blocks, or else PIConGPU's default. */
static int32_t supercell_of(const trd_export *job, const trd_direction *along)
{
    const trd_field *blocks = trd_field_at(&job->plan->root, "options.block");
    if (!trd_is_packed(blocks) || (blocks->count != 1 && blocks->count != job->geometry.axes)) {
        return along->name == 'z' ? 4 : 8;
    }
    const double block = trd_packed_number(blocks, blocks->count > 1 ? along->axis : 0);
    return block >= 1 && block < along->side ? (int32_t)block : along->side;
}

static toroid_status write_widths(trd_export *job, const trd_direction *along, toroid_error *error)
{
    const int32_t supercell = supercell_of(job, along);
    for (int32_t slab = 0; slab < along->slabs; slab++) {
        const int32_t width = along->at[slab + 1] - along->at[slab];
        if (width % supercell != 0 || width / supercell < LEAST_SUPERCELLS) {
            return TRD_REFUSE(error,
                              "slab %d along %c has %d cells, but PIConGPU needs %d or more whole "
                              "supercells of %d; give --block the supercell, which must divide the "
                              "grid, and --min-width three times that",
                              slab, along->name, width, LEAST_SUPERCELLS, supercell);
        }
        trd_text_printf(&job->output, "%s%d", slab > 0 ? "," : " \"", width);
    }
    trd_text_put(&job->output, "\"");
    return TOROID_OK;
}

toroid_status trd_export_picongpu(trd_export *job, toroid_error *error)
{
    static const trd_target picongpu = {"PIConGPU", .directions = 3, .leaves_no_gap = true};
    trd_code_tiling tiling;
    TRD_TRY(trd_code_tiling_make(job, &picongpu, &tiling, error));
    if (tiling.directions < 2) {
        return TRD_REFUSE(error, "PIConGPU has 2 or 3 axes, and the plan has 1");
    }
    trd_text *out = &job->output;
    trd_code_tiling_describe(job, &tiling, "#");
    trd_text_put(out, "-d");
    for (int direction = 0; direction < tiling.directions; direction++) {
        trd_text_printf(out, " %d", tiling.along[direction].slabs);
    }
    trd_text_put(out, " -g");
    for (int direction = 0; direction < tiling.directions; direction++) {
        trd_text_printf(out, " %d", tiling.along[direction].side);
    }
    trd_text_put(out, " --gridDist");
    for (int direction = 0; direction < tiling.directions; direction++) {
        TRD_TRY(write_widths(job, &tiling.along[direction], error));
    }
    trd_text_put(out, "\n");
    return TOROID_OK;
}
