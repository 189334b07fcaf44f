/* The three constructions of Mao and Nicol (2003), each refused where its hypotheses fail. */
#include "base/arithmetic.h"
#include "shape/request.h"
#include "shape/stack.h"

/* Theorem 7 takes the sides to be so long that the polyhedron neither meets one nor closes a ring.
 */
static toroid_status check_cubish(const trd_shape_request *request, const trd_lattice *lattice,
                                  int64_t size, toroid_error *error)
{
    for (int axis = 0; axis < lattice->axes && size > 0; axis++) {
        /* The polyhedron is l long on this axis once it outgrows l^axis (l - 1)^(axes - axis). */
        const bool ring = trd_axis_cut(&request->topology, lattice->origin[axis]) == 2;
        const int64_t too_long = lattice->side[axis] + !ring;
        int64_t most = 1;
        bool countable = true;
        for (int other = 0; other < lattice->axes && countable; other++) {
            countable = trd_multiply(most, too_long - (other >= axis), &most);
        }
        if (countable && size > most) {
            return TRD_REFUSE(
                error,
                "--method cubish: the polyhedron of %" PRId64 " nodes %s axis %d of "
                "%.80s, so the theorem does not apply; try --complement, or no method",
                size, ring ? "closes a ring along" : "does not fit along", lattice->origin[axis],
                request->name);
        }
    }
    return TOROID_OK;
}

/* Theorems 13 and 19. The halves of the set lie side by side along one axis after another, which
 * makes it the cubish polyhedron with sides of 2. */
static toroid_status check_halving(const trd_shape_request *request, const trd_lattice *lattice,
                                   int64_t size, toroid_error *error)
{
    for (int axis = 0; axis < lattice->axes; axis++) {
        if (lattice->side[axis] == 3 && request->topology.periodic[lattice->origin[axis]]) {
            return TRD_REFUSE(error,
                              "--method halving: axis %d of %.80s is a ring of 3, and the theorem "
                              "needs rings of 4 or more, since a triangle beats the construction",
                              lattice->origin[axis], request->name);
        }
    }
    if (size > (int64_t)1 << lattice->axes) {
        return TRD_REFUSE(error,
                          "--method halving places at most 2^%d nodes in %.80s, not %" PRId64,
                          lattice->axes, request->name, size);
    }
    return TOROID_OK;
}

static toroid_status check_flat(const trd_shape_request *request, const trd_lattice *lattice,
                                toroid_error *error)
{
    if (lattice->axes != 2 || trd_axis_cut(&request->topology, lattice->origin[0]) < 2 ||
        trd_axis_cut(&request->topology, lattice->origin[1]) < 2) {
        return TRD_REFUSE(error,
                          "--method flat needs a 2-D torus with both sides at least 3, not %.80s",
                          request->name);
    }
    return TOROID_OK;
}

toroid_status trd_construct_shape(const trd_shape_request *request, trd_cuboids *cuboids,
                                  toroid_error *error)
{
    const trd_lattice lattice = trd_lattice_of(&request->topology, request->objective);
    const int64_t size = request->complement ? lattice.nodes - request->size : request->size;
    TRD_TRY(request->method == TRD_CUBISH    ? check_cubish(request, &lattice, size, error)
            : request->method == TRD_HALVING ? check_halving(request, &lattice, size, error)
                                             : check_flat(request, &lattice, error));
    /* All the nodes are the complement of none. */
    const bool whole = size == lattice.nodes;
    trd_stack stack;
    (request->method == TRD_FLAT ? trd_flat_stack : trd_cubish_stack)(&lattice, whole ? 0 : size,
                                                                      &stack);
    cuboids->count = 0;
    trd_stack_cuboids(&lattice, &stack, request->complement != whole, cuboids);
    return trd_pool_check(cuboids->pool, "the shape", error);
}
