/* Lower bounds on C(m), the fewest edges with exactly one end in a set of m nodes of a topology,
 * and upper bounds on I(m), the most edges with both ends in one.
 *
 * C(m) = C(N - m), and C is not monotone. The bounds on C are exact with up to two sides above 1,
 * and where every axis is a side of 2 or a ring of 3 or 4. */
#ifndef TRD_ISOPERIMETRY_PROFILE_H
#define TRD_ISOPERIMETRY_PROFILE_H

#include "base/memory.h"
#include "isoperimetry/lattice.h"

/* At most C(size); 0 unless 0 < size < N. Takes a few microseconds at most. */
int64_t trd_least_external_edges(const trd_topology *topology, int64_t size);

/* At most the least C(m) over least <= m <= most, at once. The range must not be empty. */
int64_t trd_least_external_edges_between(const trd_topology *topology, int64_t least, int64_t most);

/* A table of bounds on C(m) for m from 0 to N, in `pool`; NULL without memory. No entry is below
 * trd_least_external_edges. With up to a few thousand nodes it adds the layer bound, which is
 * nearly always exact, and takes some milliseconds. */
int64_t *trd_external_edge_profile(const trd_topology *topology, trd_pool *pool);

typedef struct trd_edge_bound {
    int64_t edges;
    const char *method; /* in words */
} trd_edge_bound;

/* trd_least_external_edges with its reason. */
trd_edge_bound trd_external_edge_bound(const trd_topology *topology, int64_t size);

/* At least I(size), for 0 <= size <= N. Exact where the bounds on C are, and on open meshes. */
trd_edge_bound trd_internal_edge_bound(const trd_topology *topology, int64_t size);

#endif
