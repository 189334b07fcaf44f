/* The formats of graph files. Each reader fills an empty graph. */
#ifndef TRD_IO_GRAPH_FORMATS_H
#define TRD_IO_GRAPH_FORMATS_H

#include "io/text/tokenizer.h"
#include "model/adjacency.h"

/* An edge list or any format below, as the option "format" or else the content says. It may put
 * another graph in the place of `*graph`. */
toroid_status trd_graph_text_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                  toroid_graph **graph, toroid_error *error);

/* `stated` means that the user has named the format. `*columns` is how many an edge has. */
toroid_status trd_edge_list_read(trd_tokenizer *tokenizer, bool stated, bool skip_first,
                                 toroid_graph *graph, int64_t *columns, toroid_error *error);

/* A vertex and its neighbours on each line. */
toroid_status trd_adjacency_list_read(trd_tokenizer *tokenizer, toroid_graph *graph,
                                      toroid_error *error);

typedef enum trd_metis_likeness {
    TRD_NOT_METIS,
    TRD_RAGGED_METIS, /* it starts as one, and its lines differ in length, but it has a fault */
    TRD_METIS         /* it meets that format's many conditions, as far as it goes */
} trd_metis_likeness;

/* Reads the edges into `graph`; or, if that is NULL, makes a grid with the weights too. */
toroid_status trd_metis_read(trd_tokenizer *tokenizer, toroid_graph *graph, toroid_grid **grid,
                             toroid_error *error);

/* The same if the file is like one of METIS. It uses up no line, but may spoil the graph. */
toroid_status trd_metis_try(trd_tokenizer *tokenizer, toroid_graph *graph, toroid_grid **grid,
                            trd_metis_likeness *likeness, toroid_error *error);

/* Those before any "%". */
int64_t trd_count_fields(trd_span line);

/* Uses up no line. */
toroid_status trd_is_dimacs(trd_tokenizer *tokenizer, bool *found, toroid_error *error);
toroid_status trd_dimacs_read(trd_tokenizer *tokenizer, toroid_graph *graph, toroid_error *error);

/* Sorts the edges. Finds one that is listed more often than its reverse; false if there is none. */
bool trd_find_one_way_edge(toroid_graph *graph, trd_edge *found);

/* Refuses a list that has every edge in both directions, until "duplicates" says what that means.
 */
toroid_status trd_check_both_ways(toroid_graph *graph, const toroid_options *options,
                                  toroid_error *error);

/* Of edges that are all listed in both directions, keeps one direction. */
void trd_drop_reverse_edges(toroid_graph *graph);

/* Leaves one edge between any two vertices that have some. */
void trd_merge_repeats(toroid_graph *graph);

#endif
