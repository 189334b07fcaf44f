/* What the CF and COARDS conventions, and common habit, say about a coordinate, whether it comes
 * from a file or from memory. */
#ifndef TRD_IO_CF_H
#define TRD_IO_CF_H

#include "model/grid.h"

typedef struct trd_cf_variable {
    const char *name;
    const char *const *attributes; /* a name and a text for each, and then NULL */
} trd_cf_variable;

bool trd_cf_is_longitude(const trd_cf_variable *variable);
bool trd_cf_is_latitude(const trd_cf_variable *variable);

/* Notes the axis's direction and whether it wraps. `values`, unless NULL, are in the grid's pool.
 */
void trd_cf_describe_axis(const trd_cf_variable *variable, const double *values, toroid_grid *grid,
                          int axis);

#endif
