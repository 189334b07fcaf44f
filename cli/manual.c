/* The man page, made from the same tables as --help. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "frame.h"

/* Keeps roff from taking a line for a request, or from setting a flag with typographic signs. */
static void print_escaped(const char *text)
{
    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n')) {
            fputs("\\&", stdout);
        }
        const char *escape = *at == '-'    ? "\\-"
                             : *at == '\\' ? "\\e"
                             : *at == '\'' ? "\\(aq"
                             : *at == '^'  ? "\\(ha"
                             : *at == '|'  ? "|\\:"
                                           : NULL;
        if (escape != NULL) {
            fputs(escape, stdout);
        } else {
            putchar(*at);
        }
    }
}

static void print_line(const char *before, const char *text)
{
    const size_t length = strlen(text);
    fputs(before, stdout);
    print_escaped(text);
    fputs(length > 0 && text[length - 1] == '\n' ? "" : "\n", stdout);
}

static void print_entry(const cli_entry *entry)
{
    if (entry->heading != NULL) {
        print_line(".SS ", entry->heading);
    }
    printf(".TP\n\\fB%s\\-\\-", strcmp(entry->name, "output") == 0 ? "\\-o, " : "");
    print_escaped(entry->name);
    print_line(entry->value[0] != '\0' ? "\\fR " : "\\fR", entry->value);
    print_line("", entry->help);
}

static void print_job(const cli_job *job)
{
    fputs(".SH TOROID ", stdout);
    for (const char *at = job->name; *at != '\0'; at++) {
        putchar(toupper((unsigned char)*at));
    }
    printf("\n.B toroid %s\n", job->name);
    print_line("", job->usage);
    puts("[OPTION...]");
    if (job->details != NULL) {
        /* Set at the margin, since its lines are as wide as a terminal. */
        print_line(".PP\n.nf\n.in 0\n", job->details);
        puts(".in\n.fi");
    }
    cli_entry entries[CLI_MOST_ENTRIES];
    const int count = cli_list_entries(job, entries);
    for (int at = 0; at < count; at++) {
        print_entry(&entries[at]);
    }
}

void cli_print_manual(void)
{
    printf(".TH TOROID 1 \"\" \"toroid %s\" \"User Commands\"\n", toroid_version());
    puts(".nh\n.ad l\n"
         ".SH NAME\n"
         "toroid \\- plan parallel work on grids and tori\n"
         ".SH SYNOPSIS\n"
         ".B toroid\nJOB [ARGUMENT...] [OPTION...]\n.br\n"
         ".B toroid\n\\-\\-help | \\-\\-version | \\-\\-manual | \\-\\-completion\n"
         ".SH DESCRIPTION\n"
         "toroid plans parallel work on grids and tori, and proves how far from optimal each\n"
         "plan can be. Numbers start at 0, and cells and nodes are numbered with the last axis\n"
         "fastest. Ctrl\\-C ends a search with the best plan so far. The jobs are:");
    for (const cli_job *const *job = cli_jobs; *job != NULL; job++) {
        print_line(".TP 11\n.B ", (*job)->name);
        print_line("", (*job)->purpose);
    }
    for (const cli_job *const *job = cli_jobs; *job != NULL; job++) {
        print_job(*job);
    }
    puts(".SH EXIT STATUS\n"
         ".TP\n0\nThe job is done.\n"
         ".TP\n1\nverify has rejected the plan.\n"
         ".TP\n2\nBad usage, bad input, or a request that no plan can meet.\n"
         ".TP\n3\nThe system failed, as when memory runs out or a disk is full.\n"
         ".SH SEE ALSO\n"
         "The full manual is in share/doc/toroid, under the same prefix as this page.");
}
