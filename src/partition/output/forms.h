/* The forms that a partition can be written in. */
#ifndef TRD_PARTITION_OUTPUT_FORMS_H
#define TRD_PARTITION_OUTPUT_FORMS_H

#include "partition/problem/layout.h"
#include "plan/export.h"

/* Rejects disjoint parts that hold fewer cells than the plan says there are. It needs no grid. */
toroid_status trd_check_cells_held(const toroid_plan *plan, const trd_geometry *geometry,
                                   const trd_layout *layout, toroid_error *error);

/* Fills in the geometry and the layout, and rejects parts that overlap or hold too few cells. */
toroid_status trd_read_exported_layout(trd_export *job, toroid_error *error);

toroid_status trd_export_csv(trd_export *job, toroid_error *error);
toroid_status trd_export_exchanges(trd_export *job, toroid_error *error);
toroid_status trd_export_netcdf(trd_export *job, toroid_error *error);
toroid_status trd_export_metis(trd_export *job, toroid_error *error);
toroid_status trd_export_picongpu(trd_export *job, toroid_error *error);
toroid_status trd_export_oceananigans(trd_export *job, toroid_error *error);

#endif
