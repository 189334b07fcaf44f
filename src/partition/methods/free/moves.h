/* Moves of single nodes from part to part.
 *
 * The largest load is a poor guide, since most moves do not change it. So each part has a price
 * per unit of load, exp(bias + stiffness x load), and a move is judged by the two changes of load
 * at their prices. Dividing by the mean of the two prices keeps every border at one temperature.
 * With several phases, a part has a price in each, and the mean is that of the two parts' sums.
 *
 * A move changes the loads of its two parts alone, unless neighbours or links cost something. So
 * groups of parts can work at once, each moving nodes among its own, and the order makes no
 * difference. */
#ifndef TRD_PARTITION_METHODS_FREE_MOVES_H
#define TRD_PARTITION_METHODS_FREE_MOVES_H

#include "base/random.h"
#include "partition/methods/free/state.h"

enum { TRD_DRAWS = 2048, TRD_BATCH = 256, TRD_MOST_TOUCHED = 32 };

typedef struct trd_price {
    double bias;
    double cap_multiplier; /* per cell, for a part at the cap */
    double cell_stiffness; /* how that rises with each cell */
    double cap_penalty;    /* per cell over the cap */
    double migration_cost; /* per unit of weight away from home */
    int32_t group;
} trd_price;

/* Enough to turn down most moves without a look at the neighbours. */
typedef struct trd_cached_gain {
    float loss; /* the node's edges into its own part, less those out of it: minus the gain */
    float heat; /* its temperature, over that of the round */
} trd_cached_gain;

enum { TRD_LISTED = 1, TRD_VISITED = 2 };

/* What the groups share. Each writes only to its own parts and their nodes. */
typedef struct trd_annealing_state {
    trd_free_state *state;
    trd_price *prices;
    double *phase_biases; /* with several phases, per part and phase, in place of `bias` */
    double levels[TRD_MOST_PHASES]; /* the load at which a phase's price is that of its bias */
    trd_cached_gain *gains;
    uint8_t *marks;
    bool connected;
    double temperature;
    double stiffness;
    float draws[TRD_DRAWS + TRD_BATCH]; /* exponential variates */
} trd_annealing_state;

typedef struct trd_thread_group {
    trd_pool pool;
    trd_random random;
    int32_t number;
    const int32_t *parts;
    int32_t part_count;
    int32_t *border; /* every node of its parts that touches another part, and some that did */
    int64_t count;
    int64_t room;
    int64_t credit; /* of work; what one round overspends, the next goes without */
    int64_t peel_credit;
} trd_thread_group;

/* Sets a node's cached gain. True if it touches another part. */
bool trd_cache_gain(const trd_annealing_state *annealing, int32_t node);

/* Puts a node on the group's border list. Running out of memory is noted in the group's pool. */
void trd_group_list(trd_thread_group *group, int32_t node);

/* The same, unless it is on the list already. */
void trd_list_once(const trd_annealing_state *annealing, trd_thread_group *group, int32_t node);

/* Another group may be changing the owner, but only from one of its parts to another. */
static inline int32_t trd_owner_of(const trd_annealing_state *annealing, int32_t node)
{
    return __atomic_load_n(&annealing->state->owner[node], __ATOMIC_RELAXED);
}

typedef struct trd_move {
    int32_t node;
    int32_t from;
    int32_t to;
    double from_change; /* of the load, apart from the neighbours */
    double to_change;
} trd_move;

/* With several phases, a part's price in one of them, once its load there has changed. */
double trd_phase_price(const trd_annealing_state *annealing, int32_t part, int phase,
                       double change);

/* Fills in the changes, and returns what the move would cost at the present prices. */
double trd_judge_move(const trd_annealing_state *annealing, trd_move *step);

/* False if the move would empty its part, or might split one that must stay connected. */
bool trd_may_move(const trd_annealing_state *annealing, const trd_move *step);

/* The move must have been judged, and its node must be on the list. */
void trd_make_move(const trd_annealing_state *annealing, trd_thread_group *group,
                   const trd_move *step);

#endif
