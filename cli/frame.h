/* What the parts of the frame share. Jobs need only job.h and summary.h. */
#ifndef CLI_FRAME_H
#define CLI_FRAME_H

#include "job.h"

/* Fills call->flags with the job's own flags and the common ones. */
void cli_gather_flags(cli_call *call);

/* Reads the words that follow the job's name. */
toroid_status cli_read_arguments(cli_call *call, int count, char **words);

/* A flag or an option, as --help, the man page and the completion all show it. */
typedef struct cli_entry {
    const char *heading; /* NULL unless the entry is the first of its group */
    const char *name;
    const char *value;
    bool names_file;
    char help[512]; /* with the default */
} cli_entry;

enum { CLI_MOST_ENTRIES = CLI_MOST_FLAGS + CLI_MOST_OPTIONS + 1 };

/* Lists all that a job takes, group by group, and returns how many entries that makes. */
int cli_list_entries(const cli_job *job, cli_entry entries[CLI_MOST_ENTRIES]);

void cli_print_jobs(void);
void cli_print_help(const cli_job *job);
void cli_print_manual(void);
void cli_print_completion(void);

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
