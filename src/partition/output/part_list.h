/* The list "parts" of a partition plan, which the CSV and NetCDF forms restate. */
#ifndef TRD_PARTITION_OUTPUT_PART_LIST_H
#define TRD_PARTITION_OUTPUT_PART_LIST_H

#include "partition/output/forms.h"

typedef struct trd_listed_part {
    double cells;
    double weight;
    double load;
    int32_t degree;
    const trd_field *neighbours; /* these three are packed lists of `degree` numbers */
    const trd_field *edges;
    const trd_field *traffic;
} trd_listed_part;

/* Rejects a list that lacks a figure or does not match the layout. */
toroid_status trd_read_part_list(const trd_export *job, const trd_listed_part **parts,
                                 toroid_error *error);

#endif
