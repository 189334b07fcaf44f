/* toroid info: the figures of a topology. */
#include <stddef.h>

#include "summary.h"

/* "4", or "2 to 4". */
static cli_words range(const toroid_plan *info, const char *name)
{
    const double least = cli_real(info, "%s.least", name);
    const double most = cli_real(info, "%s.most", name);
    cli_words words = cli_number(least);
    if (most > least) {
        cli_append(&words, " to %s", cli_number(most).text);
    }
    return words;
}

static void summarise(const cli_call *call)
{
    const toroid_plan *info = call->plan;
    cli_line("Topology", "%s", cli_text(info, "problem.topology"));
    cli_line("Nodes", "%s", cli_whole(info, "nodes").text);
    cli_line("Edges", "%s", cli_whole(info, "edges").text);
    cli_line("Degree", "%s", range(info, "degree").text);
    cli_line("Diameter", "%s", cli_count(cli_real(info, "diameter"), "hop", "hops").text);
    cli_line("Distance", "%s on average between two nodes",
             cli_count(cli_real(info, "mean_distance"), "hop", "hops").text);
    cli_line("Bisection", "%s %s", range(info, "bisection").text,
             cli_real(info, "bisection.exact") != 1   ? "edges (bounds; not known exactly)"
             : cli_real(info, "bisection.least") == 1 ? "edge (exact)"
                                                      : "edges (exact)");
    for (int axis = 0; axis < cli_length(info, "axes"); axis++) {
        cli_words label = {""};
        cli_append(&label, "Axis %d", axis);
        cli_line(label.text, "%s of %s, joined %s by %s",
                 cli_count(cli_real(info, "axes.%d.subcubes", axis), "copy", "copies").text,
                 cli_text(info, "axes.%d.subcube", axis),
                 cli_real(info, "axes.%d.ring", axis) == 1 ? "in a ring" : "in a line",
                 cli_count(cli_real(info, "axes.%d.edges", axis), "edge", "edges").text);
    }
}

static toroid_status run(cli_call *call)
{
    CLI_TRY(toroid_info(call->operands[0], call->options, &call->plan, &call->error));
    return cli_deliver(call, summarise);
}

const cli_job cli_info_job = {
    .name = "info",
    .usage = "TOPOLOGY",
    .purpose = "the size, distances and bisection width of a topology",
    .details = "TOPOLOGY is torus:8x8x4, mesh:8x8, hypercube:6, or torus:8x8x4:1,1,0 to say\n"
               "which axes wrap. Where the bisection width is not known exactly, it is given as\n"
               "a range.",
    .least_operands = 1,
    .most_operands = 1,
    .gives_plan = true,
    .run = run,
};
