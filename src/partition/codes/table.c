/* The codes that the option "for" can name. */
#include "partition/codes/code.h"

extern const trd_code trd_nemo_code;
extern const trd_code trd_mom6_code;

const trd_code *trd_code_at(int index)
{
    static const trd_code *const codes[] = {
        &trd_nemo_code,
        &trd_mom6_code,
        NULL,
    };
    return codes[index];
}
