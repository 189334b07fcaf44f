#include "model/topology.h"

#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool trd_names_topology(const char *text)
{
    return starts_with(text, "torus:") || starts_with(text, "mesh:") ||
           starts_with(text, "hypercube:");
}

/* Reads whole numbers up to the next ":" or the end. Returns their count, or 0 on a fault. */
static int read_numbers(const char **text, const char *separators, int64_t *numbers)
{
    for (int count = 0; count < TRD_TOPOLOGY_AXES; (*text)++) {
        const size_t length = strspn(*text, "0123456789");
        if (!trd_parse_int(*text, length, &numbers[count++])) {
            return 0;
        }
        *text += length;
        if (**text == '\0' || **text == ':') {
            return count;
        }
        if (strchr(separators, **text) == NULL) {
            return 0;
        }
    }
    return 0;
}

static toroid_status read_hypercube(const char *rest, trd_topology *topology, toroid_error *error)
{
    int64_t axes = 0;
    if (!trd_parse_int(rest, strlen(rest), &axes) || axes < 1 || axes > TRD_TOPOLOGY_AXES) {
        return TRD_REFUSE(error, "expected a dimension from 1 to %d, as in hypercube:6",
                          TRD_TOPOLOGY_AXES);
    }
    topology->axes = (int)axes;
    for (int axis = 0; axis < axes; axis++) {
        topology->side[axis] = 2;
    }
    return TOROID_OK;
}

static toroid_status read_sides(const char *rest, bool torus, trd_topology *topology,
                                toroid_error *error)
{
    topology->axes = read_numbers(&rest, "xX", topology->side);
    if (topology->axes == 0) {
        return TRD_REFUSE(error, "expected 1 to %d whole sides, as in torus:8x8x4",
                          TRD_TOPOLOGY_AXES);
    }
    int64_t wraps[TRD_TOPOLOGY_AXES] = {0};
    const bool listed = *rest == ':';
    rest += listed;
    bool sound = !listed || (read_numbers(&rest, ",", wraps) == topology->axes && *rest == '\0');
    for (int axis = 0; axis < topology->axes; axis++) {
        sound &= wraps[axis] <= 1;
        topology->periodic[axis] = listed ? wraps[axis] == 1 : torus;
    }
    if (!sound) {
        return TRD_REFUSE(error, "after the sides, expected one 0 or 1 for each of the %d axes",
                          topology->axes);
    }
    return TOROID_OK;
}

static toroid_status read_topology(const char *text, trd_topology *topology, toroid_error *error)
{
    if (!trd_names_topology(text)) {
        return TRD_REFUSE(error, "expected torus:8x8x4, mesh:8x8, hypercube:6 or torus:8x8:1,0");
    }
    const char *rest = strchr(text, ':') + 1;
    TRD_TRY(text[0] == 'h' ? read_hypercube(rest, topology, error)
                           : read_sides(rest, text[0] == 't', topology, error));
    topology->nodes = 1;
    for (int axis = 0; axis < topology->axes; axis++) {
        if (topology->side[axis] < 1) {
            return TRD_REFUSE(error, "axis %d has side 0", axis);
        }
        if (!trd_multiply(topology->nodes, topology->side[axis], &topology->nodes) ||
            topology->nodes > (int64_t)TRD_EXACT_LIMIT) {
            return TRD_REFUSE(error, "it has more than 2^53 nodes");
        }
    }
    return TOROID_OK;
}

toroid_status trd_topology_parse(const char *text, trd_topology *topology, toroid_error *error)
{
    *topology = (trd_topology){0};
    const toroid_status status = read_topology(text, topology, error);
    if (status != TOROID_OK) {
        trd_prefix_message(error, "topology \"%.80s\"", text);
    }
    return status;
}
