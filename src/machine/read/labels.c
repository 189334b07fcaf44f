/* What the labels of a matrix say about where its rows are. */
#include <string.h>

#include "base/arithmetic.h"
#include "machine/measured.h"

typedef enum label_kind {
    LABELS_CORE = TRD_UNIT_CORE, /* "core3" */
    LABELS_CPU = TRD_UNIT_CPU,
    LABELS_GPU = TRD_UNIT_GPU,
    LABELS_NUMBER,
    LABELS_HOST_UNIT, /* "host:3" */
    LABELS_HOST,
    LABELS_OTHER
} label_kind;

static const char *const prefixes[] = {"core", "cpu", "gpu", ""};

/* The core in "host:3", or -1. */
static int32_t split_host_unit(const char *label, trd_span *host)
{
    const char *colon = strchr(label, ':');
    *host = colon != NULL ? (trd_span){label, colon - label} : trd_span_of(label);
    return colon != NULL ? trd_number_after(trd_span_of(colon), ":") : -1;
}

static bool fits(const char *label, label_kind kind)
{
    trd_span host;
    if (kind <= LABELS_NUMBER) {
        return trd_number_after(trd_span_of(label), prefixes[kind]) >= 0;
    }
    return kind == LABELS_HOST_UNIT ? split_host_unit(label, &host) >= 0 : trd_is_host_name(label);
}

/* Hosts are often called gpu1 or cpu01, but a list of one host's units starts at 0. */
static label_kind kind_of_labels(const trd_names *labels)
{
    for (label_kind kind = 0; kind < LABELS_OTHER && labels->count > 0; kind++) {
        int32_t at = 0;
        while (at < labels->count && fits(labels->name[at], kind)) {
            at++;
        }
        if (at == labels->count &&
            (kind >= LABELS_NUMBER || strcmp(labels->name[0] + strlen(prefixes[kind]), "0") == 0)) {
            return kind;
        }
    }
    return LABELS_OTHER;
}

toroid_status trd_order_measured(trd_measured *measured, toroid_error *error)
{
    trd_matrix *matrix = &measured->matrix;
    int32_t *order = NULL;
    bool gaps = false;
    if (kind_of_labels(&matrix->labels) == LABELS_NUMBER) {
        TRD_TRY(trd_order_by_number(&matrix->labels, &order, &gaps, error));
    }
    return order != NULL ? trd_matrix_select(matrix, order, matrix->size, error) : TOROID_OK;
}

toroid_status trd_narrow_measured(const toroid_machine *machine, trd_measured *measured,
                                  toroid_error *error)
{
    const label_kind kind = kind_of_labels(&measured->matrix.labels);
    trd_names hosts = {.pool = measured->matrix.labels.pool};
    TRD_TRY(trd_nodes_option(machine->options, &hosts, error));
    if (hosts.count == 0 || (kind != LABELS_HOST && kind != LABELS_HOST_UNIT) ||
        !trd_option_equals(machine->options, TRD_OPTION_UNITS, "auto")) {
        return TOROID_OK;
    }
    int32_t *kept = TRD_NEW(hosts.pool, measured->matrix.size, int32_t);
    TRD_TRY(trd_pool_check(hosts.pool, "the hosts", error));
    int32_t count = 0;
    for (int32_t wanted = 0; wanted < hosts.count; wanted++) {
        const int32_t before = count;
        for (int32_t row = 0; row < measured->matrix.size; row++) {
            trd_span host;
            split_host_unit(measured->matrix.labels.name[row], &host);
            if (trd_names_find(&hosts, host) == wanted) {
                kept[count++] = row;
            }
        }
        if (count == before) {
            return TRD_REFUSE(error, "--nodes names %s, which is not among its labels",
                              hosts.name[wanted]);
        }
    }
    return trd_matrix_select(&measured->matrix, kept, count, error);
}

static toroid_status map_by_labels(toroid_machine *machine, const trd_names *labels, trd_pool *pool,
                                   toroid_error *error)
{
    if (machine->slots > 1) {
        return TRD_REFUSE(error, "its labels name each core, so --slots does not apply");
    }
    trd_names hosts = {.pool = pool};
    trd_span host;
    for (int32_t row = 0, number = 0; row < labels->count; row++) {
        split_host_unit(labels->name[row], &host);
        TRD_TRY(trd_names_add(&hosts, host, &number, error));
        TRD_TRY(trd_check_host_name(hosts.name[number], error));
    }
    TRD_TRY(trd_map_hosts_evenly(machine, &hosts, error));
    machine->host_map.units_differ = true;
    for (int32_t row = 0; row < labels->count; row++) {
        machine->host_map.unit[row] = split_host_unit(labels->name[row], &host);
        machine->host_map.host[row] = trd_names_find(&hosts, host);
    }
    return TOROID_OK;
}

static toroid_status make_inside_of_host(toroid_machine *machine, const trd_measured *measured,
                                         trd_unit_kind unit_kind, trd_pool *pool,
                                         toroid_error *error)
{
    const label_kind kind = kind_of_labels(&measured->matrix.labels);
    trd_host host = {.count = measured->matrix.size,
                     .cost = measured->matrix.value,
                     .number = TRD_NEW(pool, measured->matrix.size, int32_t),
                     .unit_kind = unit_kind};
    TRD_TRY(trd_pool_check(pool, "the units", error));
    for (int32_t row = 0; row < host.count; row++) {
        host.number[row] =
            kind <= LABELS_NUMBER
                ? trd_number_after(trd_span_of(measured->matrix.labels.name[row]), prefixes[kind])
                : row;
    }
    return trd_make_hosts(machine, &host, pool, error);
}

toroid_status trd_make_labelled(toroid_machine *machine, const trd_measured *measured,
                                trd_pool *pool, toroid_error *error)
{
    const label_kind kind = kind_of_labels(&measured->matrix.labels);
    int unit_kind =
        trd_choice_index("core|cpu|gpu", trd_option_text(machine->options, TRD_OPTION_UNITS));
    if (unit_kind < 0 && (measured->gpus || kind < LABELS_NUMBER)) {
        unit_kind = measured->gpus ? TRD_UNIT_GPU : (int)kind;
    }
    if (unit_kind >= 0) {
        return make_inside_of_host(machine, measured, (trd_unit_kind)unit_kind, pool, error);
    }
    double *costs = NULL;
    TRD_TRY(trd_new_costs(measured->matrix.size, &machine->pool, &costs, error));
    memcpy(costs, measured->matrix.value,
           sizeof *costs * (size_t)measured->matrix.size * (size_t)measured->matrix.size);
    TRD_TRY(
        trd_make_matrix(machine, costs, measured->matrix.size, trd_slots_option(machine), error));
    if (kind == LABELS_HOST_UNIT) {
        return map_by_labels(machine, &measured->matrix.labels, pool, error);
    }
    return kind == LABELS_HOST ? trd_map_hosts_evenly(machine, &measured->matrix.labels, error)
                               : trd_map_hosts_by_option(machine, machine->sites, error);
}
