/* A plan's claims in words, for the heading of its picture. */
#ifndef TRD_DRAW_CLAIMS_H
#define TRD_DRAW_CLAIMS_H

#include "plan/plan.h"

typedef struct trd_words {
    char text[256];
} trd_words;

/* The cost, the bound and the gap. Rounding never makes the proof look stronger. */
trd_words trd_claim_words(const toroid_plan *plan);

/* The name of the plan's first input without its folders, or `fallback`. */
const char *trd_input_name(const toroid_plan *plan, const char *fallback);

#endif
