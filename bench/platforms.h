/* The machines that SimGrid simulates, and how each is described to toroid. */
#ifndef BENCH_PLATFORMS_H
#define BENCH_PLATFORMS_H

#include <stdio.h>

enum { HOSTS = 64, PLATFORMS = 4 };

typedef enum network { TORUS, CLUSTERS_ON_A_SWITCH, WIDE_AREA } network;

typedef struct platform {
    const char *name;
    network kind;
    int groups[8];       /* the hosts in each cluster or region, and then 0 */
    const char *machine; /* arguments that describe it to an example */
    double bandwidth;    /* of the slowest link, in bytes per second */
    double latency;      /* of a typical message between neighbours, in seconds */

    /* For a partition on the machine: further arguments, and the cost that stands for one message
     * at `bandwidth`. */
    const char *prices;
    double cost;

    const char *hosts; /* the argument that tells a tiling which hosts share an uplink */
} platform;

extern const platform platforms[PLATFORMS];

/* Writes platform.xml and hosts for smpirun, and any file that `machine` names, into the working
 * folder. Each host does `speed` flops per second. */
void write_platform(const platform *chosen, double speed);

#endif
