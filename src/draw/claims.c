#include "draw/claims.h"

#include <math.h>
#include <string.h>

#include "draw/ticks.h"

/* To the digits that trd_figure_label shows. */
static double rounded_down(double value)
{
    if (!(value > 1e-290)) {
        return 0;
    }
    const double per_unit = value >= 1e5 && value < 1e15 ? 1 : pow(10, 5 - floor(log10(value)));
    return floor(value * per_unit) / per_unit;
}

trd_words trd_claim_words(const toroid_plan *plan)
{
    const trd_digits cost = trd_figure_label(trd_number_at(&plan->root, "cost"));
    const trd_digits bound =
        trd_figure_label(rounded_down(trd_number_at(&plan->root, "lower_bound")));
    const double gap = trd_number_at(&plan->root, "gap");
    trd_words words;
    if (trd_number_at(&plan->root, "optimal") == 1) {
        trd_format(words.text, sizeof words.text, "Cost %s, proven optimal", cost.text);
    } else if (isfinite(gap)) {
        trd_format(words.text, sizeof words.text,
                   "Cost %s, lower bound %s: proven within %.1f%% of optimal", cost.text,
                   bound.text, fmax(ceil(1000 * gap - 1e-9), 1) / 10);
    } else {
        trd_format(words.text, sizeof words.text, "Cost %s, lower bound %s", cost.text, bound.text);
    }
    return words;
}

const char *trd_input_name(const toroid_plan *plan, const char *fallback)
{
    const char *path = trd_text_at(&plan->root, "inputs.0.path");
    const char *slash = strrchr(path, '/');
    return path[0] == '\0' ? fallback : slash != NULL ? slash + 1 : path;
}
