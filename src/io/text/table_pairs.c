#include "io/text/table_pairs.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/number.h"

#define UNITS                                                                                      \
    "s|sec|ms|msec|us|usec|\xc2\xb5s|\xce\xbcs|ns|nsec|b|bytes|kb|mb|gb|kib|mib|gib|b/s|kb/s|mb/"  \
    "s|"                                                                                           \
    "gb/s|kib/s|mib/s|gib/s|mbit/s|gbit/s|mbps|gbps"

#define MEASURES "bytes|traffic|volume|messages|count|weight|cost|latency|distance|bandwidth"

enum { MOST_COLUMNS = 256 };

trd_table_form trd_square_form(const toroid_options *options)
{
    return (trd_table_form){.labels = trd_labels_option(options),
                            .columns = TRD_SENDERS "|" TRD_RECEIVERS,
                            .several_fields = true,
                            .ragged = true,
                            .square = true};
}

bool trd_names_bandwidth(trd_span text)
{
    bool found = trd_mentions(text, "bandwidth|throughput|_bw|bw_");
    bool after_number = false;
    for (trd_span word; trd_next_field(&text, ' ', &word);) {
        const bool number = word.length > 0 && trd_is_digit(word.start[0]);
        found |= trd_word_index(word, "bw") >= 0 ||
                 (!number && !after_number && trd_mentions(word, "b/s|bit/s|byte/s|bytes/s|bps"));
        after_number = number;
    }
    return found;
}

trd_pairs trd_pairs_of(trd_table *table)
{
    const int64_t from = trd_table_column(table, TRD_SENDERS);
    const int64_t to = trd_table_column(table, TRD_RECEIVERS);
    const bool named = from >= 0 && to >= 0;
    const int64_t first = table->header.count > 2 && table->header.field[0].length == 0;
    return (trd_pairs){.table = table,
                       .end = {named ? from : first, named ? to : first + 1},
                       .named = named,
                       .value = -1,
                       .unit = {"", 0}};
}

bool trd_header_names_pairs(trd_table *table)
{
    const trd_pairs pairs = trd_pairs_of(table);
    /* Between blanks, "Traffic in bytes" is a title. */
    return pairs.named || (table->tokenizer->separator != ' ' &&
                           trd_table_column(table, MEASURES) == pairs.end[1] + 1);
}

bool trd_pairs_measure(const trd_pairs *pairs, int64_t column)
{
    const trd_table *table = pairs->table;
    const trd_span last =
        trd_field_of(table->sample[table->sampled - 1].text, table->tokenizer->separator, column);
    const bool index =
        column == 0 && table->header.line > 0 &&
        (table->header.field[0].length == 0 || trd_table_column(table, "id|index") == 0);
    return column != pairs->end[0] && column != pairs->end[1] && !index &&
           (trd_kind_of_field(trd_column_text(&table->row, column)) != TRD_NAME ||
            trd_kind_of_field(last) == TRD_NUMBER);
}

static int merit_of_column(trd_span name, int64_t column, const char *measure,
                           const char *preferred)
{
    if (measure != NULL) {
        const bool numbered = trd_number_after(trd_span_of(measure), "") == column + 1;
        const bool named =
            trd_starts_with(name, measure) && name.length == trd_span_of(measure).length;
        return numbered || named ? 2 : trd_mentions(name, measure);
    }
    return 1 + 2 * trd_mentions(name, preferred) + trd_mentions(name, "avg|average|mean|median") +
           trd_names_bandwidth(name);
}

static int64_t column_of_units(const trd_pairs *pairs)
{
    const int64_t named = trd_table_column(pairs->table, "unit|units");
    const int64_t next = pairs->value + 1;
    return named >= 0 ? named : next != pairs->end[0] && next != pairs->end[1] ? next : INT64_MAX;
}

toroid_status trd_pairs_choose(trd_pairs *pairs, const char *measure, const char *preferred,
                               toroid_error *error)
{
    const trd_table *table = pairs->table;
    int best = 0;
    bool tied = false;
    trd_text offered = {.pool = table->pool};
    for (int64_t column = 0; column < TRD_MIN(table->width, MOST_COLUMNS); column++) {
        const trd_span name = trd_column_text(&table->header, column);
        if (trd_pairs_measure(pairs, column)) {
            const int merit = merit_of_column(name, column, measure, preferred);
            tied = merit == best || (tied && merit < best);
            pairs->value = merit > best ? column : pairs->value;
            best = TRD_MAX(best, merit);
            trd_text_printf(&offered, "%s%s", offered.length > 0 ? ", " : "",
                            name.length > 0 ? trd_quote(name).text
                                            : trd_format_int(column + 1).text);
        }
    }
    const trd_span unit = trd_column_text(&table->row, column_of_units(pairs));
    if (trd_table_column(table, "unit|units") >= 0 || trd_word_index(unit, UNITS) >= 0 ||
        trd_mentions(unit, "seconds")) {
        pairs->unit = trd_copy_span(table->pool, unit);
    }
    TRD_TRY(trd_pool_check(table->pool, "the names of the columns", error));
    return offered.length > 0 && (best == 0 || tied)
               ? TRD_REFUSE(error, "choose one of its columns with --measure: %s", offered.bytes)
               : TOROID_OK;
}

toroid_status trd_pairs_value(const trd_pairs *pairs, int64_t column, double *value,
                              toroid_error *error)
{
    const trd_fields *row = &pairs->table->row;
    const trd_span field = trd_column_text(row, column);
    const trd_span unit = trd_column_text(row, column_of_units(pairs));
    *value = NAN;
    TRD_TRY(trd_word_index(field, "x|-") >= 0
                ? TOROID_OK
                : trd_table_number(pairs->table, column, value, error));
    if (*value < 0 || isinf(*value)) {
        return TRD_REFUSE_AT(row->line, error, "%s is %s", trd_quote(field).text,
                             *value < 0 ? "negative" : "not finite");
    }
    if (pairs->unit.length > 0 && !isnan(*value) && !trd_same_text(unit, pairs->unit)) {
        return TRD_REFUSE_AT(row->line, error,
                             "its unit is \"%s\", but that of the first row is \"%s\"; give all "
                             "values in one unit",
                             trd_quote(unit).text, trd_quote(pairs->unit).text);
    }
    return TOROID_OK;
}
