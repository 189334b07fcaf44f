#include "partition/output/part_list.h"

#include <math.h>

static bool read_part(const trd_field *record, int32_t parts, trd_listed_part *part)
{
    *part = (trd_listed_part){
        .cells = trd_number_at(record, "cells"),
        .weight = trd_number_at(record, "weight"),
        .load = trd_number_at(record, "load"),
        .neighbours = trd_field_of_kind(record, "neighbours", TRD_FIELD_INTS),
        .edges = trd_field_at(record, "edges"),
        .traffic = trd_field_at(record, "traffic"),
    };
    if (isnan(part->cells + part->weight + part->load) || part->neighbours == NULL ||
        !trd_is_packed(part->edges) || !trd_is_packed(part->traffic)) {
        return false;
    }
    const int64_t degree = part->neighbours->count;
    for (int64_t at = 0; at < degree; at++) {
        if (part->neighbours->ints[at] < 0 || part->neighbours->ints[at] >= parts) {
            return false;
        }
    }
    part->degree = (int32_t)degree;
    return degree < parts && part->edges->count == degree && part->traffic->count == degree;
}

toroid_status trd_read_part_list(const trd_export *job, const trd_listed_part **parts,
                                 toroid_error *error)
{
    const int32_t count = job->layout->parts;
    const trd_field *list = trd_field_of_kind(&job->plan->root, "parts", TRD_FIELD_LIST);
    if (list == NULL || list->count != count) {
        return TRD_REJECT(error, "the plan's \"parts\" is no list of its %d parts", count);
    }
    trd_listed_part *listed = TRD_NEW(job->pool, count, trd_listed_part);
    TRD_TRY(trd_pool_check(job->pool, "the parts", error));
    for (int32_t part = 0; part < count; part++) {
        if (!read_part(list->items[part], count, &listed[part])) {
            return TRD_REJECT(error, "the plan's \"parts.%d\" lacks a figure or has bad neighbours",
                              part);
        }
    }
    *parts = listed;
    return TOROID_OK;
}
