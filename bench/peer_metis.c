#include <metis.h>

#include "graph.h"

_Static_assert(sizeof(idx_t) == sizeof(int32_t), "METIS must be built with 32-bit indices");

static bool partition(const graph *cells, int setting, int32_t *part, result *outcome)
{
    idx_t vertices = cells->vertices;
    idx_t parts = cells->parts;
    idx_t constraints = 1;
    idx_t cut = 0;
    idx_t options[METIS_NOPTIONS];
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_UFACTOR] = setting % 2 == 0 ? 30 : 1; /* the imbalance, in thousandths */
    clock_start(outcome);
    const int status = (setting < 2 ? METIS_PartGraphKway : METIS_PartGraphRecursive)(
        &vertices, &constraints, cells->first, cells->neighbour, cells->weight, NULL,
        cells->edge_weight, &parts, NULL, NULL, options, &cut, part);
    clock_stop(outcome);
    return status == METIS_OK;
}

const peer metis_peer = {
    "METIS", {"k-way, 3%", "k-way, 0.1%", "recursive, 3%", "recursive, 0.1%"}, partition};
