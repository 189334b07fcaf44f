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
 * be at least 1. Returns the axis that would grow next, or -1 if none can. A `pace` of 0, 1 or
 * 2 for each axis keeps the sides in that proportion instead; NULL keeps them equal. */
int trd_cubish_box(int axes, const uint8_t *pace, const int64_t *limit, int64_t size, int64_t *box);

/* The internal edges of the cubish polyhedron, grown within the lattice's sides, with no ring
 * closed. No set in the open mesh has more: Mao and Nicol's Theorem 7, and for sides that get in
 * the way, Ahlswede and Bezrukov (1995). */
int64_t trd_cubish_edges(const trd_lattice *lattice, int64_t size);

/* The bisection width of the open mesh with the lattice's sides, which must descend: halve the
 * longest axis, and if its side is odd, bisect the middle layer in the same way. No bisection cuts
 * fewer edges (Azizoglu and Egecioglu 2004). */
int64_t trd_mesh_bisection(const trd_lattice *lattice);

#endif
