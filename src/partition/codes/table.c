/* The codes that the option "for" can name. */
#include "partition/codes/code.h"

extern const trd_code trd_nemo_code;
extern const trd_code trd_mom6_code;
extern const trd_code trd_hycom_code;
extern const trd_code trd_mitgcm_code;
extern const trd_code trd_lammps_code;
extern const trd_code trd_petsc_code;
extern const trd_code trd_meep_code;
extern const trd_code trd_pipeline_code;

const trd_code *trd_code_at(int index)
{
    static const trd_code *const codes[] = {
        &trd_nemo_code,   &trd_mom6_code,     &trd_hycom_code,
        &trd_mitgcm_code, &trd_lammps_code,   &trd_petsc_code,
        &trd_meep_code,   &trd_pipeline_code, NULL,
    };
    return codes[index];
}
