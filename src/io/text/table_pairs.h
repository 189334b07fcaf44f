/* Tables with a row for each pair: edges, messages or measured links. */
#ifndef TRD_IO_TABLE_PAIRS_H
#define TRD_IO_TABLE_PAIRS_H

#include "io/text/table.h"

#define TRD_SENDERS                                                                                \
    "src|source|from|sender|origin|tail|start|u|node1|vertex1|id1|fromnode|fromnodeid|parent|"     \
    "node_a"
#define TRD_RECEIVERS                                                                              \
    "dst|dest|destination|to|receiver|target|head|end|v|node2|vertex2|id2|tonode|tonodeid|child|"  \
    "node_b"

typedef struct trd_pairs {
    trd_table *table;
    int64_t end[2]; /* the columns of the sender and the receiver */
    bool named;     /* the header names them */
    int64_t value;  /* the column of the measurement, or -1 if there is none */
    trd_span unit;  /* the word that follows each measurement; empty if none does */
} trd_pairs;

/* How a table of costs or traffic is opened, since it may be a matrix or a list of pairs. */
trd_table_form trd_square_form(const toroid_options *options);

/* Whether a title or the name of a column speaks of bandwidth; "100 Gb/s Ethernet" does not. */
bool trd_names_bandwidth(trd_span text);

/* Unless the header names the ends, they are the first two columns. */
trd_pairs trd_pairs_of(trd_table *table);

/* Whether the header names the ends, or a measure after them, as "i,j,bytes" does. */
bool trd_header_names_pairs(trd_table *table);

/* Whether the first row has a number in a column that is no end. */
bool trd_pairs_measure(const trd_pairs *pairs, int64_t column);

/* Chooses the column that `measure` names by its name or number; if that is NULL, the one whose
 * name mentions one of `preferred`, or else the only one. */
toroid_status trd_pairs_choose(trd_pairs *pairs, const char *measure, const char *preferred,
                               toroid_error *error);

/* The current row's value in a column: NaN if it is missing, and never negative or infinite. It
 * refuses a row in other units than the first. */
toroid_status trd_pairs_value(const trd_pairs *pairs, int64_t column, double *value,
                              toroid_error *error);

#endif
