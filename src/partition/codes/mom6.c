#include "partition/codes/code.h"
#include "partition/output/forms.h"

static const trd_preset presets[] = {
    {TRD_OPTION_METHOD, "rectilinear", true},
    {TRD_OPTION_TILES, "fms", true},
    {TRD_OPTION_DROP_LAND, "1", true},
    {0},
};

const trd_code trd_mom6_code = {
    .name = "mom6",
    .title = "MOM6",
    .presets = presets,
    .tiles = TRD_TILES_FMS,
    .form = "mask_table",
    .write = trd_export_mask_table,
};
