/* The table of methods. */
#include "base/arithmetic.h"
#include "partition/methods/boxes/boxes.h"
#include "partition/methods/free/free.h"
#include "partition/methods/rectilinear/rectilinear.h"

/* Within a kind of layout, the widest class comes first. */
static const trd_method *const methods[] = {
    &trd_boxes_method,
    &trd_jagged_method,
    &trd_rectilinear_method,
    &trd_free_method,
};

const trd_method *trd_method_at(int index)
{
    return index < TRD_COUNT(methods) ? methods[index] : NULL;
}
