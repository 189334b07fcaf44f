#include "partition/problem/method.h"

#include <assert.h>

#include "base/number.h"

toroid_status trd_method_of_options(const toroid_options *options, const trd_method **method,
                                    toroid_error *error)
{
    int index = 0;
    TRD_TRY(trd_option_choice(options, "partition", TRD_OPTION_METHOD, &index, error));
    *method = index >= 0 ? trd_method_at(index) : NULL;
    assert(index < 0 || trd_option_equals(options, TRD_OPTION_METHOD, (*method)->name));
    return TOROID_OK;
}

/* "connected" alone does not change the method, since a box is in one piece already. */
static const trd_method *default_method(trd_features features)
{
    for (int at = 0; trd_method_at(at) != NULL; at++) {
        if (trd_feature_beyond(features, trd_method_at(at)->supports | TRD_CONNECTED) == NULL) {
            return trd_method_at(at);
        }
    }
    return trd_method_at(0);
}

static toroid_status refuse_feature(const trd_method *method, const trd_feature *feature,
                                    toroid_error *error)
{
    trd_label names = {""};
    for (int at = 0; trd_method_at(at) != NULL; at++) {
        if (trd_method_at(at)->supports & feature->bit) {
            const trd_label before = names;
            trd_format(names.text, sizeof names.text, "%s%s%s", before.text,
                       before.text[0] != '\0' ? " or " : "", trd_method_at(at)->name);
        }
    }
    return TRD_REFUSE(error, "%s is for --method %s, not %s", feature->words, names.text,
                      method->name);
}

toroid_status trd_choose_method(const toroid_options *options, trd_features features,
                                const trd_method **method, toroid_error *error)
{
    const trd_feature *of_grids =
        features & TRD_GRAPH ? trd_feature_beyond(features, TRD_ON_GRAPHS) : NULL;
    if (of_grids != NULL) {
        return TRD_REFUSE(error, "%s has no meaning for a graph", of_grids->words);
    }
    *method = trd_method_of_code(options);
    TRD_TRY(*method == NULL ? trd_method_of_options(options, method, error) : TOROID_OK);
    *method = *method != NULL ? *method : default_method(features);
    const trd_feature *lacking = trd_feature_beyond(features, (*method)->supports);
    if (lacking != NULL && *method == trd_method_of_code(options)) {
        return TRD_REFUSE(error, "%s cannot go with --for %s", lacking->words,
                          trd_option_text(options, TRD_OPTION_FOR));
    }
    return lacking != NULL ? refuse_feature(*method, lacking, error) : TOROID_OK;
}

const trd_method *trd_widest_method(trd_layout_kind kind)
{
    int at = 0;
    while (trd_method_at(at)->kind != kind) {
        at++;
    }
    return trd_method_at(at);
}
