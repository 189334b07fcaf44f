/* The table of methods. */
#include "base/arithmetic.h"
#include "partition/problem/method.h"

#define METHOD(name) extern const trd_method trd_##name##_method;
#include "base/method_list.inc"
#undef METHOD

static const trd_method *const methods[] = {
#define METHOD(name) &trd_##name##_method,
#include "base/method_list.inc"
#undef METHOD
};

const trd_method *trd_method_at(int index)
{
    return index < TRD_COUNT(methods) ? methods[index] : NULL;
}
