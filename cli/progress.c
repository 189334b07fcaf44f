/* The progress line, and Ctrl-C. */
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "frame.h"
#include "summary.h"

/* When Ctrl-C was first pressed, in milliseconds; 0 until then. */
static _Atomic long long interrupted_at;
static bool on_terminal;
static bool line_shows;

/* A second Ctrl-C ends the program. One that follows at once does not count, since wrappers such as
 * timeout and mpirun pass a signal on twice. */
static void on_interrupt(int number)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const long long now = 1 + time.tv_sec * 1000LL + time.tv_nsec / 1000000;
    long long first = 0;
    if (!atomic_compare_exchange_strong(&interrupted_at, &first, now) && now - first > 250) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

/* A line that wrapped could not be overwritten. */
static int room_on_line(void)
{
    struct winsize size = {0};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : 79;
}

static void show(const toroid_progress *progress, bool exact)
{
    const double cost = toroid_progress_cost(progress);
    const double bound = toroid_progress_bound(progress);
    char line[320];
    int used = snprintf(line, sizeof line, "%.0f s  %s%s", toroid_progress_seconds(progress),
                        isfinite(cost) ? "cost " : "searching",
                        isfinite(cost) ? cli_number(cost).text : "");
    if (isfinite(cost) && bound > 0) {
        used += snprintf(line + used, sizeof line - (size_t)used, "  bound %s  gap %s",
                         cli_bound(bound).text, cli_gap(fmax(cost / bound - 1, 0)).text);
    }
    if (exact) {
        used += snprintf(line + used, sizeof line - (size_t)used, "  nodes %s",
                         cli_number((double)toroid_progress_nodes(progress)).text);
    }
    snprintf(line + used, sizeof line - (size_t)used, "  (%s)",
             interrupted_at != 0 ? "finishing" : "Ctrl-C keeps the best");
    fprintf(stderr, "\r%.*s\033[K", room_on_line(), line);
    line_shows = true;
}

static int on_progress(const toroid_progress *progress, void *call)
{
    if (on_terminal && toroid_progress_seconds(progress) >= 1) {
        const char *exact = cli_option(call, "exact");
        show(progress, exact != NULL && strcmp(exact, "0") != 0);
    }
    return interrupted_at != 0;
}

void cli_watch(cli_call *call)
{
    const char *terminal = getenv("TERM");
    on_terminal = isatty(STDERR_FILENO) && (terminal == NULL || strcmp(terminal, "dumb") != 0);
    toroid_options_set_progress(call->options, on_progress, call);

    /* A shell has background jobs ignore Ctrl-C, and that must stay so. */
    struct sigaction action;
    if (sigaction(SIGINT, NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
        action.sa_handler = on_interrupt;
        action.sa_flags = SA_RESTART;
        sigaction(SIGINT, &action, NULL);
    }
}

void cli_end_progress(void)
{
    if (line_shows) {
        fputs("\r\033[K", stderr);
        line_shows = false;
    }
}
