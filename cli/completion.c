/* The completion script for bash, made from the same tables as --help. */
#include <stdio.h>
#include <string.h>

#include "frame.h"

static const char opening[] =
    "    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local flags='' offer=(-f)\n"
    "    # bash splits --flag=value into three words.\n"
    "    [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    [[ $word != = ]] || word=\n"
    "    case ${COMP_WORDS[1]} in";

static const char closing[] =
    "    esac\n"
    "    if ((COMP_CWORD == 1)) || [[ $COMP_CWORD == 2 && $flag == help ]]; then\n"
    "        offer=(-W \"$jobs --help --version --manual --completion\")\n"
    "    elif [[ $word == -* ]]; then\n"
    "        offer=(-W \"$flags\")\n"
    "    fi\n"
    "    [[ ${offer[0]} != -f ]] || compopt -o filenames 2>/dev/null\n"
    "    mapfile -t COMPREPLY < <(compgen \"${offer[@]}\" -- \"$word\")\n"
    "}\n"
    "complete -F _toroid toroid";

/* Choices are in lower case, and what stands for a value is in capitals or digits. */
static bool lists_choices(const char *value)
{
    return strchr(value, '|') != NULL && value[0] >= 'a' && value[0] <= 'z';
}

static void print_values(const cli_entry *entry)
{
    printf("        --%s) offer=(-W '", entry->name);
    for (const char *at = lists_choices(entry->value) ? entry->value : ""; *at != '\0'; at++) {
        putchar(*at == '|' ? ' ' : *at);
    }
    puts("') ;;");
}

static void print_job(const cli_job *job)
{
    cli_entry entries[CLI_MOST_ENTRIES];
    const int count = cli_list_entries(job, entries);
    printf("    %s)\n        flags='", job->name);
    for (int at = 0; at < count; at++) {
        printf("%s--%s", at > 0 ? " " : "", entries[at].name);
    }
    puts("'\n        case $flag in");
    for (int at = 0; at < count; at++) {
        if (entries[at].value[0] != '\0' && !entries[at].names_file) {
            print_values(&entries[at]);
        }
    }
    puts("        esac\n        ;;");
}

void cli_print_completion(void)
{
    puts("# Completes the jobs, flags and choices of toroid. Made by toroid --completion.\n"
         "_toroid() {");
    fputs("    local jobs='help", stdout);
    for (const cli_job *const *job = cli_jobs; *job != NULL; job++) {
        printf(" %s", (*job)->name);
    }
    printf("'\n%s\n", opening);
    for (const cli_job *const *job = cli_jobs; *job != NULL; job++) {
        print_job(*job);
    }
    puts(closing);
}
