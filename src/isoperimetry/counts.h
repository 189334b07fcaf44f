/* The edge counts of the classical optimal sets, without listing their nodes. */
#ifndef TRD_ISOPERIMETRY_COUNTS_H
#define TRD_ISOPERIMETRY_COUNTS_H

#include "isoperimetry/lattice.h"

/* The internal edges of the first `size` nodes, in lexicographic order, of a product of `triangles`
 * triangles and any number of single edges. No set there has more (Lindsey 1964). Without triangles
 * this is F(size), the one bits in 0 to size - 1 (Harper 1964; Mao and Nicol, Theorem 13). */
int64_t trd_lexicographic_edges(int triangles, int64_t size);

/* Grows a box from one node, a layer at a time, always along its shortest axis that is below its
 * `limit`, the first of equals. `box` receives the last that has at most `size` nodes, which must
 * be at least 1. Returns the axis that would grow next, or -1 if none can. */
int trd_cubish_box(int axes, const int64_t *limit, int64_t size, int64_t *box);

/* The internal edges of the cubish polyhedron, grown within the lattice's sides, with no ring
 * closed. No set in the open mesh has more: Mao and Nicol's Theorem 7, and for sides that get in
 * the way, Ahlswede and Bezrukov (1995). */
int64_t trd_cubish_edges(const trd_lattice *lattice, int64_t size);

#endif
