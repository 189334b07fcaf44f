#include "support/machines.h"

const char slurm_sample[] = "# The parent comes first.\n"
                            "SwitchName=top Switches=middle,leaf3 LinkSpeed=400\n"
                            "SwitchName=middle Switches=leaf[1-2]\n"
                            "SwitchName=leaf1 Nodes=a[1-2]# the old rack\n"
                            "switchname = leaf2 \\\n"
                            "    nodes=b1\n"
                            "SwitchName=leaf3 Nodes=c1";

const char numactl_sample[] = "available: 3 nodes (0-2)\n"
                              "node 0 cpus: 0 2\n"
                              "node 0 size: 1000 MB\n"
                              "node 1 cpus:\n"
                              "node 2 cpus: 1 3\n"
                              "node distances:\n"
                              "node   0   1   2\n"
                              "  0:  10  17  21\n"
                              "  1:  17  10  28\n"
                              "  2:  21  28  10\n";

const char nvidia_smi_sample[] =
    "\t\033[4mGPU0\tGPU1\tGPU2\tNIC0\tCPU Affinity\tNUMA Affinity\033[0m\n"
    "GPU0\t X \tNV4\tSYS\tPXB\t0-15\t0\n"
    "GPU1\tNV4\t X \tPIX\tSYS\t0-15\t0\n"
    "GPU2\tSYS\tPIX\t X \tSYS\t16-31\t1\n"
    "NIC0\tPXB\tSYS\tSYS\t X \n\nLegend:\n\n  X    = Self\n";

toroid_machine *machine_from(const char *source, const char *options)
{
    toroid_options *parsed = options_of("%s", options);
    toroid_machine *machine = NULL;
    assert_ok(toroid_machine_read(source, parsed, &machine, &error));
    toroid_options_free(parsed);
    return machine;
}

const char *machine_as_text(const toroid_machine *machine, trd_pool *pool)
{
    trd_text text = {.pool = pool};
    for (int32_t from = 0; from < machine->processors; from++) {
        for (int32_t to = 0; to < machine->processors; to++) {
            trd_text_printf(&text, "%s%g",
                            to > 0     ? " "
                            : from > 0 ? " / "
                                       : "",
                            toroid_machine_cost(machine, from, to));
        }
    }
    const trd_host_map *host_map = &machine->host_map;
    for (int32_t at = 0; host_map->hosts > 0 && at < machine->processors; at++) {
        trd_text_printf(&text, "%s %s:%d", at == 0 ? " @" : "",
                        host_map->host_name[host_map->host[at]], host_map->unit[at]);
    }
    return text.bytes;
}

void check_machine(const char *source, const char *options, toroid_status status,
                   const char *expected, const char *file, int line)
{
    toroid_options *parsed = options_of("%s", options);
    toroid_machine *machine = NULL;
    toroid_error error = {""};
    trd_pool pool = {0};
    const toroid_status found = toroid_machine_read(source, parsed, &machine, &error);
    check_status(found, status, &error, status == TOROID_OK ? "" : expected, file, line);
    if (found == TOROID_OK) {
        _assert_string_equal(machine_as_text(machine, &pool), expected, file, line);
    } else {
        assert_null(machine);
    }
    trd_pool_free(&pool);
    toroid_machine_free(machine);
    toroid_options_free(parsed);
}
