/* toroid partition: cuts a weighted grid into parts, afresh or from an earlier plan. */
#include <stddef.h>

#include "partition_summary.h"

static toroid_status partition(cli_call *call, int64_t parts)
{
    if (parts == 0 && cli_option(call, "grid") == NULL) {
        return CLI_REFUSE(call, "give --parts P, or a process grid such as --grid 8x4");
    }
    if (cli_option(call, "move-cost") != NULL) {
        return CLI_REFUSE(call, "--move-cost needs --from PLAN");
    }
    CLI_TRY(toroid_grid_read(call->operands[0], call->options, &call->grid, &call->error));
    cli_watch(call);
    return toroid_partition(call->grid, parts, call->options, &call->plan, &call->error);
}

static toroid_status rebalance(cli_call *call, const char *from, int64_t parts)
{
    CLI_TRY(cli_load_plan(call, from));
    const double earlier_parts = cli_real(call->input_plan, "problem.parts");
    if (parts > 0 && earlier_parts > 0 && (double)parts != earlier_parts) {
        return CLI_REFUSE(call, "rebalancing keeps the earlier plan's %s; leave out --parts",
                          cli_count(earlier_parts, "part", "parts").text);
    }
    CLI_TRY(toroid_grid_read(call->operands[0], call->options, &call->grid, &call->error));
    cli_watch(call);
    return toroid_rebalance(call->grid, call->input_plan, call->options, &call->plan, &call->error);
}

static toroid_status run(cli_call *call)
{
    const char *from = cli_value(call, "from");
    const char *owners = cli_value(call, "owners");
    const char *picture = cli_value(call, "picture");
    int64_t parts = 0;
    CLI_TRY(cli_int(call, "parts", 1, INT32_MAX, &parts));
    CLI_TRY(from != NULL ? rebalance(call, from, parts) : partition(call, parts));
    CLI_TRY(cli_deliver(call, cli_summarise_partition));
    if (owners != NULL) {
        CLI_TRY(toroid_partition_save_owners(call->plan, call->grid, owners, &call->error));
    }
    return picture != NULL
               ? toroid_partition_draw(call->plan, call->grid, call->options, picture, &call->error)
               : TOROID_OK;
}

static toroid_status verify(cli_call *call, const char *source)
{
    CLI_TRY(toroid_partition_read_grid(call->input_plan, source, &call->grid, &call->error));
    return toroid_partition_verify(call->input_plan, call->grid, call->options, &call->plan,
                                   &call->error);
}

static const cli_flag flags[] = {
    {"parts", "P", CLI_PLAIN, "the number of parts"},
    {"from", "PLAN", CLI_INPUT, "rebalance: start from this plan, and keep its settings"},
    {"owners", "FILE", CLI_OUTPUT, "save the owner of each cell as .npy, with -1 for a hole"},
    {0},
};

const cli_job cli_partition_job = {
    .name = "partition",
    .usage = "GRID --parts P",
    .purpose = "cut a weighted grid into parts, keeping the heaviest light",
    .details = "GRID is a NetCDF, .npy, CSV or Matrix Market file, or a topology such as\n"
               "torus:64x64. A part's load is the weight of its cells, plus --halo for each edge\n"
               "that leaves it. --grid 8x4 may stand in for --parts.",
    .least_operands = 1,
    .most_operands = 1,
    .flags = flags,
    .gives_plan = true,
    .draws = true,
    .run = run,
    .verify = verify,
};
