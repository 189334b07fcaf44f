/* The formats of graph files. Each reader fills an empty graph. */
#ifndef TRD_IO_GRAPH_FORMATS_H
#define TRD_IO_GRAPH_FORMATS_H

#include "io/tokenizer.h"
#include "model/graph.h"

/* Leaves out at least the first `*skipped` lines, and sets it to how many. `*columns` is how many
 * an edge has. */
toroid_status trd_edge_list_read(trd_tokenizer *tokenizer, int *skipped, toroid_graph *graph,
                                 int *columns, toroid_error *error);

/* Looks at the first lines of an edge list to set the separator, and uses none of them up. */
toroid_status trd_edge_list_survey(trd_tokenizer *tokenizer, int *titles, toroid_error *error);

typedef enum trd_first_line { TRD_AN_EDGE, TRD_A_HEADER, TRD_EDGE_OR_SIZES } trd_first_line;

/* What the line was that gave a graph its first edge. */
trd_first_line trd_judge_first_edge(const toroid_graph *graph);

/* `*ragged` tells whether the file starts as one of METIS does and goes on with lines of unequal
 * length, as no edge list does. It uses up no line. */
toroid_status trd_looks_like_metis(trd_tokenizer *tokenizer, bool *possible, bool *ragged,
                                   toroid_error *error);
toroid_status trd_metis_read(trd_tokenizer *tokenizer, toroid_graph *graph, toroid_error *error);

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
