#include "distributed/queries.h"

#include <limits.h>

#include "base/arithmetic.h"
#include "base/text.h"
#include "partition/problem/loads.h"

typedef enum topic { DISMISSED, AMOUNTS, BLOCKS, SPREAD } topic;

enum { QUESTION, ANSWER };

/* One exchange. On the root it holds every rank's question and answer, one after another. */
typedef struct inquiry {
    const trd_piece *piece;
    topic topic;
    trd_pool *pool;
    trd_text questions;
    char *answers;
    int64_t *lengths; /* in bytes, per rank: of its question, and of its answer */
    int *counts[2];
    int *offsets[2];
} inquiry;

static void answer(const trd_piece *piece, topic asked, const void *question, int64_t length,
                   void *reply)
{
    if (asked == AMOUNTS) {
        for (int64_t at = 0; at < length / (int64_t)sizeof(trd_query); at++) {
            ((trd_amount *)reply)[at] = trd_answer_query(piece, (const trd_query *)question + at);
        }
    } else if (asked == BLOCKS) {
        trd_sum_blocks(piece, question, reply);
    } else {
        *(trd_spread *)reply = trd_spread_of_piece(piece, *(const int *)question);
    }
}

static toroid_status exchange(const inquiry *work, trd_pool *scratch)
{
    trd_team *team = work->piece->team;
    int64_t own[2];
    MPI_Scatter(work->lengths, 2, MPI_INT64_T, own, 2, MPI_INT64_T, TRD_ROOT, team->comm);
    char *question = TRD_NEW(scratch, own[QUESTION], char);
    char *reply = TRD_NEW(scratch, own[ANSWER], char);
    TRD_TRY(trd_agree_on_memory(team, scratch, "sums over the piece"));
    MPI_Scatterv(work->questions.bytes, work->counts[QUESTION], work->offsets[QUESTION], MPI_BYTE,
                 question, (int)own[QUESTION], MPI_BYTE, TRD_ROOT, team->comm);
    if (own[QUESTION] > 0) {
        answer(work->piece, work->topic, question, own[QUESTION], reply);
    }
    MPI_Gatherv(reply, (int)own[ANSWER], MPI_BYTE, work->answers, work->counts[ANSWER],
                work->offsets[ANSWER], MPI_BYTE, TRD_ROOT, team->comm);
    return TOROID_OK;
}

/* A failure reaches the root too, which decides what follows. */
void trd_serve_root(const trd_piece *piece)
{
    inquiry work = {.piece = piece};
    while ((work.topic = (topic)trd_await_root(piece->team, DISMISSED)) != DISMISSED) {
        trd_pool scratch = {0};
        exchange(&work, &scratch);
        trd_pool_free(&scratch);
    }
}

void trd_dismiss_ranks(const trd_piece *piece)
{
    trd_await_root(piece->team, DISMISSED);
}

static toroid_status open_inquiry(inquiry *work, const trd_piece *piece, topic asked,
                                  trd_pool *pool)
{
    const int64_t ranks = piece->team->size;
    *work = (inquiry){.piece = piece, .topic = asked, .pool = pool, .questions = {.pool = pool}};
    work->lengths = TRD_NEW(pool, 2 * ranks, int64_t);
    for (int way = QUESTION; way <= ANSWER; way++) {
        work->counts[way] = TRD_NEW(pool, ranks, int);
        work->offsets[way] = TRD_NEW(pool, ranks, int);
    }
    return trd_pool_check(pool, "the questions to the ranks", &piece->team->error);
}

/* Adds to a rank's question, and to the length of its answer. The ranks must come in order. */
static void add_question(inquiry *work, int64_t rank, const void *bytes, size_t length,
                         size_t answer_length)
{
    trd_text_append(&work->questions, bytes, (int64_t)length);
    work->lengths[2 * rank + QUESTION] += (int64_t)length;
    work->lengths[2 * rank + ANSWER] += (int64_t)answer_length;
}

static toroid_status ask(inquiry *work)
{
    trd_team *team = work->piece->team;
    int64_t total[] = {0, 0};
    for (int64_t at = 0; at < 2 * (int64_t)team->size; at++) {
        work->counts[at % 2][at / 2] = (int)work->lengths[at];
        work->offsets[at % 2][at / 2] = (int)total[at % 2];
        total[at % 2] += work->lengths[at];
        if (total[at % 2] > INT_MAX) {
            return TRD_FAIL(&team->error, TOROID_NO_MEMORY,
                            "rank 0 would gather more than 2 GB; ask for fewer parts, or lower "
                            "the option \"gather\"");
        }
    }
    work->answers = TRD_NEW(work->pool, total[ANSWER], char);
    TRD_TRY(trd_pool_check(work->pool, "the answers of the ranks", &team->error));
    trd_await_root(team, (int32_t)work->topic);
    trd_pool scratch = {0};
    const toroid_status status = exchange(work, &scratch);
    trd_pool_free(&scratch);
    return status;
}

static toroid_status ask_amounts(const trd_piece *piece, trd_boxes boxes, const int32_t *axis,
                                 trd_pool *scratch, trd_amount *amounts)
{
    const trd_boxes pieces = {piece->box_of, piece->team->size};
    const trd_overlaps shares = trd_overlaps_between(piece->whole.axes, pieces, boxes, scratch);
    inquiry work;
    TRD_TRY(open_inquiry(&work, piece, AMOUNTS, scratch));
    for (int64_t at = 0; at < shares.count; at++) {
        const trd_overlap *share = &shares.list[at];
        const trd_query query = {share->shared, axis != NULL ? axis[share->second] : TRD_OF_CELLS};
        add_question(&work, share->first, &query, sizeof query, sizeof *amounts);
    }
    TRD_TRY(ask(&work));
    const trd_amount *answers = (const trd_amount *)work.answers;
    for (int64_t at = 0; at < shares.count; at++) {
        amounts[shares.list[at].second].count += answers[at].count;
        amounts[shares.list[at].second].weight += answers[at].weight;
    }
    return TOROID_OK;
}

toroid_status trd_ask_amounts(const trd_piece *piece, trd_boxes boxes, const int32_t *axis,
                              trd_pool *pool, trd_amount **amounts)
{
    *amounts = TRD_NEW(pool, boxes.count, trd_amount);
    TRD_TRY(trd_pool_check(pool, "the sums over the boxes", &piece->team->error));
    trd_pool scratch = {0};
    const toroid_status status = ask_amounts(piece, boxes, axis, &scratch, *amounts);
    trd_pool_free(&scratch);
    return status;
}

/* The blocks that a rank's piece meets, as a box on the lattice. */
static trd_box blocks_of(const trd_piece *piece, const trd_cuts *lattice, int rank)
{
    const trd_box *box = &piece->box_of[rank];
    trd_box blocks = {0};
    for (int axis = 0; axis < piece->whole.axes && box->low[axis] < box->high[axis]; axis++) {
        const trd_cuts line = {{lattice->slabs[axis]}, {lattice->at[axis]}};
        blocks.low[axis] = (int32_t)trd_tile_of(1, &line, &box->low[axis]);
        blocks.high[axis] = (int32_t)trd_tile_of(1, &line, (int32_t[]){box->high[axis] - 1}) + 1;
    }
    return blocks;
}

/* Returns where the next rank's answer starts. */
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

static toroid_status ask_blocks(const trd_piece *piece, const trd_cuts *lattice, trd_pool *scratch,
                                double *sums)
{
    const int axes = piece->whole.axes;
    inquiry work;
    TRD_TRY(open_inquiry(&work, piece, BLOCKS, scratch));
    for (int rank = 0; rank < piece->team->size; rank++) {
        const trd_box blocks = blocks_of(piece, lattice, rank);
        const size_t count = (size_t)trd_box_cells(&piece->whole, &blocks);
        const size_t answer_length = count * (size_t)(TRD_BLOCK_EDGES + axes) * sizeof *sums;
        for (int axis = 0; axis < axes && count > 0; axis++) {
            const int32_t slabs = blocks.high[axis] - blocks.low[axis];
            add_question(&work, rank, &slabs, sizeof slabs, axis == 0 ? answer_length : 0);
            add_question(&work, rank, lattice->at[axis] + blocks.low[axis] + 1,
                         (size_t)slabs * sizeof slabs, 0);
        }
    }
    TRD_TRY(ask(&work));
    const double *reply = (const double *)work.answers;
    for (int rank = 0; rank < piece->team->size; rank++) {
        const trd_box blocks = blocks_of(piece, lattice, rank);
        reply = add_blocks(axes, lattice, &blocks, 0, 0, reply, sums);
    }
    return TOROID_OK;
}

toroid_status trd_ask_blocks(const trd_piece *piece, const trd_cuts *lattice, trd_pool *pool,
                             double **sums)
{
    const int axes = piece->whole.axes;
    *sums = TRD_NEW(pool, trd_tile_count(axes, lattice->slabs) * (TRD_BLOCK_EDGES + axes), double);
    TRD_TRY(trd_pool_check(pool, "the coarse grid", &piece->team->error));
    trd_pool scratch = {0};
    const toroid_status status = ask_blocks(piece, lattice, &scratch, *sums);
    trd_pool_free(&scratch);
    return status;
}

static toroid_status ask_spread(const trd_piece *piece, int degree, trd_pool *scratch,
                                trd_spread *spread)
{
    inquiry work;
    TRD_TRY(open_inquiry(&work, piece, SPREAD, scratch));
    for (int rank = 0; rank < piece->team->size; rank++) {
        add_question(&work, rank, &degree, sizeof degree, sizeof *spread);
    }
    TRD_TRY(ask(&work));
    const trd_spread *answers = (const trd_spread *)work.answers;
    for (int rank = 0; rank < piece->team->size; rank++) {
        spread->roots += answers[rank].roots;
        for (int axis = 0; axis < TRD_AXES; axis++) {
            spread->runs[axis] += answers[rank].runs[axis];
        }
    }
    return TOROID_OK;
}

toroid_status trd_ask_spread(const trd_piece *piece, int degree, trd_spread *spread)
{
    *spread = (trd_spread){0};
    trd_pool scratch = {0};
    const toroid_status status = ask_spread(piece, degree, &scratch, spread);
    trd_pool_free(&scratch);
    return status;
}
