/* The traffic of a tile plan. In a product, each block goes to the other owners in its row and in
 * its column. In a factorisation, a block before the diagonal goes to the owners of those after it;
 * Cholesky's rows turn at the diagonal and run down the column. */
#include <math.h>

#include "base/arithmetic.h"
#include "place/pattern/pattern.h"
#include "plan/plan.h"

enum { MOST_PROCESSORS = 4096, MOST_BLOCKS = 1 << 24 };

typedef struct tiling {
    int32_t ranks;
    double *sent; /* from row to column */
    bool product;
    bool cholesky;
    int32_t side[2]; /* rows and columns of blocks */
    int32_t *owners;
    int32_t *members; /* of the line in hand */
    bool *is_member;
} tiling;

static toroid_status read_owners(const trd_field *root, trd_pool *pool, tiling *plan,
                                 toroid_error *error)
{
    const double rows = trd_number_at(root, "problem.blocks.0");
    const double columns = trd_number_at(root, "problem.blocks.1");
    const trd_field *values = trd_field_of_kind(root, "blocks.owners.values", TRD_FIELD_INTS);
    const trd_field *lengths = trd_field_of_kind(root, "blocks.owners.lengths", TRD_FIELD_INTS);
    bool sound = rows >= 1 && columns >= 1 && rows * columns <= MOST_BLOCKS &&
                 (!plan->cholesky || rows == columns) && values != NULL && lengths != NULL &&
                 values->count == lengths->count;
    plan->side[0] = sound ? (int32_t)rows : 0;
    plan->side[1] = sound ? (int32_t)columns : 0;
    const int32_t blocks = plan->side[0] * plan->side[1];
    plan->owners = TRD_NEW(pool, blocks, int32_t);
    TRD_TRY(trd_pool_check(pool, "the owners", error));
    int32_t filled = 0;
    for (int64_t run = 0; sound && run < values->count; run++) {
        sound = values->ints[run] >= 0 && values->ints[run] < plan->ranks &&
                lengths->ints[run] >= 1 && lengths->ints[run] <= blocks - filled;
        for (int64_t at = 0; sound && at < lengths->ints[run]; at++) {
            plan->owners[filled++] = (int32_t)values->ints[run];
        }
    }
    return sound && filled == blocks
               ? TOROID_OK
               : TRD_REFUSE(error, "\"blocks.owners\" must give each block one processor");
}

static int32_t owner_at(const tiling *plan, int axis, int32_t line, int32_t at)
{
    const bool down = plan->cholesky ? at > line : axis == 1;
    return plan->owners[down ? at * plan->side[1] + line : line * plan->side[1] + at];
}

static void send_block(const tiling *plan, int32_t owner, int32_t members)
{
    for (int32_t at = 0; at < members; at++) {
        plan->sent[owner * plan->ranks + plan->members[at]]++;
    }
}

static void send_along(const tiling *plan, int axis, int32_t line)
{
    int32_t members = 0;
    for (int32_t at = plan->side[!axis] - 1; at >= 0; at--) {
        const int32_t owner = owner_at(plan, axis, line, at);
        if (!plan->is_member[owner]) {
            plan->is_member[owner] = true;
            plan->members[members++] = owner;
        }
        if (!plan->product && at < line) {
            send_block(plan, owner, members);
        }
    }
    for (int32_t at = 0; at < plan->side[!axis] && plan->product; at++) {
        send_block(plan, owner_at(plan, axis, line, at), members);
    }
    while (members > 0) {
        plan->is_member[plan->members[--members]] = false;
    }
}

static toroid_status send_blocks(const trd_field *root, trd_pool *pool, tiling *plan,
                                 toroid_error *error)
{
    plan->members = TRD_NEW(pool, plan->ranks, int32_t);
    plan->is_member = TRD_NEW(pool, plan->ranks, bool);
    TRD_TRY(read_owners(root, pool, plan, error));
    for (int axis = 0; axis < (plan->cholesky ? 1 : 2); axis++) {
        for (int32_t line = 0; line < plan->side[axis]; line++) {
            send_along(plan, axis, line);
        }
    }
    return TOROID_OK;
}

/* One box or two, each as x, y, width and height, and the span of them all on each axis. */
typedef struct zone {
    double box[2][4];
    double low[2];
    double high[2];
} zone;

static bool read_zone(const trd_field *field, zone *read)
{
    *read = (zone){.low = {1, 1}};
    bool sound = field->kind == TRD_FIELD_LIST && field->count >= 1 && field->count <= 2;
    for (int piece = 0; sound && piece < field->count; piece++) {
        double *box = read->box[piece];
        sound = trd_is_packed(field->items[piece]) && field->items[piece]->count == 4;
        for (int at = 0; sound && at < 4; at++) {
            box[at] = trd_packed_number(field->items[piece], at);
            sound = box[at] >= 0 && box[at] <= 1 + 1e-9;
        }
        for (int axis = 0; axis < 2; axis++) {
            read->low[axis] = fmin(read->low[axis], box[axis]);
            read->high[axis] = fmax(read->high[axis], box[axis] + box[2 + axis]);
        }
    }
    return sound;
}

/* The area of `from` in the rows of `to`, and that in its columns. */
static double area_sent(const zone *from, const zone *to)
{
    double area = 0;
    for (int at = 0; at < 4; at++) {
        const double *box = from->box[at / 2];
        const int axis = at % 2;
        const double shared =
            TRD_MIN(box[axis] + box[2 + axis], to->high[axis]) - TRD_MAX(box[axis], to->low[axis]);
        area += shared > 1e-12 ? shared * box[2 + !axis] : 0;
    }
    return area;
}

static toroid_status send_areas(const trd_field *root, trd_pool *pool, const tiling *plan,
                                toroid_error *error)
{
    const trd_field *listed = trd_field_of_kind(root, "zones", TRD_FIELD_LIST);
    if (listed == NULL || listed->count != plan->ranks) {
        return TRD_REFUSE(error, "\"zones\" must have a zone for each of the %d processors",
                          plan->ranks);
    }
    zone *zones = TRD_NEW(pool, plan->ranks, zone);
    TRD_TRY(trd_pool_check(pool, "the zones", error));
    for (int32_t at = 0; at < plan->ranks; at++) {
        if (!read_zone(listed->items[at], &zones[at])) {
            return TRD_REFUSE(error, "zone %d must list one or two boxes in the unit square", at);
        }
    }
    for (int32_t at = 0; at < plan->ranks * plan->ranks; at++) {
        plan->sent[at] = area_sent(&zones[at / plan->ranks], &zones[at % plan->ranks]);
    }
    return TOROID_OK;
}

static toroid_status use_tiling(toroid_pattern *pattern, const trd_field *root, int32_t ranks,
                                trd_pool *pool, toroid_error *error)
{
    const bool lu = trd_number_at(root, "options.lu") == 1;
    const bool cholesky = trd_number_at(root, "options.cholesky") == 1;
    const bool blocks = trd_field_at(root, "blocks") != NULL;
    tiling plan = {.ranks = ranks,
                   .sent = TRD_NEW(pool, (int64_t)ranks * ranks, double),
                   .product = !lu && !cholesky,
                   .cholesky = cholesky};
    TRD_TRY(trd_pool_check(pool, "the traffic", error));
    TRD_TRY(blocks ? send_blocks(root, pool, &plan, error) : send_areas(root, pool, &plan, error));
    trd_messages messages = {.pool = &pattern->pool};
    for (int32_t at = 0; at < ranks * ranks; at++) {
        trd_add_message(&messages, at / ranks, at % ranks, plan.sent[at]);
    }
    return trd_pattern_use(pattern, ranks, &messages,
                           cholesky ? "the blocks sent in Cholesky"
                           : lu     ? "the blocks sent in LU"
                           : blocks ? "the blocks sent in a matrix product"
                                    : "the shares of a matrix sent in a product",
                           error);
}

toroid_status trd_pattern_use_tiling(toroid_pattern *pattern, const toroid_plan *plan,
                                     int64_t ranks, toroid_error *error)
{
    TRD_TRY(trd_check_ranks(ranks, error));
    if (ranks > MOST_PROCESSORS) {
        return TRD_REFUSE(error,
                          "the tile plan has %" PRId64 " processors, but a pattern can be made "
                          "from at most %d",
                          ranks, MOST_PROCESSORS);
    }
    trd_pool pool = {0};
    const toroid_status status = use_tiling(pattern, &plan->root, (int32_t)ranks, &pool, error);
    trd_pool_free(&pool);
    return status;
}
