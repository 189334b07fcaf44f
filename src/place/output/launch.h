/* The forms of a placement: files for launchers, and the commands that use them. */
#ifndef TRD_PLACE_OUTPUT_LAUNCH_H
#define TRD_PLACE_OUTPUT_LAUNCH_H

#include "machine/machine.h"
#include "plan/export.h"

typedef struct trd_launch {
    int32_t ranks;
    int32_t processors;
    int32_t *processor; /* per rank */
    trd_host_map
        host_map;     /* per rank, not per processor; `cpu` is set for units that are CPUs too */
    bool command;     /* the option: write the command, not the file */
    const char *file; /* for the command to name, needing no quotes; NULL for the usual one */

    /* If there are hosts: host h has the ranks resident[first[h]] up to resident[first[h + 1]],
     * which ascend, as its local ranks do. */
    int32_t *first;
    int32_t *resident;
} trd_launch;

/* Checks what a plan from anywhere says, and follows the options. */
toroid_status trd_read_launch(trd_export *job, toroid_error *error);

toroid_status trd_export_rankfile(trd_export *job, toroid_error *error);
toroid_status trd_export_slurm(trd_export *job, toroid_error *error);
toroid_status trd_export_hydra(trd_export *job, toroid_error *error);
toroid_status trd_export_cray(trd_export *job, toroid_error *error);
toroid_status trd_export_blacs(trd_export *job, toroid_error *error);
toroid_status trd_export_cuda(trd_export *job, toroid_error *error);

#endif
