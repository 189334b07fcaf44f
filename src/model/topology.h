/* A torus, mesh, hypercube or mix of them. */
#ifndef TRD_MODEL_TOPOLOGY_H
#define TRD_MODEL_TOPOLOGY_H

#include <stdbool.h>

#include "base/error.h"

enum { TRD_TOPOLOGY_AXES = 24 };

typedef struct trd_topology {
    int axes;
    int64_t side[TRD_TOPOLOGY_AXES];
    bool periodic[TRD_TOPOLOGY_AXES]; /* as written; only a side of 3 or more gains an edge by it */
    int64_t nodes;                    /* at most 2^53 */
} trd_topology;

/* True if `text` starts like a topology, and so is no file name. */
bool trd_names_topology(const char *text);

/* Reads "torus:8x8x4", "mesh:8x8", "hypercube:6" or "torus:8x8x4:1,1,0". */
toroid_status trd_topology_parse(const char *text, trd_topology *topology, toroid_error *error);

#endif
