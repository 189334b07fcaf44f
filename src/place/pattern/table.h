/* Traffic from a table: a square matrix, a list of pairs, or a QAPLIB file. */
#ifndef TRD_PLACE_PATTERN_TABLE_H
#define TRD_PLACE_PATTERN_TABLE_H

#include "io/text/tokenizer.h"
#include "place/pattern/pattern.h"

toroid_status trd_traffic_table_read(trd_tokenizer *tokenizer, const toroid_options *options,
                                     toroid_pattern *pattern, toroid_error *error);

#endif
