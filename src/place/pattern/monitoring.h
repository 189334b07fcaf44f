/* The files PREFIX.RANK.prof that Open MPI's monitoring component writes. */
#ifndef TRD_PLACE_PATTERN_MONITORING_H
#define TRD_PLACE_PATTERN_MONITORING_H

#include "place/pattern/pattern.h"

/* True for a folder, for one such file, and for a prefix that has a file for rank 0. */
bool trd_names_monitoring(const char *source);

/* Reads the files of all ranks. */
toroid_status trd_monitoring_read(const char *source, toroid_pattern *pattern, toroid_error *error);

#endif
