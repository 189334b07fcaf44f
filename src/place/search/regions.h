/* The machine, halved again and again into groups of processors that are close to each other. */
#ifndef TRD_PLACE_SEARCH_REGIONS_H
#define TRD_PLACE_SEARCH_REGIONS_H

#include "place/placing.h"

typedef struct trd_region {
    int32_t first; /* its processors are order[first] to order[first + size - 1] */
    int32_t size;
    int32_t child; /* the first of two; 0 for a single processor */
} trd_region;

/* Region 0 is the whole machine. Regions are numbered level by level. */
typedef struct trd_regions {
    const toroid_machine *machine;
    trd_region *region;
    int32_t count;
    int32_t *order;
    int32_t *position; /* the inverse of `order` */
} trd_regions;

/* Notes a lack of memory in `pool`. */
trd_regions trd_regions_of(const toroid_machine *machine, trd_pool *pool);

/* A typical cost between the processors of two regions. */
double trd_region_distance(const trd_regions *regions, int32_t a, int32_t b);

/* On a torus: whether `other` lies beyond `region` along the axis across which that is halved. */
bool trd_region_faces(const trd_regions *regions, int32_t region, int32_t other);

/* How many of `ranks` go to the first of two halves with so much room. Ranks are packed into as few
 * regions as hold them; where either half would do, `prefer_second` decides. */
int32_t trd_first_share(int32_t first, int32_t second, int32_t ranks, bool prefer_second);

#endif
