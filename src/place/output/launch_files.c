/* The files that launchers read. Names have been checked, so none needs quoting. */

#include "base/compare.h"
#include "base/option_table.h"
#include "place/output/launch.h"

static toroid_status need_hosts(const trd_launch *launch, toroid_error *error)
{
    return launch->host_map.hosts > 0
               ? TOROID_OK
               : TRD_REFUSE(error, "the plan's machine names no hosts; list them with --nodes");
}

static const char *host_of(const trd_launch *launch, int32_t rank)
{
    return launch->host_map.host_name[launch->host_map.host[rank]];
}

static const char *file_name(const trd_launch *launch, const char *usual)
{
    return launch->file != NULL ? launch->file : usual;
}

static int32_t residents(const trd_launch *launch, int32_t host)
{
    return launch->first[host + 1] - launch->first[host];
}

static int32_t fullest_host(const trd_launch *launch)
{
    int32_t fullest = 0;
    for (int32_t host = 1; host < launch->host_map.hosts; host++) {
        fullest = residents(launch, host) > residents(launch, fullest) ? host : fullest;
    }
    return fullest;
}

/* Whether one list, by local rank, gives `of_rank` on every host. */
static bool hosts_agree(const trd_launch *launch, const int32_t *of_rank)
{
    const int32_t *model = launch->resident + launch->first[fullest_host(launch)];
    for (int32_t host = 0; host < launch->host_map.hosts; host++) {
        for (int32_t local = 0; local < residents(launch, host); local++) {
            if (of_rank[launch->resident[launch->first[host] + local]] != of_rank[model[local]]) {
                return false;
            }
        }
    }
    return true;
}

static void put_by_local_rank(trd_export *job, int32_t host, const int32_t *of_rank)
{
    const trd_launch *launch = job->launch;
    for (int32_t at = launch->first[host]; at < launch->first[host + 1]; at++) {
        trd_text_printf(&job->output, "%s%d", at > launch->first[host] ? "," : "",
                        of_rank[launch->resident[at]]);
    }
}

/* srun and Hydra take one list of the system's CPU numbers for all hosts. */
static void end_with_binding(trd_export *job, const char *flag, bool numbers_locally)
{
    const trd_host_map *host_map = &job->launch->host_map;
    const bool wanted = host_map->units_differ && host_map->unit_kind != TRD_UNIT_GPU;
    const bool possible =
        host_map->cpu != NULL && numbers_locally && hosts_agree(job->launch, host_map->cpu);
    if (wanted && possible) {
        trd_text_put(&job->output, flag);
        put_by_local_rank(job, fullest_host(job->launch), host_map->cpu);
    }
    trd_text_printf(&job->output, " PROGRAM%s\n",
                    wanted && !possible
                        ? "  # this sets the hosts but not the cores; a rankfile sets both"
                        : "");
}

toroid_status trd_export_rankfile(trd_export *job, toroid_error *error)
{
    const trd_launch *launch = job->launch;
    TRD_TRY(need_hosts(launch, error));
    if (launch->host_map.unit_kind == TRD_UNIT_GPU) {
        return TRD_REFUSE(error, "the plan's processors are GPUs, not cores; use --as cuda");
    }
    for (int32_t host = 0; host < launch->host_map.hosts; host++) {
        const char *name = launch->host_map.host_name[host];
        if (trd_choice_index("rank|slot|slots|username", name) >= 0) {
            return TRD_REFUSE(error, "Open MPI would read the host name \"%s\" as a keyword", name);
        }
    }
    const bool physical = launch->host_map.unit_kind == TRD_UNIT_CPU;
    if (launch->command) {
        const char *file = file_name(launch, "rankfile");
        trd_text_printf(&job->output, "mpirun -np %d %s--rankfile %s PROGRAM  # Open MPI %s%s\n",
                        launch->ranks, physical ? "--mca rmaps_rank_file_physical 1 " : "", file,
                        physical ? "4 only" : "5: --map-by rankfile:file=", physical ? "" : file);
        return TOROID_OK;
    }
    if (physical) {
        trd_text_put(&job->output, "# The slots are the system's CPU numbers, so mpirun needs "
                                   "--mca rmaps_rank_file_physical 1\n");
    }
    for (int32_t rank = 0; rank < launch->ranks; rank++) {
        trd_text_printf(&job->output, "rank %d=%s slot=%d\n", rank, host_of(launch, rank),
                        launch->host_map.unit[rank]);
    }
    return TOROID_OK;
}

static void put_srun(trd_export *job, const char *host_file)
{
    trd_text_printf(&job->output, "SLURM_HOSTFILE=%s srun -n %d --distribution=arbitrary",
                    host_file, job->launch->ranks);
}

toroid_status trd_export_slurm(trd_export *job, toroid_error *error)
{
    const trd_launch *launch = job->launch;
    TRD_TRY(need_hosts(launch, error));
    if (launch->command) {
        put_srun(job, file_name(launch, "hostfile"));
        end_with_binding(job, " --cpu-bind=map_cpu:", true);
        return TOROID_OK;
    }
    for (int32_t rank = 0; rank < launch->ranks; rank++) {
        trd_text_printf(&job->output, "%s\n", host_of(launch, rank));
    }
    return TOROID_OK;
}

/* Hydra starts the local ranks again from 0 where a host comes a second time. */
static bool hosts_come_once(const trd_launch *launch)
{
    for (int32_t at = 1; at < launch->ranks; at++) {
        const int32_t rank = launch->resident[at];
        const int32_t before = launch->resident[at - 1];
        if (launch->host_map.host[rank] == launch->host_map.host[before] && rank != before + 1) {
            return false;
        }
    }
    return true;
}

toroid_status trd_export_hydra(trd_export *job, toroid_error *error)
{
    const trd_launch *launch = job->launch;
    TRD_TRY(need_hosts(launch, error));
    if (launch->command) {
        trd_text_printf(&job->output, "mpiexec -f %s -n %d", file_name(launch, "machinefile"),
                        launch->ranks);
        end_with_binding(job, " -bind-to user:", hosts_come_once(launch));
        return TOROID_OK;
    }
    for (int32_t rank = 1, start = 0; rank <= launch->ranks; rank++) {
        if (rank == launch->ranks || launch->host_map.host[rank] != launch->host_map.host[start]) {
            trd_text_printf(&job->output, "%s:%d\n", host_of(launch, start), rank - start);
            start = rank;
        }
    }
    return TOROID_OK;
}

/* Slots fill host after host, so all hosts in use but the last must have equally many ranks. */
static toroid_status check_even_hosts(const trd_launch *launch, toroid_error *error)
{
    const int32_t most = residents(launch, fullest_host(launch));
    for (int32_t host = 0; host < launch->host_map.hosts; host++) {
        const int32_t count = residents(launch, host);
        if (count > 0 && count < most && launch->first[host + 1] < launch->ranks) {
            return TRD_REFUSE(error,
                              "it fills the hosts evenly, but the plan puts %d rank%s on %s and %d "
                              "on another; use --as slurm",
                              count, count > 1 ? "s" : "", launch->host_map.host_name[host], most);
        }
    }
    return TOROID_OK;
}

/* The ranks by host and then by unit, or by processor where there are no hosts. */
static toroid_status order_by_slot(trd_export *job, int32_t *order, toroid_error *error)
{
    const trd_launch *launch = job->launch;
    const trd_host_map *host_map = &launch->host_map;
    if (host_map->hosts == 0) {
        for (int32_t rank = 0; rank < launch->ranks; rank++) {
            if (launch->processor[rank] >= launch->ranks) {
                return TRD_REFUSE(error,
                                  "the plan leaves processors out; name the hosts with --nodes");
            }
            order[launch->processor[rank]] = rank;
        }
        return TOROID_OK;
    }
    TRD_TRY(check_even_hosts(launch, error));
    int64_t *keys = TRD_NEW(job->pool, launch->ranks, int64_t);
    TRD_TRY(trd_pool_check(job->pool, "the order", error));
    for (int32_t at = 0; at < launch->ranks; at++) {
        keys[at] =
            (int64_t)host_map->unit[launch->resident[at]] * launch->ranks + launch->resident[at];
    }
    for (int32_t host = 0; host < host_map->hosts; host++) {
        qsort(keys + launch->first[host], (size_t)residents(launch, host), sizeof *keys,
              trd_compare_int64);
    }
    for (int32_t at = 0; at < launch->ranks; at++) {
        const int32_t rank = order[at] = (int32_t)(keys[at] % launch->ranks);
        if (host_map->units_differ &&
            host_map->unit[rank] != at - launch->first[host_map->host[rank]]) {
            return TRD_REFUSE(error,
                              "it cannot skip a core, as the plan does on %s; use --as rankfile",
                              host_of(launch, rank));
        }
    }
    return TOROID_OK;
}

static void put_cray_command(trd_export *job)
{
    const trd_launch *launch = job->launch;
    if (launch->file != NULL) {
        trd_text_printf(&job->output, "MPICH_RANK_REORDER_FILE=%s ", launch->file);
    }
    trd_text_printf(&job->output,
                    "MPICH_RANK_REORDER_METHOD=3 srun -n %d --distribution=block:block",
                    launch->ranks);
    if (launch->host_map.hosts > 0) {
        trd_text_printf(&job->output, " --ntasks-per-node=%d",
                        residents(launch, fullest_host(launch)));
    }
    for (int32_t host = 0; host < launch->host_map.hosts; host++) {
        if (residents(launch, host) > 0) {
            trd_text_printf(&job->output, "%s%s", launch->first[host] == 0 ? " --nodelist=" : ",",
                            launch->host_map.host_name[host]);
        }
    }
    trd_text_put(&job->output, " PROGRAM\n");
}

toroid_status trd_export_cray(trd_export *job, toroid_error *error)
{
    const trd_launch *launch = job->launch;
    int32_t *order = TRD_NEW(job->pool, launch->ranks, int32_t);
    TRD_TRY(trd_pool_check(job->pool, "the order", error));
    TRD_TRY(order_by_slot(job, order, error));
    if (launch->command) {
        put_cray_command(job);
        return TOROID_OK;
    }
    const int32_t per_line =
        launch->host_map.hosts > 0 ? residents(launch, fullest_host(launch)) : 16;
    for (int32_t slot = 1; slot <= launch->ranks; slot++) {
        trd_text_printf(&job->output, "%d%c", order[slot - 1],
                        slot % per_line == 0 || slot == launch->ranks ? '\n' : ',');
    }
    return TOROID_OK;
}

/* The program starts in the default order, so that its MPI rank p runs on processor p. */
toroid_status trd_export_blacs(trd_export *job, toroid_error *error)
{
    const trd_launch *launch = job->launch;
    const trd_field *grid = trd_field_of_kind(&job->plan->root, "grid", TRD_FIELD_INTS);
    if (grid == NULL || grid->count != 2 || grid->ints[0] < 1 ||
        launch->ranks % grid->ints[0] != 0 || grid->ints[1] != launch->ranks / grid->ints[0]) {
        return TRD_REFUSE(error, "the plan has no grid of two axes, as --pattern summa:4x8 gives");
    }
    if (launch->command) {
        trd_text_printf(&job->output, "mpirun -np %d PROGRAM  # with rank p on processor p\n",
                        launch->processors);
        return TOROID_OK;
    }
    const int64_t rows = grid->ints[0];
    const int64_t columns = grid->ints[1];
    trd_text_printf(&job->output, "%" PRId64 " %" PRId64 "\n", rows, columns);
    for (int64_t column = 0; column < columns; column++) {
        for (int64_t row = 0; row < rows; row++) {
            trd_text_printf(&job->output, "%d%c", launch->processor[row * columns + column],
                            row + 1 < rows ? ' ' : '\n');
        }
    }
    return TOROID_OK;
}

static void put_devices_by_host(trd_export *job)
{
    const trd_launch *launch = job->launch;
    trd_text_put(&job->output, "case ${SLURMD_NODENAME:-$(uname -n)} in\n");
    for (int32_t host = 0; host < launch->host_map.hosts; host++) {
        if (residents(launch, host) > 0) {
            const char *name = launch->host_map.host_name[host];
            trd_text_printf(&job->output, "'%s' | '%s'.*) export CUDA_VISIBLE_DEVICES=", name,
                            name);
            put_by_local_rank(job, host, launch->host_map.unit);
            trd_text_put(&job->output, " ;;\n");
        }
    }
    trd_text_put(&job->output, "*) echo \"this host is not in the plan\" >&2 && false ;;\nesac\n");
}

/* Local rank k, which takes device k, gets the GPU that the plan gives it. */
toroid_status trd_export_cuda(trd_export *job, toroid_error *error)
{
    const trd_launch *launch = job->launch;
    if (launch->host_map.hosts == 0 || launch->host_map.unit_kind != TRD_UNIT_GPU) {
        return TRD_REFUSE(error, "the plan's processors are not GPUs; place with the output of "
                                 "nvidia-smi topo -m, or with a matrix and --units gpu");
    }
    const char *script = file_name(launch, "cuda.sh");
    const char *folder = script[0] == '/' ? "" : "./";
    if (launch->command && launch->host_map.hosts == 1) {
        trd_text_printf(&job->output, ". %s%s && mpirun -np %d PROGRAM\n", folder, script,
                        launch->ranks);
    } else if (launch->command) {
        put_srun(job, "hostfile");
        trd_text_printf(&job->output, " sh -c '. %s%s && exec \"$@\"' sh PROGRAM\n", folder,
                        script);
    } else if (hosts_agree(launch, launch->host_map.unit)) {
        trd_text_put(&job->output,
                     "export CUDA_DEVICE_ORDER=PCI_BUS_ID\nexport CUDA_VISIBLE_DEVICES=");
        put_by_local_rank(job, fullest_host(launch), launch->host_map.unit);
        trd_text_put(&job->output, "\n");
    } else {
        trd_text_put(&job->output, "export CUDA_DEVICE_ORDER=PCI_BUS_ID\n");
        put_devices_by_host(job);
    }
    return TOROID_OK;
}
