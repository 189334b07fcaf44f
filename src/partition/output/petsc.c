/* The sizes and ownership ranges of a PETSc DMDA, as C declarations that bear the names of
 * DMDACreate3d's arguments. */
#include "partition/output/tiling.h"

toroid_status trd_export_petsc(trd_export *job, toroid_error *error)
{
    static const trd_target petsc = {"a DMDA", .directions = 3, .leaves_no_gap = true};
    trd_code_tiling tiling;
    TRD_TRY(trd_code_tiling_make(job, &petsc, &tiling, error));
    trd_text *out = &job->output;
    trd_code_tiling_describe(job, &tiling, "//");
    trd_text_printf(out, "// Arguments of DMDACreate%dd:\n", tiling.directions);
    for (int direction = 0; direction < tiling.directions; direction++) {
        const trd_direction *along = &tiling.along[direction];
        trd_text_printf(out, "const PetscInt %c = %d, %c = %d, l%c[] = {", "MNP"[direction],
                        along -> side, "mnp"[direction], along -> slabs, along -> name);
        for (int32_t slab = 0; slab < along->slabs; slab++) {
            trd_text_printf(out, "%s%d", slab > 0 ? ", " : "",
                            along->at[slab + 1] - along->at[slab]);
        }
        trd_text_put(out, "};\n");
    }
    return TOROID_OK;
}
