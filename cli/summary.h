/* The summary for a person: labelled lines, numbers that are easy to read, and a plan's fields. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include <stdio.h>

#include "job.h"

/* Ends a line with `text`. Names in it come from anywhere, so each control character is shown as
 * \x1b or the like, and can neither steer the terminal nor forge a line. */
void cli_put_line(FILE *stream, const char *text);

/* Prints one line in that way. An empty label continues the line above. */
void cli_line(const char *label, const char *format, ...) CLI_PRINTF(2, 3);

/* Use as cli_number(x).text. */
typedef struct cli_words {
    char text[256];
} cli_words;

/* Adds to the words, which start as {""}. */
void cli_append(cli_words *words, const char *format, ...) CLI_PRINTF(2, 3);

/* "1,234,567", or six digits of a number that is not whole. */
cli_words cli_number(double value);
/* The same for a plan's whole number, exactly even beyond 2^53. */
cli_words cli_whole(const toroid_plan *plan, const char *name);
/* "1 part", "1,024 parts". */
cli_words cli_count(double count, const char *one, const char *many);
/* 0.0834 as "8.3%". */
cli_words cli_percent(double share);
/* The same, but a lower bound is rounded down and a gap up, so that neither claims too much. */
cli_words cli_bound(double bound);
cli_words cli_gap(double gap);
/* The numbers in a plan's field, such as "8x8x4". */
cli_words cli_joined(const toroid_plan *plan, const char *name, const char *separator);

/* A plan's field, named as by printf: NaN, "" or 0 where it has none. True and false are 1 and 0.
 */
double cli_real(const toroid_plan *plan, const char *format, ...) CLI_PRINTF(2, 3);
const char *cli_text(const toroid_plan *plan, const char *format, ...) CLI_PRINTF(2, 3);
int64_t cli_length(const toroid_plan *plan, const char *name);

/* The lines "Bound" and "Gap", from the fields that every plan has. `rivals` is what the bound
 * covers, in the singular, such as "rectilinear plan". */
void cli_print_proof(const toroid_plan *plan, const char *rivals);

#endif
