/* What the parts of the frame share. Jobs need only job.h and summary.h. */
#ifndef CLI_FRAME_H
#define CLI_FRAME_H

#include "job.h"

/* Fills call->flags with the job's own flags and the common ones. */
void cli_gather_flags(cli_call *call);

/* Reads the words that follow the job's name. */
toroid_status cli_read_arguments(cli_call *call, int count, char **words);

void cli_print_jobs(void);
void cli_print_help(const cli_call *call);

/* Refuses an output that cannot be written, or that names an input or another output. */
toroid_status cli_check_outputs(cli_call *call);
void cli_list_outputs(const cli_call *call);

/* Clears the progress line, if one is showing. */
void cli_end_progress(void);

/* Keeps the candidate that is nearest to a mistyped word. Starts as {.typed = word}. */
typedef struct cli_guess {
    const char *typed;
    const char *best; /* NULL while none is near enough */
    int distance;
} cli_guess;

void cli_consider(cli_guess *guess, const char *candidate);

#endif
