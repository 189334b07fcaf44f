/* --help, made from the table of jobs and the library's table of options. */
#include <stdio.h>
#include <string.h>

#include "frame.h"

enum { HELP_COLUMN = 28, WIDTH = 80 };

void cli_print_jobs(void)
{
    puts("toroid plans parallel work on grids and tori, and proves how far from optimal\n"
         "each plan can be.\n\n"
         "Usage: toroid JOB ...\n\n"
         "Jobs:");
    for (const cli_job *const *job = cli_jobs; *job != NULL; job++) {
        printf("  %-11s%s\n", (*job)->name, (*job)->purpose);
    }
    puts("\ntoroid JOB --help describes a job; toroid --version names the release.\n"
         "toroid --manual prints the man page, and toroid --completion a script for bash.\n\n"
         "Exit status: 0 done, 1 plan rejected, 2 bad usage or input, 3 the system failed.");
}

/* Fills the help column with `text`, from a line on which `column` characters stand already. */
static void print_wrapped(const char *text, int column)
{
    bool line_is_full = column > HELP_COLUMN - 2;
    while (*text != '\0') {
        const int length = (int)strcspn(text, " ");
        if (line_is_full || column + 1 + length > WIDTH) {
            putchar('\n');
            column = 0;
        }
        const int blanks = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        column += printf("%*s%.*s", blanks, "", length, text);
        text += length + (text[length] == ' ');
        line_is_full = false;
    }
    putchar('\n');
}

static void print_entry(const cli_entry *entry)
{
    print_wrapped(entry->help,
                  printf("  %s--%s%s%s", strcmp(entry->name, "output") == 0 ? "-o, " : "",
                         entry->name, entry->value[0] != '\0' ? " " : "", entry->value));
}

void cli_print_help(const cli_job *job)
{
    printf("Usage: toroid %s %s [OPTION...]\n\n", job->name, job->usage);
    printf("toroid %s: %s\n\n", job->name, job->purpose);
    if (job->details != NULL) {
        const size_t length = strlen(job->details);
        printf("%s%s\n", job->details, length > 0 && job->details[length - 1] == '\n' ? "" : "\n");
    }
    cli_entry entries[CLI_MOST_ENTRIES];
    const int count = cli_list_entries(job, entries);
    for (int at = 0; at < count; at++) {
        if (entries[at].heading != NULL) {
            printf("%s%s:\n", at > 0 ? "\n" : "", entries[at].heading);
        }
        print_entry(&entries[at]);
    }
}
