/* Boxes of an array that a rank sends and receives together, as one neighbourhood collective. */
#ifndef TRD_MPI_MESSAGES_H
#define TRD_MPI_MESSAGES_H

#include "collective.h"

/* A box of positions in the grid, which this rank's array holds. */
typedef struct trd_patch {
    int peer;
    bool reversed; /* along every axis */
    int64_t start[TOROID_GRID_AXES];
    int64_t size[TOROID_GRID_AXES];
} trd_patch;

/* Ascending by peer. Two ranks list the patches that they share in the same order. */
typedef struct trd_patches {
    const toroid_mpi_array *array; /* which holds them all; NULL only if there are none */
    trd_patch *list;
    int64_t count;
} trd_patches;

enum { TRD_SENT, TRD_RECEIVED };

/* One message each way for each peer, which may be empty: MPICH 4.0 loses messages where a rank has
 * more sources than destinations, or fewer. */
typedef struct trd_messages {
    MPI_Comm comm;
    int peers;
    int *ranks;
    int *counts[2];         /* sent and received: 1, or 0 for an empty message */
    MPI_Datatype *types[2]; /* each of a whole message, from the array's start */
    MPI_Aint *zeros;        /* so these are the displacements */
    MPI_Request *requests;
    int pending;
} trd_messages;

/* Collective. `patches` are those sent and those received. The messages live in `pool`. After a
 * failure there is nothing to close. */
toroid_status trd_messages_open(trd_collective *collective, int axes, const trd_patches *patches,
                                MPI_Datatype element, trd_pool *pool, trd_messages *messages);

void trd_messages_start(trd_messages *messages, const void *sent, void *received);
void trd_messages_wait(trd_messages *messages);

/* Collective. Waits first. */
void trd_messages_close(trd_messages *messages);

#endif
