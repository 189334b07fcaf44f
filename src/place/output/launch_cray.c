/* Cray MPICH's order of ranks. srun deals the slots out host after host, and the file names the
 * rank in each. */
#include <string.h>

#include "base/arithmetic.h"
#include "io/text/words.h"
#include "place/output/launch.h"

typedef struct slot {
    const char *host;
    int32_t unit;
    int32_t rank;
} slot;

/* As Slurm sorts names: a run of digits counts as a number, and a longer one comes later. */
static int compare_names(const char *a, const char *b)
{
    for (; *a != '\0' || *b != '\0'; a++, b++) {
        const size_t digits[] = {strspn(a, "0123456789"), strspn(b, "0123456789")};
        if (digits[0] > 0 && digits[1] > 0 && digits[0] != digits[1]) {
            return TRD_COMPARE(digits[0], digits[1]);
        }
        if (*a != *b) {
            return TRD_COMPARE(*a, *b);
        }
    }
    return 0;
}

static int compare_slots(const void *first, const void *second)
{
    const slot *a = first;
    const slot *b = second;
    const int by_host = compare_names(a->host, b->host);
    return by_host != 0         ? by_host
           : a->unit != b->unit ? TRD_COMPARE(a->unit, b->unit)
                                : TRD_COMPARE(a->rank, b->rank);
}

static toroid_status order_without_hosts(const trd_launch *launch, slot *order, toroid_error *error)
{
    for (int32_t rank = 0; rank < launch->ranks; rank++) {
        if (launch->processor[rank] >= launch->ranks) {
            return TRD_REFUSE(error, "the plan leaves processors out; name the hosts with --nodes");
        }
        order[launch->processor[rank]].rank = rank;
    }
    return TOROID_OK;
}

/* Also makes each host's residents follow its slots, which are what srun binds. */
static toroid_status order_by_slot(trd_launch *launch, slot *order, toroid_error *error)
{
    const trd_host_map *host_map = &launch->host_map;
    const int32_t most = trd_residents(launch, launch->fullest);
    for (int32_t rank = 0; rank < launch->ranks; rank++) {
        order[rank] = (slot){trd_host_of(launch, rank), host_map->unit[rank], rank};
    }
    qsort(order, (size_t)launch->ranks, sizeof *order, compare_slots);
    for (int32_t at = 0; at < launch->ranks; at++) {
        const int32_t host = host_map->host[order[at].rank];
        const int32_t count = trd_residents(launch, host);
        if (at % most >= count || (count < most && at - at % most + count < launch->ranks)) {
            return TRD_REFUSE(error,
                              "srun fills the hosts in the order of their names, but the plan puts "
                              "%d rank%s on %s and %d on another; use --as slurm",
                              count, count > 1 ? "s" : "", order[at].host, most);
        }
        launch->resident[launch->first[host] + at % most] = order[at].rank;
    }
    const bool gpus = host_map->unit_kind == TRD_UNIT_GPU;
    const bool listed = trd_has_cpu_list(launch) && !gpus;
    for (int32_t at = 0; at < launch->ranks && host_map->units_differ && !listed; at++) {
        if (order[at].unit != (int64_t)(at % most) * (gpus ? 1 : launch->cores)) {
            return TRD_REFUSE(error,
                              "it cannot skip a core, as the plan does on %s; use --as rankfile",
                              order[at].host);
        }
    }
    return TOROID_OK;
}

/* Only the plane distribution gives 10 ranks at 4 a node as 4, 4 and 2. The block distribution
 * gives 4, 3 and 3, and with Pack the first node gets as many as it has CPUs. */
static toroid_status put_command(trd_export *job, const slot *order, toroid_error *error)
{
    const trd_launch *launch = job->launch;
    const bool named = launch->host_map.hosts > 0;
    const int32_t most = named ? trd_residents(launch, launch->fullest) : launch->slots;
    if (most == 0 && launch->ranks < launch->processors) {
        return TRD_REFUSE(error, "srun must be told how many ranks a host gets; name the hosts "
                                 "with --nodes");
    }
    if (launch->file != NULL) {
        trd_text_printf(&job->output, "MPICH_RANK_REORDER_FILE=%s ", launch->file);
    }
    trd_text_printf(&job->output, "MPICH_RANK_REORDER_METHOD=3 srun -n %d", launch->ranks);
    if (most > 0) {
        trd_text_printf(&job->output, " --distribution=plane=%d -N %d --ntasks-per-node=%d", most,
                        (int)trd_divide_up(launch->ranks, most), most);
    } else {
        trd_text_put(&job->output, " --distribution=block:block");
    }
    for (int32_t at = 0; named && at < launch->ranks; at += most) {
        trd_text_printf(&job->output, "%s%s", at == 0 ? " --nodelist=" : ",", order[at].host);
    }
    if (!trd_put_srun_binding(job) && launch->cores == 1 && launch->host_map.units_differ &&
        launch->host_map.unit_kind != TRD_UNIT_GPU) {
        trd_text_put(&job->output, " --threads-per-core=1");
    }
    trd_text_put(&job->output, " PROGRAM\n");
    return TOROID_OK;
}

toroid_status trd_export_cray(trd_export *job, toroid_error *error)
{
    trd_launch *launch = job->launch;
    const bool named = launch->host_map.hosts > 0;
    slot *order = TRD_NEW(job->pool, launch->ranks, slot);
    TRD_TRY(trd_pool_check(job->pool, "the order", error));
    TRD_TRY(named ? order_by_slot(launch, order, error)
                  : order_without_hosts(launch, order, error));
    if (launch->command) {
        return put_command(job, order, error);
    }
    const int32_t per_line = named ? trd_residents(launch, launch->fullest) : 16;
    for (int32_t at = 1; at <= launch->ranks; at++) {
        trd_text_printf(&job->output, "%d%c", order[at - 1].rank,
                        at % per_line == 0 || at == launch->ranks ? '\n' : ',');
    }
    return TOROID_OK;
}
