/* Where `toroid place` meets the batch system: the job's nodes, and the command that starts a run.
 */
#ifndef CLI_LAUNCH_H
#define CLI_LAUNCH_H

#include "job.h"

/* Inside a Slurm job, --nodes is by default the job's. */
toroid_status cli_read_machine(cli_call *call, const char *source, toroid_machine **machine);

/* The summary's lines "Launch", for call->plan. */
void cli_print_launch(const cli_call *call);

#endif
