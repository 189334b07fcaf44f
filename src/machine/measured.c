/* Turns measurements into costs, and lets none be missing unnoticed. */
#include "machine/measured.h"

#include <math.h>

#include "base/number.h"

toroid_status trd_find_what_is_measured(const toroid_machine *machine, const trd_table *table,
                                        trd_span name, trd_measured *measured, toroid_error *error)
{
    static const char times[] = "latency|time|delay|distance";
    for (int64_t at = table->first_row; at >= 0; at--) {
        const trd_line *line = &table->sample[at];
        const trd_span text = at == table->first_row               ? name
                              : line->number != table->header.line ? line->text
                                                                   : trd_span_of("");
        const bool bandwidth = trd_names_bandwidth(text) && !trd_mentions(text, "cost");
        if (bandwidth && trd_mentions(text, times) &&
            trd_option_equals(machine->options, TRD_OPTION_VALUES, "auto")) {
            return TRD_REFUSE(error,
                              "\"%s\" speaks of both bandwidth and time; say --values bandwidth "
                              "or --values cost",
                              trd_quote(text).text);
        }
        if (bandwidth || trd_mentions(text, times) || trd_mentions(text, "cost|rtt")) {
            measured->bandwidths = bandwidth;
            break;
        }
    }
    return TOROID_OK;
}

static double *value_at(const trd_measured *measured, int64_t from, int64_t to)
{
    return &measured->matrix.value[from * measured->matrix.size + to];
}

static trd_quotation name_of(const trd_measured *measured, int32_t site)
{
    const trd_digits number = trd_format_int(site);
    return trd_quote(trd_span_of(
        measured->matrix.labels.count > 0 ? measured->matrix.labels.name[site] : number.text));
}

static toroid_status refuse_pair(const trd_measured *measured, int32_t from, int32_t to,
                                 const char *fault, toroid_error *error)
{
    trd_set_message(error, "the value from %s to %s %s", name_of(measured, from).text,
                    name_of(measured, to).text, fault);
    if (measured->matrix.line[from] > 0) {
        trd_prefix_message(error, "line %" PRId64, measured->matrix.line[from]);
    }
    return TOROID_BAD_INPUT;
}

/* What there is off the diagonal. */
typedef struct value_counts {
    int64_t zeros[2]; /* below and above the diagonal */
    int64_t two_way;  /* values whose way back has one too */
    int64_t filled[2];
    bool fractions;
} value_counts;

static value_counts count_values(const trd_measured *measured)
{
    value_counts found = {0};
    for (int32_t from = 0; from < measured->matrix.size; from++) {
        for (int32_t to = 0; to < measured->matrix.size; to++) {
            const double value = *value_at(measured, from, to);
            if (from != to && !isnan(value)) {
                found.zeros[to > from] += value == 0;
                found.filled[to > from] += value != 0;
                found.two_way += !isnan(*value_at(measured, to, from));
                found.fractions |= value != floor(value);
            }
        }
    }
    return found;
}

typedef struct policy {
    bool bandwidths;
    bool one_way;     /* each value stands for both directions */
    bool lower;       /* most values are below the diagonal */
    bool doubt_zeros; /* a 0 is a measurement that failed */
    bool estimate;
} policy;

/* No clock measures 0, so among fractions a 0 marks a failure. Among whole numbers it may be meant.
 */
static policy choose_policy(toroid_machine *machine, const trd_measured *measured)
{
    const toroid_options *options = machine->options;
    const value_counts found = count_values(measured);
    const int64_t half = (int64_t)measured->matrix.size * (measured->matrix.size - 1) / 2;
    const int64_t zeros = found.zeros[0] + found.zeros[1];
    /* QAPLIB's values are made up and not measured, so a 0 is a cost. */
    const bool trusted =
        measured->matrix.qaplib || trd_option_equals(options, TRD_OPTION_MISSING, "zero");
    const bool zero_triangle =
        !trusted && half > 1 && zeros == half && (found.zeros[0] == 0 || found.zeros[1] == 0);
    policy chosen = {.bandwidths = trd_option_equals(options, TRD_OPTION_VALUES, "bandwidth") ||
                                   (measured->bandwidths &&
                                    trd_option_equals(options, TRD_OPTION_VALUES, "auto")),
                     .one_way = half > 0 && (found.two_way == 0 || zero_triangle),
                     .lower = found.filled[0] > found.filled[1],
                     .estimate = trd_option_equals(options, TRD_OPTION_MISSING, "estimate")};
    chosen.doubt_zeros =
        chosen.bandwidths || zero_triangle || (!trusted && (found.fractions || chosen.estimate));
    if (chosen.one_way) {
        trd_describe_machine(machine, ", each value taken for both directions");
    }
    if (zeros > 0 && !chosen.doubt_zeros) {
        trd_describe_machine(machine, ", %" PRId64 " send%s at cost 0", zeros,
                             zeros > 1 ? "s" : "");
    }
    return chosen;
}

static bool is_absent(double value, const policy *rules)
{
    return isnan(value) || (value == 0 && rules->doubt_zeros);
}

/* Leaves NaN only where a value is to be estimated. */
static toroid_status check_value(trd_measured *measured, const policy *rules, int32_t from,
                                 int32_t to, toroid_error *error)
{
    double *value = value_at(measured, from, to);
    if (*value < 0 || *value > 1e15) {
        return refuse_pair(measured, from, to, *value < 0 ? "is negative" : "is above 1e15", error);
    }
    if (!is_absent(*value, rules)) {
        return TOROID_OK;
    }
    if (rules->estimate || (rules->one_way && !is_absent(*value_at(measured, to, from), rules))) {
        *value = NAN;
        return TOROID_OK;
    }
    /* The fault of a triangle is in the half that it has. */
    if (rules->one_way && (from > to) != rules->lower) {
        return TOROID_OK;
    }
    if (isnan(*value) || rules->bandwidths) {
        return refuse_pair(measured, from, to, "is missing; --missing estimate fills it in", error);
    }
    return refuse_pair(measured, from, to,
                       "is 0, as for a measurement that failed; say --missing estimate to fill it "
                       "in, or --missing zero if it is the cost",
                       error);
}

static toroid_status turn_into_costs(toroid_machine *machine, trd_measured *measured,
                                     const policy *rules, toroid_error *error)
{
    const double given = trd_option_real(machine->options, TRD_OPTION_MESSAGE_SIZE);
    const double size = given > 0 ? given : 1;
    if (rules->bandwidths) {
        trd_describe_machine(machine, ", cost = %s / bandwidth", trd_format_real(size).text);
    }
    for (int32_t from = 0; from < measured->matrix.size; from++) {
        *value_at(measured, from, from) = 0;
        for (int32_t to = 0; to < measured->matrix.size; to++) {
            if (to != from) {
                TRD_TRY(check_value(measured, rules, from, to, error));
                double *value = value_at(measured, from, to);
                *value = rules->bandwidths ? size / *value : *value;
                if (*value > 1e15) {
                    return refuse_pair(measured, from, to, "gives a cost above 1e15", error);
                }
            }
        }
    }
    return TOROID_OK;
}

static toroid_status fill_gaps(toroid_machine *machine, trd_measured *measured, const policy *rules,
                               toroid_error *error)
{
    double costliest = 0;
    for (int64_t at = 0; at < (int64_t)measured->matrix.size * measured->matrix.size; at++) {
        costliest = measured->matrix.value[at] > costliest ? measured->matrix.value[at] : costliest;
    }
    int64_t estimates = 0;
    for (int32_t from = 0; from < measured->matrix.size; from++) {
        for (int32_t to = 0; to < from; to++) {
            double *there = value_at(measured, from, to);
            double *back = value_at(measured, to, from);
            const int gaps = (isnan(*there) != 0) + (isnan(*back) != 0);
            if (gaps > 0) {
                *there = *back = gaps == 2 ? costliest : fmax(*there, *back);
                estimates += gaps - rules->one_way;
            }
        }
    }
    if (estimates > 0 && costliest == 0) {
        return TRD_REFUSE(error, "it has no value to estimate the missing ones from");
    }
    if (estimates > 0) {
        trd_describe_machine(machine, ", %" PRId64 " missing value%s estimated", estimates,
                             estimates > 1 ? "s" : "");
    }
    return TOROID_OK;
}

toroid_status trd_make_measured(toroid_machine *machine, trd_measured *measured, trd_pool *pool,
                                toroid_error *error)
{
    machine->measured = true;
    TRD_TRY(trd_order_measured(measured, error));
    TRD_TRY(trd_narrow_measured(machine, measured, error));
    const policy rules = choose_policy(machine, measured);
    TRD_TRY(turn_into_costs(machine, measured, &rules, error));
    TRD_TRY(fill_gaps(machine, measured, &rules, error));
    return trd_make_labelled(machine, measured, pool, error);
}
