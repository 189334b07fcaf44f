#include "messages.h"

#include <limits.h>

#include "base/arithmetic.h"

#ifdef SMPI_H /* SimGrid's subarrays take the wrong cells */
enum { HAS_SUBARRAYS = 0 };
#else
enum { HAS_SUBARRAYS = 1 };
#endif

/* SimGrid builds a type only from ones that are committed. */
static MPI_Datatype committed(MPI_Datatype type)
{
    MPI_Type_commit(&type);
    return type;
}

static MPI_Datatype subarray_of(int axes, const toroid_mpi_array *array, const trd_patch *patch,
                                MPI_Datatype cell)
{
    int sizes[TOROID_GRID_AXES];
    int subsizes[TOROID_GRID_AXES];
    int starts[TOROID_GRID_AXES];
    for (int axis = 0; axis < axes; axis++) {
        sizes[axis] = (int)array->size[axis];
        subsizes[axis] = (int)patch->size[axis];
        starts[axis] = (int)(patch->start[axis] - array->start[axis]);
    }
    MPI_Datatype type;
    MPI_Type_create_subarray(axes, sizes, subsizes, starts,
                             array->column_major ? MPI_ORDER_FORTRAN : MPI_ORDER_C, cell, &type);
    return committed(type);
}

/* The same as nested vectors, which can also run backwards. Adds their start to `offset`. */
static MPI_Datatype vectors_of(int axes, const toroid_mpi_array *array, const trd_patch *patch,
                               MPI_Datatype cell, MPI_Aint *offset)
{
    MPI_Aint lower_bound;
    MPI_Aint stride;
    MPI_Type_get_extent(cell, &lower_bound, &stride);
    MPI_Datatype type = cell;
    for (int fastest = 0; fastest < axes; fastest++) {
        const int axis = array->column_major ? fastest : axes - 1 - fastest;
        const int64_t first = patch->start[axis] + (patch->reversed ? patch->size[axis] - 1 : 0);
        MPI_Datatype inner = type;
        MPI_Type_create_hvector((int)patch->size[axis], 1, patch->reversed ? -stride : stride,
                                inner, &type);
        MPI_Type_commit(&type);
        if (inner != cell) {
            MPI_Type_free(&inner);
        }
        *offset += (MPI_Aint)(first - array->start[axis]) * stride;
        stride *= (MPI_Aint)array->size[axis];
    }
    return type;
}

/* The arguments of MPI_Type_create_struct, with room for all the patches. */
typedef struct members {
    int *lengths;
    MPI_Aint *offsets;
    MPI_Datatype *types;
} members;

/* The patches of the first layer, then those of the second, and so on. */
static MPI_Datatype type_of_message(int axes, trd_patches patches, MPI_Datatype element,
                                    members room)
{
    MPI_Datatype cell;
    MPI_Aint lower_bound;
    MPI_Aint extent;
    MPI_Type_contiguous((int)TRD_MAX(patches.array->per_cell, 1), element, &cell);
    MPI_Type_commit(&cell);
    MPI_Type_get_extent(cell, &lower_bound, &extent);
    for (int axis = 0; axis < axes; axis++) {
        extent *= (MPI_Aint)patches.array->size[axis];
    }
    for (int at = 0; at < patches.count; at++) {
        room.lengths[at] = 1;
        const trd_patch *patch = &patches.list[at];
        room.offsets[at] = 0;
        room.types[at] = HAS_SUBARRAYS && !patch->reversed
                             ? subarray_of(axes, patches.array, patch, cell)
                             : vectors_of(axes, patches.array, patch, cell, &room.offsets[at]);
    }
    MPI_Datatype joined;
    MPI_Datatype all;
    MPI_Type_create_struct((int)patches.count, room.lengths, room.offsets, room.types, &joined);
    MPI_Type_commit(&joined);
    MPI_Type_create_hvector((int)TRD_MAX(patches.array->layers, 1), 1, extent, joined, &all);
    for (int at = 0; at < patches.count; at++) {
        MPI_Type_free(&room.types[at]);
    }
    MPI_Type_free(&joined);
    MPI_Type_free(&cell);
    return committed(all);
}

/* Takes the patches of a peer off the front of a list. */
static trd_patches take_patches(trd_patches *left, int peer)
{
    trd_patches taken = {left->array, left->list, 0};
    while (left->count > 0 && left->list->peer == peer) {
        left->list++;
        left->count--;
        taken.count++;
    }
    return taken;
}

static int first_peer(trd_patches patches)
{
    return patches.count > 0 ? patches.list->peer : INT_MAX;
}

static void list_peers(int axes, const trd_patches *patches, MPI_Datatype element, members room,
                       trd_messages *messages)
{
    trd_patches left[] = {patches[TRD_SENT], patches[TRD_RECEIVED]};
    for (; left[TRD_SENT].count + left[TRD_RECEIVED].count > 0; messages->peers++) {
        const int at = messages->peers;
        messages->ranks[at] = TRD_MIN(first_peer(left[TRD_SENT]), first_peer(left[TRD_RECEIVED]));
        for (int way = TRD_SENT; way <= TRD_RECEIVED; way++) {
            const trd_patches shared = take_patches(&left[way], messages->ranks[at]);
            messages->counts[way][at] = shared.count > 0;
            messages->types[way][at] =
                shared.count > 0 ? type_of_message(axes, shared, element, room) : MPI_BYTE;
        }
    }
}

#ifndef SMPI_H

/* The counts serve as weights, since GCC takes MPI_UNWEIGHTED for an array of no length. */
static void connect_peers(MPI_Comm comm, trd_messages *messages)
{
    MPI_Dist_graph_create_adjacent(comm, messages->peers, messages->ranks,
                                   messages->counts[TRD_RECEIVED], messages->peers, messages->ranks,
                                   messages->counts[TRD_SENT], MPI_INFO_NULL, 0, &messages->comm);
}

void trd_messages_start(trd_messages *messages, const void *sent, void *received)
{
    MPI_Ineighbor_alltoallw(sent, messages->counts[TRD_SENT], messages->zeros,
                            messages->types[TRD_SENT], received, messages->counts[TRD_RECEIVED],
                            messages->zeros, messages->types[TRD_RECEIVED], messages->comm,
                            &messages->requests[messages->pending++]);
}

#else /* SimGrid has no neighbourhood collectives, so it gets the messages that define them. */

static void connect_peers(MPI_Comm comm, trd_messages *messages)
{
    MPI_Comm_dup(comm, &messages->comm);
}

void trd_messages_start(trd_messages *messages, const void *sent, void *received)
{
    for (int at = 0; at < messages->peers; at++) {
        MPI_Irecv(received, messages->counts[TRD_RECEIVED][at], messages->types[TRD_RECEIVED][at],
                  messages->ranks[at], 0, messages->comm, &messages->requests[messages->pending++]);
        MPI_Isend(sent, messages->counts[TRD_SENT][at], messages->types[TRD_SENT][at],
                  messages->ranks[at], 0, messages->comm, &messages->requests[messages->pending++]);
    }
}

#endif

toroid_status trd_messages_open(trd_collective *collective, int axes, const trd_patches *patches,
                                MPI_Datatype element, trd_pool *pool, trd_messages *messages)
{
    const int64_t total = patches[TRD_SENT].count + patches[TRD_RECEIVED].count;
    const members room = {TRD_NEW(pool, total, int), TRD_NEW(pool, total, MPI_Aint),
                          TRD_NEW(pool, total, MPI_Datatype)};
    *messages = (trd_messages){
        .ranks = TRD_NEW(pool, total, int),
        .counts = {TRD_NEW(pool, total, int), TRD_NEW(pool, total, int)},
        .types = {TRD_NEW(pool, total, MPI_Datatype), TRD_NEW(pool, total, MPI_Datatype)},
        .zeros = TRD_NEW(pool, total, MPI_Aint),
        .requests = TRD_NEW(pool, 2 * total + 1, MPI_Request)};
    TRD_TRY(trd_agree_on_memory(collective, pool, "the messages"));
    list_peers(axes, patches, element, room, messages);
    connect_peers(collective->comm, messages);
    return TOROID_OK;
}

void trd_messages_wait(trd_messages *messages)
{
    while (messages->pending > 0) {
        MPI_Wait(&messages->requests[--messages->pending], MPI_STATUS_IGNORE);
    }
}

void trd_messages_close(trd_messages *messages)
{
    trd_messages_wait(messages);
    for (int way = TRD_SENT; way <= TRD_RECEIVED; way++) {
        for (int at = 0; at < messages->peers; at++) {
            if (messages->counts[way][at] > 0) {
                MPI_Type_free(&messages->types[way][at]);
            }
        }
    }
    MPI_Comm_free(&messages->comm);
}
