/* The calls that send an array's cells as plans say: the halo exchange, and the move. */
#include <limits.h>

#include "base/arithmetic.h"
#include "base/random.h"
#include "messages.h"
#include "partition/output/halo.h"

struct toroid_mpi_exchange {
    trd_pool pool; /* owns the exchange too */
    trd_messages messages;
    bool has_part;
};

/* A plan, and this rank's array for it. */
typedef struct holding {
    const char *name; /* of the argument, for messages */
    toroid_halo halo;
    const toroid_mpi_array *array; /* NULL on a rank without a part */
} holding;

static toroid_status check_array(const holding *held, MPI_Datatype element, toroid_error *error)
{
    const toroid_mpi_array *array = held->array;
    if (array == NULL || element == MPI_DATATYPE_NULL) {
        return TRD_REFUSE(error, "`%s` is NULL on a rank that has a part",
                          array == NULL ? held->name : "element");
    }
    if (TRD_MIN(array->per_cell, array->layers) < 0 ||
        TRD_MAX(array->per_cell, array->layers) > INT_MAX) {
        return TRD_REFUSE(error, "`per_cell` and `layers` of `%s` must be from 0 to %d", held->name,
                          INT_MAX);
    }
    MPI_Aint lower_bound;
    MPI_Aint extent;
    MPI_Type_get_extent(element, &lower_bound, &extent);
    double bytes =
        (double)extent * (double)(TRD_MAX(array->per_cell, 1) * TRD_MAX(array->layers, 1));
    for (int axis = 0; axis < held->halo.tree.axes; axis++) {
        if (array->size[axis] < 1 || array->size[axis] > INT_MAX) {
            return TRD_REFUSE(error, "along axis %d, the size of `%s` must be from 1 to %d", axis,
                              held->name, INT_MAX);
        }
        bytes *= (double)array->size[axis];
    }
    return bytes > 0 && bytes < (double)PTRDIFF_MAX
               ? TOROID_OK
               : TRD_REFUSE(error, "`%s` would take %g bytes", held->name, bytes);
}

static toroid_status open_holding(trd_collective *collective, const toroid_plan *plan,
                                  const toroid_options *options, MPI_Datatype element,
                                  holding *held)
{
    toroid_error *error = &collective->error;
    TRD_TRY(trd_halo_make(plan, options, &collective->pool, &held->halo, error));
    if (held->halo.layout.parts > collective->size) {
        return TRD_REFUSE(error, "the plan has %" PRId32 " parts, and there are only %d ranks",
                          held->halo.layout.parts, collective->size);
    }
    if (collective->rank >= held->halo.layout.parts) {
        held->array = NULL;
        return TOROID_OK;
    }
    return check_array(held, element, error);
}

static uint64_t mix_in(uint64_t hash, int64_t value)
{
    return trd_mix(hash + (uint64_t)value + 1);
}

static uint64_t hash_of_halo(const toroid_halo *halo)
{
    const trd_stencil *stencil = &halo->stencil;
    uint64_t hash = stencil->corners;
    for (int axis = 0; axis < stencil->geometry.axes; axis++) {
        hash = mix_in(hash, stencil->geometry.side[axis]);
        hash = mix_in(mix_in(hash, stencil->boundary[axis]), stencil->width[axis]);
        for (int32_t part = 0; part < halo->layout.parts; part++) {
            const trd_box *box = &halo->layout.boxes[part];
            hash = mix_in(mix_in(hash, box->low[axis]), box->high[axis]);
        }
    }
    return hash;
}

/* Of what decides the contents of a message, and their order. */
static uint64_t hash_of_cells(const toroid_mpi_array *array, MPI_Datatype element)
{
    int bytes = 0;
    MPI_Type_size(element, &bytes);
    const uint64_t hash = mix_in(mix_in(0, bytes), array->column_major != 0);
    return mix_in(mix_in(hash, TRD_MAX(array->per_cell, 1)), TRD_MAX(array->layers, 1));
}

/* Collective. Rank 0 has a part in every plan, so it has an array. */
static toroid_status check_same_as_root(trd_collective *collective, const holding *held,
                                        MPI_Datatype element)
{
    const bool same_plan = trd_same_as_root(collective, hash_of_halo(&held->halo));
    const bool same_cells =
        trd_same_as_root(collective, held->array != NULL ? hash_of_cells(held->array, element) : 0);
    if (!same_plan) {
        return TRD_REFUSE(&collective->error,
                          "the boxes, the stencil or the fold for `%s` are not those of rank 0",
                          held->name);
    }
    if (!same_cells && held->array != NULL) {
        return TRD_REFUSE(&collective->error,
                          "the size of an element, or `per_cell`, `layers` or `column_major` of "
                          "`%s`, is not that of rank 0",
                          held->name);
    }
    return TOROID_OK;
}

static toroid_status check_room(const holding *held, const trd_patch *patch, toroid_error *error)
{
    for (int axis = 0; axis < held->halo.tree.axes; axis++) {
        const int64_t first = held->array->start[axis];
        const int64_t end = patch->start[axis] + patch->size[axis];
        if (patch->start[axis] < first || end - held->array->size[axis] > first) {
            return TRD_REFUSE(error,
                              "along axis %d, `%s` holds %" PRId64 " positions from %" PRId64
                              " on, but the plan needs those from %" PRId64 " to %" PRId64,
                              axis, held->name, held->array->size[axis], first, patch->start[axis],
                              end - 1);
        }
    }
    return TOROID_OK;
}

/* This rank's end of each exchange: the source, or else the start. */
static toroid_status list_patches(trd_collective *collective, const holding *held,
                                  trd_exchanges exchanges, bool of_source, trd_patches *patches)
{
    const trd_geometry *geometry = &held->halo.stencil.geometry;
    const trd_box *own = &held->halo.layout.boxes[collective->rank];
    *patches = (trd_patches){held->array, TRD_NEW(&collective->pool, exchanges.count, trd_patch),
                             exchanges.count};
    TRD_TRY(trd_pool_check(&collective->pool, "the exchanges", &collective->error));
    for (int64_t at = 0; at < exchanges.count; at++) {
        const toroid_exchange *row = &exchanges.rows[at];
        trd_patch *patch = &patches->list[at];
        patch->peer = of_source ? row->part : row->from;
        patch->reversed = of_source && row->mirrored;
        for (int axis = 0; axis < geometry->axes; axis++) {
            /* A box that wraps holds the grid's first cells at positions past its end. */
            const int64_t lap = row->source[axis] < own->low[axis] ? geometry->side[axis] : 0;
            patch->start[axis] = of_source ? row->source[axis] + lap : row->start[axis];
            patch->size[axis] = row->size[axis];
        }
        TRD_TRY(check_room(held, patch, &collective->error));
    }
    return TOROID_OK;
}

static toroid_status list_halo(trd_collective *collective, const holding *held,
                               trd_patches *patches)
{
    if (held->array == NULL) {
        return TOROID_OK;
    }
    const trd_exchanges sent = trd_halo_sends(&held->halo, collective->rank, &collective->pool);
    const trd_exchanges received =
        trd_halo_receives(&held->halo, collective->rank, &collective->pool);
    TRD_TRY(list_patches(collective, held, sent, true, &patches[TRD_SENT]));
    return list_patches(collective, held, received, false, &patches[TRD_RECEIVED]);
}

static toroid_status create(trd_collective *collective, const toroid_plan *plan, holding *held,
                            MPI_Datatype element, const toroid_options *options, trd_pool *pool,
                            toroid_mpi_exchange **exchange)
{
    if (exchange == NULL) {
        return trd_agree(collective, TRD_REFUSE(&collective->error, "`exchange` is NULL"));
    }
    trd_patches patches[2] = {0};
    TRD_TRY(trd_agree(collective, open_holding(collective, plan, options, element, held)));
    TRD_TRY(trd_agree(collective, check_same_as_root(collective, held, element)));
    TRD_TRY(trd_agree(collective, list_halo(collective, held, patches)));
    toroid_mpi_exchange *made = TRD_NEW(pool, 1, toroid_mpi_exchange);
    TRD_TRY(trd_agree_on_memory(collective, pool, "the exchange"));
    TRD_TRY(trd_messages_open(collective, held->halo.tree.axes, patches, element, pool,
                              &made->messages));
    made->has_part = held->array != NULL;
    made->pool = *pool;
    *exchange = made;
    return TOROID_OK;
}

toroid_status toroid_mpi_exchange_create(MPI_Comm comm, const toroid_plan *plan,
                                         const toroid_mpi_array *array, MPI_Datatype element,
                                         const toroid_options *options,
                                         toroid_mpi_exchange **exchange, toroid_error *error)
{
    if (exchange != NULL) {
        *exchange = NULL;
    }
    trd_collective collective;
    TRD_TRY(trd_collective_open(comm, &collective, error));
    trd_pool pool = {0};
    holding held = {.name = "array", .array = array};
    const toroid_status status =
        create(&collective, plan, &held, element, options, &pool, exchange);
    if (status != TOROID_OK) {
        trd_pool_free(&pool);
    }
    return trd_collective_close(&collective, status, error);
}

static toroid_status check_usable(const toroid_mpi_exchange *exchange, toroid_error *error)
{
    if (!trd_mpi_is_running()) {
        return TRD_REFUSE(error, "this call belongs between MPI_Init and MPI_Finalize");
    }
    return exchange != NULL ? TOROID_OK : TRD_REFUSE(error, "`exchange` is NULL");
}

toroid_status toroid_mpi_exchange_start(toroid_mpi_exchange *exchange, void *values,
                                        toroid_error *error)
{
    TRD_TRY(check_usable(exchange, error));
    if (values == NULL && exchange->has_part) {
        return TRD_REFUSE(error, "`values` is NULL on a rank that has a part");
    }
    trd_messages_wait(&exchange->messages);
    trd_messages_start(&exchange->messages, values, values);
    return TOROID_OK;
}

toroid_status toroid_mpi_exchange_wait(toroid_mpi_exchange *exchange, toroid_error *error)
{
    TRD_TRY(check_usable(exchange, error));
    trd_messages_wait(&exchange->messages);
    return TOROID_OK;
}

void toroid_mpi_exchange_free(toroid_mpi_exchange *exchange)
{
    if (exchange == NULL) {
        return;
    }
    if (trd_mpi_is_running()) {
        trd_messages_close(&exchange->messages);
    }
    trd_pool pool = exchange->pool;
    trd_pool_free(&pool);
}

static toroid_status check_move(const holding *held, const void *sent, const void *received,
                                MPI_Datatype element, toroid_error *error)
{
    const trd_geometry *before = &held[TRD_SENT].halo.stencil.geometry;
    const trd_geometry *after = &held[TRD_RECEIVED].halo.stencil.geometry;
    const bool sends = held[TRD_SENT].array != NULL;
    const bool receives = held[TRD_RECEIVED].array != NULL;
    if (!trd_same_sides(before, after)) {
        return TRD_REFUSE(error, "the earlier plan is for a %s grid, and the new one for %s",
                          trd_sides_label(before->axes, before->side).text,
                          trd_sides_label(after->axes, after->side).text);
    }
    if ((sends && sent == NULL) || (receives && received == NULL)) {
        return TRD_REFUSE(error, "`%s` is NULL on a rank that has a part",
                          sends && sent == NULL ? "earlier_values" : "values");
    }
    if (sends && receives && sent == received) {
        return TRD_REFUSE(error, "an array cannot move in place; give `values` room of its own");
    }
    if (sends && receives &&
        hash_of_cells(held[TRD_SENT].array, element) !=
            hash_of_cells(held[TRD_RECEIVED].array, element)) {
        return TRD_REFUSE(error, "the two arrays differ in `per_cell`, `layers` or `column_major`");
    }
    return TOROID_OK;
}

/* Each end of a move splits its own box among the other plan's boxes, and so finds the same cells.
 */
static toroid_status list_move(trd_collective *collective, const holding *held,
                               trd_patches *patches)
{
    for (int way = TRD_SENT; way <= TRD_RECEIVED; way++) {
        if (held[way].array != NULL) {
            const trd_exchanges shared = trd_box_from_other_plan(
                &held[way].halo, collective->rank, &held[!way].halo, &collective->pool);
            TRD_TRY(list_patches(collective, &held[way], shared, false, &patches[way]));
        }
    }
    return TOROID_OK;
}

static toroid_status move(trd_collective *collective, const toroid_plan *const *plans,
                          holding *held, const void *sent, void *received, MPI_Datatype element)
{
    for (int way = TRD_SENT; way <= TRD_RECEIVED; way++) {
        TRD_TRY(
            trd_agree(collective, open_holding(collective, plans[way], NULL, element, &held[way])));
        TRD_TRY(trd_agree(collective, check_same_as_root(collective, &held[way], element)));
    }
    trd_patches patches[2] = {0};
    trd_messages messages;
    TRD_TRY(trd_agree(collective, check_move(held, sent, received, element, &collective->error)));
    TRD_TRY(trd_agree(collective, list_move(collective, held, patches)));
    TRD_TRY(trd_messages_open(collective, held->halo.tree.axes, patches, element, &collective->pool,
                              &messages));
    trd_messages_start(&messages, sent, received);
    trd_messages_close(&messages);
    return TOROID_OK;
}

toroid_status toroid_mpi_move(MPI_Comm comm, const toroid_plan *earlier,
                              const toroid_mpi_array *earlier_array, const void *earlier_values,
                              const toroid_plan *plan, const toroid_mpi_array *array, void *values,
                              MPI_Datatype element, toroid_error *error)
{
    trd_collective collective;
    TRD_TRY(trd_collective_open(comm, &collective, error));
    const toroid_plan *const plans[] = {earlier, plan};
    holding held[] = {{.name = "earlier_array", .array = earlier_array},
                      {.name = "array", .array = array}};
    const toroid_status status = move(&collective, plans, held, earlier_values, values, element);
    return trd_collective_close(&collective, status, error);
}
