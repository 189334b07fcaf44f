/* Moves of single nodes from part to part.
 *
 * The largest load is a poor guide, since most moves do not change it. So each part has a price
 * per unit of load, exp(bias + stiffness x load), and a move is judged by the two changes of load
 * at their prices. Dividing by the mean of the two prices keeps every border at one temperature.
 *
 * A move changes the loads of its two parts alone, unless neighbours cost something. So teams of
 * parts can work at once, each moving nodes among its own, and the order makes no difference. */
#ifndef TRD_PARTITION_FREE_MOVES_H
#define TRD_PARTITION_FREE_MOVES_H

#include "base/random.h"
#include "partition/free/state.h"

enum { TRD_DRAWS = 2048, TRD_BATCH = 256 };

typedef struct trd_price {
    double bias;
    double crowding; /* per cell over the cap */
    double toll;     /* per unit of weight away from home */
    double excess;   /* per unit of load over the target */
    int32_t team;
} trd_price;

/* Enough to turn down most moves without a look at the neighbours. */
typedef struct trd_grip {
    float hold; /* the node's edges into its own part, less those out of it */
    float heat; /* its temperature, over that of the round */
} trd_grip;

enum { TRD_LISTED = 1, TRD_VISITED = 2 };

/* What the teams share. Each writes only to its own parts and their nodes. */
typedef struct trd_arena {
    trd_free_state *state;
    trd_price *prices;
    trd_grip *grips;
    uint8_t *marks;
    bool connected;
    double temperature;
    double stiffness;
    double target;
    float draws[TRD_DRAWS + TRD_BATCH]; /* exponential variates */
} trd_arena;

typedef struct trd_team {
    trd_pool pool;
    trd_random random;
    int32_t number;
    const int32_t *parts;
    int32_t part_count;
    int32_t *border; /* every node of its parts that touches another part, and some that did */
    int64_t count;
    int64_t room;
} trd_team;

/* Sets a node's grip. True if it touches another part. */
bool trd_set_grip(const trd_arena *arena, int32_t node);

/* Puts a node on the team's border list. Running out of memory is noted in the team's pool. */
void trd_team_list(trd_team *team, int32_t node);

/* Sweeps the team's border until about `work` is done. */
void trd_team_work(const trd_arena *arena, trd_team *team, int64_t work);

#endif
