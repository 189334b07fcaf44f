#include "distributed/queries.h"

#include <limits.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "partition/problem/loads.h"

typedef enum topic { DISMISSED, AMOUNTS, BLOCKS, ENTROPY_SUMS, TOPICS } topic;

enum { QUERY, REPLY };

/* One exchange. On the root it holds every rank's query and reply, one after another. */
typedef struct query_batch {
    const trd_local_block *local_block;
    topic topic;
    trd_pool *pool;
    trd_text queries;
    char *replies;
    int64_t *lengths; /* in bytes, per rank: of its query, and of its reply */
    int *counts[2];
    int *offsets[2];
} query_batch;

static void make_reply(const trd_local_block *local_block, topic asked, const void *query,
                       int64_t length, void *reply)
{
    if (asked == AMOUNTS) {
        for (int64_t at = 0; at < length / (int64_t)sizeof(trd_query); at++) {
            ((trd_amount *)reply)[at] =
                trd_reply_to_query(local_block, (const trd_query *)query + at);
        }
    } else if (asked == BLOCKS) {
        trd_sum_blocks(local_block, query, reply);
    } else {
        *(trd_entropy_sums *)reply = trd_local_entropy_sums(local_block, *(const int *)query);
    }
}

static toroid_status exchange(const query_batch *work, trd_pool *scratch)
{
    trd_collective *collective = work->local_block->collective;
    int64_t own[2];
    MPI_Scatter(work->lengths, 2, MPI_INT64_T, own, 2, MPI_INT64_T, TRD_ROOT, collective->comm);
    char *query = TRD_NEW(scratch, own[QUERY], char);
    char *reply = TRD_NEW(scratch, own[REPLY], char);
    TRD_TRY(trd_agree_on_memory(collective, scratch, "sums over the piece"));
    MPI_Scatterv(work->queries.bytes, work->counts[QUERY], work->offsets[QUERY], MPI_BYTE, query,
                 (int)own[QUERY], MPI_BYTE, TRD_ROOT, collective->comm);
    if (own[QUERY] > 0) {
        make_reply(work->local_block, work->topic, query, own[QUERY], reply);
    }
    MPI_Gatherv(reply, (int)own[REPLY], MPI_BYTE, work->replies, work->counts[REPLY],
                work->offsets[REPLY], MPI_BYTE, TRD_ROOT, collective->comm);
    return TOROID_OK;
}

/* A failure reaches the root too, which decides what follows. */
void trd_serve_root(const trd_local_block *local_block)
{
    for (int32_t word; (word = trd_await_root(local_block->collective, DISMISSED)) != DISMISSED;) {
        const trd_local_block asked =
            word < TOPICS ? *local_block : trd_local_block_of_phase(local_block, word / TOPICS - 1);
        const query_batch work = {.local_block = &asked, .topic = (topic)(word % TOPICS)};
        trd_pool scratch = {0};
        exchange(&work, &scratch);
        trd_pool_free(&scratch);
    }
}

void trd_dismiss_ranks(const trd_local_block *local_block)
{
    trd_await_root(local_block->collective, DISMISSED);
}

static toroid_status open_batch(query_batch *work, const trd_local_block *local_block, topic asked,
                                trd_pool *pool)
{
    const int64_t ranks = local_block->collective->size;
    *work = (query_batch){
        .local_block = local_block, .topic = asked, .pool = pool, .queries = {.pool = pool}};
    work->lengths = TRD_NEW(pool, 2 * ranks, int64_t);
    for (int way = QUERY; way <= REPLY; way++) {
        work->counts[way] = TRD_NEW(pool, ranks, int);
        work->offsets[way] = TRD_NEW(pool, ranks, int);
    }
    return trd_pool_check(pool, "the queries to the ranks", &local_block->collective->error);
}

/* Adds to a rank's query, and to the length of its reply. The ranks must come in order. */
static void add_query(query_batch *work, int64_t rank, const void *bytes, size_t length,
                      size_t reply_length)
{
    trd_text_append(&work->queries, bytes, (int64_t)length);
    work->lengths[2 * rank + QUERY] += (int64_t)length;
    work->lengths[2 * rank + REPLY] += (int64_t)reply_length;
}

static toroid_status ask(query_batch *work)
{
    trd_collective *collective = work->local_block->collective;
    int64_t total[] = {0, 0};
    for (int64_t at = 0; at < 2 * (int64_t)collective->size; at++) {
        work->counts[at % 2][at / 2] = (int)work->lengths[at];
        work->offsets[at % 2][at / 2] = (int)total[at % 2];
        total[at % 2] += work->lengths[at];
        if (total[at % 2] > INT_MAX) {
            return TRD_FAIL(&collective->error, TOROID_NO_MEMORY,
                            "rank 0 would gather more than 2 GB; ask for fewer parts, or lower "
                            "the option \"gather\"");
        }
    }
    work->replies = TRD_NEW(work->pool, total[REPLY], char);
    TRD_TRY(trd_pool_check(work->pool, "the replies of the ranks", &collective->error));
    trd_await_root(collective, (int32_t)work->topic + TOPICS * work->local_block->only_phase);
    trd_pool scratch = {0};
    const toroid_status status = exchange(work, &scratch);
    trd_pool_free(&scratch);
    return status;
}

static toroid_status ask_amounts(const trd_local_block *local_block, trd_boxes boxes,
                                 const int32_t *axis, trd_pool *scratch, trd_amount *amounts)
{
    const trd_boxes pieces = {local_block->box_of, local_block->collective->size};
    const trd_overlaps shares =
        trd_overlaps_between(local_block->whole.axes, pieces, boxes, scratch);
    query_batch work;
    TRD_TRY(open_batch(&work, local_block, AMOUNTS, scratch));
    for (int64_t at = 0; at < shares.count; at++) {
        const trd_overlap *share = &shares.list[at];
        const trd_query box_query = {share->shared,
                                     axis != NULL ? axis[share->second] : TRD_OF_CELLS};
        add_query(&work, share->first, &box_query, sizeof box_query, sizeof *amounts);
    }
    TRD_TRY(ask(&work));
    const trd_amount *replies = (const trd_amount *)work.replies;
    for (int64_t at = 0; at < shares.count; at++) {
        trd_amount_add(&amounts[shares.list[at].second], &replies[at]);
    }
    return TOROID_OK;
}

toroid_status trd_ask_amounts(const trd_local_block *local_block, trd_boxes boxes,
                              const int32_t *axis, trd_pool *pool, trd_amount **amounts)
{
    *amounts = TRD_NEW(pool, boxes.count, trd_amount);
    TRD_TRY(trd_pool_check(pool, "the sums over the boxes", &local_block->collective->error));
    trd_pool scratch = {0};
    const toroid_status status = ask_amounts(local_block, boxes, axis, &scratch, *amounts);
    trd_pool_free(&scratch);
    return status;
}

/* The blocks that a rank's local block meets, as a box on the lattice. */
static trd_box blocks_of(const trd_local_block *local_block, const trd_cuts *lattice, int rank)
{
    const trd_box *box = &local_block->box_of[rank];
    trd_box blocks = {0};
    for (int axis = 0; axis < local_block->whole.axes && box->low[axis] < box->high[axis]; axis++) {
        const trd_cuts line = {{lattice->slabs[axis]}, {lattice->at[axis]}};
        blocks.low[axis] = (int32_t)trd_tile_of(1, &line, &box->low[axis]);
        blocks.high[axis] = (int32_t)trd_tile_of(1, &line, (int32_t[]){box->high[axis] - 1}) + 1;
    }
    return blocks;
}

/* Returns where the next rank's reply starts. */
static const double *add_blocks(int axes, const trd_cuts *lattice, const trd_box *blocks, int axis,
                                int64_t line, const double *reply, double *sums)
{
    const int64_t channels = TRD_BLOCK_EDGES + axes;
    const int64_t first = line * lattice->slabs[axis] + blocks->low[axis];
    const int64_t count = blocks->high[axis] - blocks->low[axis];
    if (axis == axes - 1) {
        for (int64_t at = 0; at < count * channels; at++) {
            sums[first * channels + at] += reply[at];
        }
        return reply + count * channels;
    }
    for (int64_t at = 0; at < count; at++) {
        reply = add_blocks(axes, lattice, blocks, axis + 1, first + at, reply, sums);
    }
    return reply;
}

static toroid_status ask_blocks(const trd_local_block *local_block, const trd_cuts *lattice,
                                trd_pool *scratch, double *sums)
{
    const int axes = local_block->whole.axes;
    query_batch work;
    TRD_TRY(open_batch(&work, local_block, BLOCKS, scratch));
    for (int rank = 0; rank < local_block->collective->size; rank++) {
        const trd_box blocks = blocks_of(local_block, lattice, rank);
        const size_t count = (size_t)trd_box_cells(&local_block->whole, &blocks);
        const size_t reply_length = count * (size_t)(TRD_BLOCK_EDGES + axes) * sizeof *sums;
        for (int axis = 0; axis < axes && count > 0; axis++) {
            const int32_t slabs = blocks.high[axis] - blocks.low[axis];
            add_query(&work, rank, &slabs, sizeof slabs, axis == 0 ? reply_length : 0);
            add_query(&work, rank, lattice->at[axis] + blocks.low[axis] + 1,
                      (size_t)slabs * sizeof slabs, 0);
        }
    }
    TRD_TRY(ask(&work));
    const double *reply = (const double *)work.replies;
    for (int rank = 0; rank < local_block->collective->size; rank++) {
        const trd_box blocks = blocks_of(local_block, lattice, rank);
        reply = add_blocks(axes, lattice, &blocks, 0, 0, reply, sums);
    }
    return TOROID_OK;
}

toroid_status trd_ask_blocks(const trd_local_block *local_block, const trd_cuts *lattice,
                             trd_pool *pool, double **sums)
{
    const int axes = local_block->whole.axes;
    *sums = TRD_NEW(pool, trd_tile_count(axes, lattice->slabs) * (TRD_BLOCK_EDGES + axes), double);
    TRD_TRY(trd_pool_check(pool, "the coarse grid", &local_block->collective->error));
    trd_pool scratch = {0};
    const toroid_status status = ask_blocks(local_block, lattice, &scratch, *sums);
    trd_pool_free(&scratch);
    return status;
}

static toroid_status ask_entropy_sums(const trd_local_block *local_block, int degree,
                                      trd_pool *scratch, trd_entropy_sums *entropy_sums)
{
    query_batch work;
    TRD_TRY(open_batch(&work, local_block, ENTROPY_SUMS, scratch));
    for (int rank = 0; rank < local_block->collective->size; rank++) {
        add_query(&work, rank, &degree, sizeof degree, sizeof *entropy_sums);
    }
    TRD_TRY(ask(&work));
    const trd_entropy_sums *replies = (const trd_entropy_sums *)work.replies;
    for (int rank = 0; rank < local_block->collective->size; rank++) {
        entropy_sums->roots += replies[rank].roots;
        for (int axis = 0; axis < TRD_AXES; axis++) {
            entropy_sums->runs[axis] += replies[rank].runs[axis];
        }
    }
    return TOROID_OK;
}

toroid_status trd_ask_entropy_sums(const trd_local_block *local_block, int degree,
                                   trd_entropy_sums *entropy_sums)
{
    *entropy_sums = (trd_entropy_sums){0};
    trd_pool scratch = {0};
    const toroid_status status = ask_entropy_sums(local_block, degree, &scratch, entropy_sums);
    trd_pool_free(&scratch);
    return status;
}
