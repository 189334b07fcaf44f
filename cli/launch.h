/* Where a placement meets the batch system: the job's nodes, and the command that starts a run.
 */
#ifndef CLI_LAUNCH_H
#define CLI_LAUNCH_H

#include "job.h"

/* Inside a Slurm job, --nodes is by default the job's. */
toroid_status cli_read_machine(cli_call *call, const char *source, toroid_machine **machine);

/* Reads call->machine if the flag "machine" was given, and else refuses the options for one. */
toroid_status cli_read_optional_machine(cli_call *call);

/* As cli_read_machine, for the export of call->input_plan. */
toroid_status cli_take_nodes_for_export(cli_call *call);

/* Passes `status` on. A message about the job's nodes then says where they came from. */
toroid_status cli_explain_nodes(cli_call *call, toroid_status status);

/* The summary's lines "Machine", for call->plan. */
void cli_print_machine(const cli_call *call);

/* The summary's lines "Launch", for call->plan. */
void cli_print_launch(const cli_call *call);

#endif
