#include "partition/codes/code.h"
#include "partition/output/forms.h"

static const trd_preset presets[] = {
    {TRD_OPTION_METHOD, "rectilinear", true},
    {TRD_OPTION_TILES, "nemo", true},
    {TRD_OPTION_DROP_LAND, "1", true},
    {0},
};

const trd_code trd_nemo_code = {
    .name = "nemo",
    .title = "NEMO",
    .presets = presets,
    .tiles = TRD_TILES_NEMO,
    .form = "nemo",
    .write = trd_export_nemo,
};
