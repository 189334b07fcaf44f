/* Tells what a source is, and hands it to its reader. */
#include <string.h>
#include <sys/stat.h>

#include "base/arithmetic.h"
#include "machine/formats.h"

static const char tree_prefix[] = "tree:";

static bool names_tree(const char *source)
{
    return strncmp(source, tree_prefix, strlen(tree_prefix)) == 0;
}

bool trd_names_machine_file(const char *source)
{
    return !trd_names_topology(source) && !names_tree(source) && strcmp(source, "nodes") != 0 &&
           strcmp(source, "local") != 0;
}

static toroid_status read_topology(toroid_machine *machine, toroid_error *error)
{
    trd_topology topology;
    TRD_TRY(trd_topology_parse(machine->source, &topology, error));
    TRD_TRY(trd_make_torus(machine, &topology, error));
    trd_describe_machine(machine, "%d nodes, costs in hops", machine->sites);
    return trd_seat_by_option(machine, machine->sites, error);
}

static toroid_status read_nodes(toroid_machine *machine, trd_pool *pool, toroid_error *error)
{
    trd_names hosts = {.pool = pool};
    TRD_TRY(trd_nodes_option(machine->options, &hosts, error));
    if (hosts.count == 0) {
        return TRD_REFUSE(error, "the machine \"nodes\" needs --nodes, the list of its hosts");
    }
    trd_outline outline = {0};
    TRD_TRY(trd_outline_fan(&outline, hosts.count, pool, error));
    trd_outline_count_links(&outline);
    trd_describe_machine(machine, "%d node%s on one switch", hosts.count,
                         hosts.count == 1 ? "" : "s");
    TRD_TRY(trd_make_network(machine, &outline, pool, error));
    return trd_seat_evenly(machine, &hosts, error);
}

static toroid_status read_sheet(toroid_machine *machine, trd_sheet *sheet, toroid_error *error)
{
    if (trd_starts_with(sheet->row[0].text, "{")) {
        return TRD_REFUSE(error, "JSON is no format of a machine; a partition plan is a --pattern");
    }
    if (trd_is_slurm(sheet)) {
        return trd_read_slurm(machine, sheet, error);
    }
    if (trd_is_tleaf(sheet)) {
        return trd_read_tleaf(machine, sheet, error);
    }
    if (trd_is_numactl(sheet)) {
        return trd_read_numactl(machine, sheet, error);
    }
    if (trd_is_nvidia_smi(sheet)) {
        return trd_read_nvidia_smi(machine, sheet, error);
    }
    trd_measured measured = {.labels.pool = sheet->pool};
    trd_sheet_shape_rows(sheet);
    if (trd_is_qaplib(sheet)) {
        TRD_TRY(trd_read_qaplib(machine, sheet, &measured, error));
    } else if (trd_is_pair_list(sheet)) {
        TRD_TRY(trd_read_pair_list(machine, sheet, &measured, error));
    } else {
        TRD_TRY(trd_read_matrix(machine, sheet, &measured, error));
    }
    TRD_TRY(trd_tokenizer_finish(sheet->tokenizer, error));
    return trd_make_measured(machine, &measured, sheet->pool, error);
}

static toroid_status read_content(toroid_machine *machine, trd_input *input, toroid_error *error)
{
    trd_tokenizer tokenizer = trd_tokenizer_of(input, machine->options);
    bool xml = false;
    TRD_TRY(trd_is_xml(&tokenizer, &xml, error));
    if (xml) {
        return trd_read_hwloc_xml(machine, &tokenizer, error);
    }
    trd_sheet sheet;
    TRD_TRY(trd_sheet_read(&tokenizer, &sheet, error));
    return read_sheet(machine, &sheet, error);
}

static toroid_status read_file(toroid_machine *machine, toroid_error *error)
{
    trd_input input;
    toroid_status status = trd_input_open(machine->source, &input, error);
    if (status == TOROID_OK) {
        status = read_content(machine, &input, error);
    }
    trd_input_close(&input, status, error);
    return status;
}

static toroid_status read_source(toroid_machine *machine, const char *source, trd_pool *pool,
                                 toroid_error *error)
{
    machine->source = trd_pool_text(&machine->pool, source);
    TRD_TRY(trd_pool_check(&machine->pool, "the machine", error));
    if (trd_names_machine_file(source)) {
        struct stat file;
        return stat(source, &file) == 0 && S_ISDIR(file.st_mode)
                   ? trd_read_ping_folder(machine, pool, error)
                   : read_file(machine, error);
    }
    if (strcmp(source, "local") == 0) {
        return trd_read_local(machine, pool, error);
    }
    if (trd_names_topology(source)) {
        return read_topology(machine, error);
    }
    if (!names_tree(source)) {
        return read_nodes(machine, pool, error);
    }
    const toroid_status status =
        trd_read_tree_text(machine, source + strlen(tree_prefix), pool, error);
    if (status != TOROID_OK) {
        trd_prefix_message(error, "%s", trd_quote(trd_span_of(source)).text);
    }
    return status;
}

/* To pass over one of these would be to plan for other costs than the user meant. */
static toroid_status refuse_unused_costs(const toroid_machine *machine, toroid_error *error)
{
    static const char tables[] = "a matrix or a list of pairs";
    const toroid_options *options = machine->options;
    const struct {
        const char *name;
        bool applies;
        const char *to;
    } rules[] = {
        {"link-costs", !machine->measured && machine->kind != TRD_MACHINE_TORUS,
         "trees and classes of link, not to hops or measured costs"},
        {"network-cost", machine->of_hosts,
         "a file that describes one host; --units says that a matrix does"},
        {"slot-cost", !machine->of_hosts && trd_option_is_set(options, "slots"),
         "the --slots of nodes whose inside is not described"},
        {"values", machine->measured || !trd_option_equals(options, "values", "bandwidth"), tables},
        {"message-size", machine->measured, tables}};
    for (int at = 0; at < TRD_COUNT(rules); at++) {
        if (!rules[at].applies && trd_option_is_set(options, rules[at].name)) {
            return TRD_REFUSE(error, "--%s applies only to %s", rules[at].name, rules[at].to);
        }
    }
    return TOROID_OK;
}

toroid_status toroid_machine_read(const char *source, const toroid_options *options,
                                  toroid_machine **machine, toroid_error *error)
{
    if (machine == NULL) {
        return TRD_REFUSE(error, "toroid_machine_read: `machine` is NULL");
    }
    trd_pool pool = {0};
    toroid_status status = trd_machine_new(options, machine, error);
    if (status == TOROID_OK) {
        status = source != NULL ? read_source(*machine, source, &pool, error)
                                : TRD_REFUSE(error, "toroid_machine_read: `source` is NULL");
    }
    if (status == TOROID_OK) {
        status = refuse_unused_costs(*machine, error);
    }
    trd_pool_free(&pool);
    return trd_machine_finish(machine, status, error);
}
