/* What the summaries of partition, score and sweep share. */
#ifndef CLI_PARTITION_SUMMARY_H
#define CLI_PARTITION_SUMMARY_H

#include "summary.h"

/* What was read, and the cost model that call->plan used. */
void cli_print_grid_problem(const cli_call *call);

/* Points out what is valid but hardly what was meant, such as an option that did nothing. */
void cli_print_hints(const cli_call *call);

/* cli_deliver with the summary of a partition, and then --owners and --picture. */
toroid_status cli_deliver_partition(cli_call *call);

#endif
