#include "distributed/local_block.h"

#include <limits.h>

#include "base/arithmetic.h"

trd_rows trd_rows_in(const trd_piece *piece, const trd_box *box)
{
    const int axes = piece->whole.axes;
    trd_rows rows = {.local = &piece->local.geometry};
    if (trd_intersect(axes, &piece->box, box, &rows.box)) {
        for (int axis = 0; axis < axes; axis++) {
            rows.place[axis] = rows.box.low[axis];
            rows.cell += (rows.box.low[axis] - piece->box.low[axis]) * rows.local->stride[axis];
            rows.length = rows.box.high[axis] - rows.box.low[axis];
        }
    }
    return rows;
}

void trd_next_row(trd_rows *rows)
{
    for (int axis = rows->local->axes - 2; axis >= 0; axis--) {
        rows->cell += rows->local->stride[axis];
        if (++rows->place[axis] < rows->box.high[axis]) {
            return;
        }
        rows->cell -= (rows->place[axis] - rows->box.low[axis]) * rows->local->stride[axis];
        rows->place[axis] = rows->box.low[axis];
    }
    rows->length = 0;
}

const double *trd_weights_of_row(const trd_piece *piece, const trd_rows *rows)
{
    trd_grid_span(piece->local.grid, rows->cell, rows->length, piece->row);
    trd_problem_weigh(&piece->local, rows->cell, rows->length, piece->row);
    return piece->row;
}

static toroid_status find_box(trd_piece *piece, const toroid_grid *grid, const int64_t *start,
                              toroid_error *error)
{
    const trd_geometry *whole = &piece->whole;
    if (grid->sparse || start == NULL) {
        return TRD_REFUSE(error, "a piece must be a dense grid, and needs a `start`");
    }
    if (grid->geometry.axes != whole->axes) {
        return TRD_REFUSE(error, "the piece has %d axes, but the whole grid has %d",
                          grid->geometry.axes, whole->axes);
    }
    for (int axis = 0; axis < whole->axes; axis++) {
        const int32_t side = grid->geometry.side[axis];
        if (grid->edges[axis] != NULL) {
            return TRD_REFUSE(error, "a piece cannot have edge weights; use the option \"halo\"");
        }
        if (start[axis] < 0 || start[axis] > whole->side[axis] - side) {
            return TRD_REFUSE(error,
                              "along axis %d, the piece's %" PRId32 " cells from %" PRId64
                              " on do not lie within the grid's %" PRId32,
                              axis, side, start[axis], whole->side[axis]);
        }
        if (grid->geometry.cells / side > INT_MAX) {
            return TRD_REFUSE(error, "a face of the piece has more than %d cells", INT_MAX);
        }
        piece->box.low[axis] = (int32_t)start[axis];
        piece->box.high[axis] = (int32_t)start[axis] + side;
    }
    return TOROID_OK;
}

static void mark_inner_edges(uint8_t *marks, const trd_geometry *geometry, int axis)
{
    const int64_t step = geometry->stride[axis];
    const int64_t inner = (geometry->side[axis] - 1) * step;
    for (uint8_t *line = marks; line < marks + geometry->cells; line += inner + step) {
        for (int64_t at = 0; at < inner; at++) {
            line[at] |= (uint8_t)((line[at] & line[at + step]) >> TRD_EXISTS_BIT << axis);
        }
    }
}

static void mark_cells(const trd_piece *piece)
{
    for (trd_rows rows = trd_rows_in(piece, &piece->box); rows.length > 0; trd_next_row(&rows)) {
        const double *weights = trd_weights_of_row(piece, &rows);
        uint8_t *marks = piece->marks + rows.cell;
        for (int32_t at = 0, length = rows.length; at < length; at++) {
            marks[at] = weights[at] >= 0 ? 1U << TRD_EXISTS_BIT : 0;
        }
    }
    for (int axis = 0; axis < piece->whole.axes; axis++) {
        mark_inner_edges(piece->marks, &piece->local.geometry, axis);
    }
}

toroid_status trd_piece_open(trd_piece *piece, const toroid_grid *grid, const int64_t *start,
                             const toroid_options *options, trd_run *run)
{
    trd_pool *pool = &piece->team->pool;
    toroid_error *error = &piece->team->error;
    piece->box_of = TRD_NEW(pool, piece->team->size, trd_box);
    if (grid == NULL) {
        return trd_pool_check(pool, "the ranks' boxes", error);
    }
    TRD_TRY(find_box(piece, grid, start, error));
    TRD_TRY(trd_problem_open(grid, options, &piece->local, error));
    TRD_TRY(
        trd_survey_piece(&piece->local, &piece->whole, piece->box.low, run, &piece->survey, error));
    piece->marks = TRD_NEW(pool, grid->geometry.cells, uint8_t);
    piece->row = TRD_NEW(pool, grid->geometry.row_length, double);
    TRD_TRY(trd_pool_check(pool, "the edges of the piece", error));
    mark_cells(piece);
    return TOROID_OK;
}

static toroid_status check_apart(const trd_piece *piece)
{
    trd_team *team = piece->team;
    for (int other = 0; other < team->rank; other++) {
        trd_box shared;
        if (trd_intersect(piece->whole.axes, &piece->box, &piece->box_of[other], &shared)) {
            int64_t cell = 0;
            for (int axis = 0; axis < piece->whole.axes; axis++) {
                cell += shared.low[axis] * piece->whole.stride[axis];
            }
            return TRD_REFUSE(&team->error, "its piece and that of rank %d both hold cell %s",
                              other, trd_cell_label(&piece->whole, cell).text);
        }
    }
    return TOROID_OK;
}

/* Room to exchange the marks of one face. */
typedef struct post {
    uint8_t *sent;
    uint8_t *received;
    MPI_Request *requests;
} post;

/* Edges from one rank's piece into another's: face `index` of the first along an axis, cut down to
 * what the second holds. False if there are none. */
static bool contact(const trd_piece *piece, int from, int to, int axis, int index, trd_face *shared)
{
    trd_face faces[TRD_MOST_FACES];
    if (index >= trd_box_faces(&piece->stencil, &piece->box_of[from], axis, faces) ||
        !trd_intersect(piece->whole.axes, &faces[index].outer, &piece->box_of[to],
                       &shared->outer)) {
        return false;
    }
    shared->inner = trd_face_source(&piece->stencil, &faces[index], &shared->outer);
    return true;
}

static void exchange_faces(const trd_piece *piece, int axis, int index, post room)
{
    const trd_team *team = piece->team;
    int posted = 0;
    for (int other = 0; other < team->size; other++) {
        trd_face shared;
        if (contact(piece, team->rank, other, axis, index, &shared)) {
            const int count = (int)trd_box_cells(&piece->whole, &shared.outer);
            MPI_Irecv(room.received, count, MPI_BYTE, other, axis, team->comm,
                      &room.requests[posted++]);
            room.received += count;
        }
        if (contact(piece, other, team->rank, axis, index, &shared)) {
            int count = 0;
            for (trd_rows rows = trd_rows_in(piece, &shared.outer); rows.length > 0;
                 trd_next_row(&rows)) {
                for (int32_t at = 0; at < rows.length; at++) {
                    room.sent[count++] = piece->marks[rows.cell + at];
                }
            }
            MPI_Isend(room.sent, count, MPI_BYTE, other, axis, team->comm,
                      &room.requests[posted++]);
            room.sent += count;
        }
    }
    for (int at = 0; at < posted; at++) {
        MPI_Wait(&room.requests[at], MPI_STATUS_IGNORE);
    }
}

static void mark_outer_edges(const trd_piece *piece, int axis, int index, const uint8_t *beyond)
{
    for (int other = 0; other < piece->team->size; other++) {
        trd_face shared;
        if (!contact(piece, piece->team->rank, other, axis, index, &shared)) {
            continue;
        }
        for (trd_rows rows = trd_rows_in(piece, &shared.inner); rows.length > 0;
             trd_next_row(&rows)) {
            uint8_t *marks = piece->marks + rows.cell;
            for (int32_t at = 0; at < rows.length; at++) {
                marks[at] |= (uint8_t)((marks[at] & *beyond++) >> TRD_EXISTS_BIT << axis);
            }
        }
    }
}

static toroid_status join(trd_piece *piece, trd_pool *scratch)
{
    trd_team *team = piece->team;
    const trd_geometry *local = &piece->local.geometry;
    int64_t face = 0;
    for (int axis = 0; axis < local->axes; axis++) {
        face = TRD_MAX(face, local->cells / local->side[axis]);
    }
    const post room = {TRD_NEW(scratch, face, uint8_t), TRD_NEW(scratch, face, uint8_t),
                       TRD_NEW(scratch, 2 * (int64_t)team->size, MPI_Request)};
    trd_survey *surveys = TRD_NEW(scratch, team->rank == TRD_ROOT ? team->size : 0, trd_survey);
    TRD_TRY(trd_agree_on_memory(team, scratch, "the faces of the piece"));

    const int bytes = sizeof(trd_box);
    MPI_Gather(&piece->box, bytes, MPI_BYTE, piece->box_of, bytes, MPI_BYTE, TRD_ROOT, team->comm);
    MPI_Bcast(piece->box_of, team->size * bytes, MPI_BYTE, TRD_ROOT, team->comm);
    TRD_TRY(trd_agree(team, check_apart(piece)));
    for (int axis = 0; axis < piece->whole.axes; axis++) {
        for (int index = 0; index < TRD_MOST_FACES; index++) {
            exchange_faces(piece, axis, index, room);
            mark_outer_edges(piece, axis, index, room.received);
        }
    }

    MPI_Gather(&piece->survey, sizeof *surveys, MPI_BYTE, surveys, sizeof *surveys, MPI_BYTE,
               TRD_ROOT, team->comm);
    piece->survey = trd_survey_of_no_piece(&piece->whole);
    for (int rank = 0; rank < team->size && team->rank == TRD_ROOT; rank++) {
        if (trd_box_cells(&piece->whole, &piece->box_of[rank]) > 0) {
            trd_survey_merge(&piece->survey, &surveys[rank]);
        }
    }
    return TOROID_OK;
}

toroid_status trd_pieces_join(trd_piece *piece)
{
    trd_pool scratch = {0};
    const toroid_status status = join(piece, &scratch);
    trd_pool_free(&scratch);
    return status;
}
