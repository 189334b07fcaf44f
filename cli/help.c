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
    puts("\ntoroid JOB --help describes a job; toroid --version names the release.\n\n"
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

static void print_flag(const char *name, const char *value, const char *help, const char *fallback)
{
    char text[512];
    const bool has_default = value[0] != '\0' && fallback[0] != '\0';
    snprintf(text, sizeof text, "%s%s%s%s", help, has_default ? " (default " : "",
             has_default ? fallback : "", has_default ? ")" : "");
    print_wrapped(text, printf("  %s--%s%s%s", strcmp(name, "output") == 0 ? "-o, " : "", name,
                               value[0] != '\0' ? " " : "", value));
}

static bool is_in_group(const char *job, int64_t index, const char *group)
{
    return strcmp(toroid_option_info(job, index, "group"), group) == 0;
}

/* Prints the group of option `first`, unless an earlier option belongs to it too. */
static void print_group(const char *job, int64_t first)
{
    const char *group = toroid_option_info(job, first, "group");
    for (int64_t at = 0; at < first; at++) {
        if (is_in_group(job, at, group)) {
            return;
        }
    }
    printf("\n%s:\n", group);
    for (int64_t at = first; toroid_option_info(job, at, "name") != NULL; at++) {
        if (is_in_group(job, at, group)) {
            print_flag(toroid_option_info(job, at, "name"), toroid_option_info(job, at, "value"),
                       toroid_option_info(job, at, "help"), toroid_option_info(job, at, "default"));
        }
    }
}

void cli_print_help(const cli_call *call)
{
    const cli_job *job = call->job;
    printf("Usage: toroid %s %s [OPTION...]\n\n", job->name, job->usage);
    printf("toroid %s: %s\n\n", job->name, job->purpose);
    if (job->details != NULL) {
        const size_t length = strlen(job->details);
        printf("%s%s\n", job->details, length > 0 && job->details[length - 1] == '\n' ? "" : "\n");
    }
    puts("Options:");
    for (int at = 0; at < call->flag_count; at++) {
        print_flag(call->flags[at]->name, call->flags[at]->value, call->flags[at]->help, "");
    }
    print_flag("help", "", "print this text", "");
    for (int64_t at = 0; toroid_option_info(job->name, at, "name") != NULL; at++) {
        print_group(job->name, at);
    }
}
