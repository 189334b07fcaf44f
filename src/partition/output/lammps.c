/* The `processors` and `balance` commands of LAMMPS. */
#include "base/number.h"
#include "partition/output/tiling.h"

static void write_balance(trd_export *job, const trd_code_tiling *tiling)
{
    trd_text *out = &job->output;
    /* LAMMPS skips the command if the imbalance is below the threshold, and none is below 0. */
    trd_text_put(out, job->layout->parts > 1 ? "balance 0.0" : "balance 0.0 x uniform");
    for (int direction = 0; direction < tiling->directions; direction++) {
        const trd_direction *along = &tiling->along[direction];
        if (along->slabs > 1) {
            trd_text_printf(out, " %c", along->name);
        }
        for (int32_t slab = 1; slab < along->slabs; slab++) {
            trd_text_printf(out, " %s",
                            trd_format_real((double)along->at[slab] / along->side).text);
        }
    }
    trd_text_put(out, "\n");
}

/* The first letter of the map varies fastest, as the plan's last axis does. A direction without an
 * axis has one slab, so its place makes no difference. */
static void write_map(trd_export *job, const trd_code_tiling *tiling)
{
    for (int turn = 0; turn <= tiling->axes; turn++) {
        const int axis =
            tiling->x_first ? (turn == 0 ? -1 : tiling->axes - turn) : tiling->axes - 1 - turn;
        for (int at = 0; at < 3; at++) {
            const trd_direction *along = &tiling->along[tiling->x_first ? 2 - at : at];
            trd_text_append(&job->output, &along->name, along->axis == axis);
        }
    }
}

toroid_status trd_export_lammps(trd_export *job, toroid_error *error)
{
    static const trd_target lammps = {"LAMMPS", .directions = 3, .any_rank_order = true};
    trd_code_tiling tiling;
    TRD_TRY(trd_code_tiling_make(job, &lammps, &tiling, error));
    trd_text *out = &job->output;
    trd_code_tiling_describe(job, &tiling, "#");
    trd_text_put(out, "# Before the box is made:\n");
    trd_text_printf(out, "processors %d %d %d map ", tiling.along[0].slabs, tiling.along[1].slabs,
                    tiling.along[2].slabs);
    write_map(job, &tiling);
    trd_text_put(out,
                 "\n# Once it has its atoms. The cuts are fractions of the box, which the grid "
                 "must span exactly:\n");
    write_balance(job, &tiling);
    return TOROID_OK;
}
