/* The particles that a grid's bins hold, kept so that their ghosts can be counted one by one. */
#ifndef TRD_MODEL_PARTICLES_H
#define TRD_MODEL_PARTICLES_H

#include "model/geometry.h"

typedef struct trd_particles {
    int64_t count;
    double *places;         /* a row for each: its distance from the low corner, in bins */
    double *weights;        /* NULL if each weighs 1 */
    double reach[TRD_AXES]; /* the cutoff, in bins */
} trd_particles;

/* Chooses the bins for `count` particles. For each axis it takes the cutoff as a share of the
 * length, and the particles' greatest density along it over their mean. A share of 0 gets one bin.
 */
void trd_choose_bins(int axes, const double *reach, const double *crowding, int64_t count,
                     int32_t *bins);

#endif
