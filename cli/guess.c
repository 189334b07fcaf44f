/* "Did you mean ...?" */
#include <string.h>

#include "frame.h"

enum { LONGEST = 32 };

static int least_of(int a, int b)
{
    return a < b ? a : b;
}

/* The fewest insertions, deletions, changes and swaps of adjacent letters. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int distance[LONGEST + 1][LONGEST + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            int best = i + j;
            if (i > 0 && j > 0) {
                best = least_of(distance[i - 1][j], distance[i][j - 1]) + 1;
                best = least_of(best, distance[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = least_of(best, distance[i - 2][j - 2] + 1);
            }
            distance[i][j] = best;
        }
    }
    return distance[a_length][b_length];
}

void cli_consider(cli_guess *guess, const char *candidate)
{
    const int typed_length = (int)strnlen(guess->typed, LONGEST);
    const int length = (int)strnlen(candidate, LONGEST);
    const int distance = edit_distance(guess->typed, typed_length, candidate, length);
    const bool near = distance <= (typed_length > 4 ? 2 : 1) ||
                      (typed_length >= 3 && strstr(candidate, guess->typed) != NULL);
    if (near && (guess->best == NULL || distance < guess->distance)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}
