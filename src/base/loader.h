/* Libraries that are loaded on first use, so that they slow no other start. */
#ifndef TRD_BASE_LOADER_H
#define TRD_BASE_LOADER_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

/* A function, and where its address goes in a struct of pointers. */
typedef struct trd_import {
    const char *name;
    size_t offset;
    bool optional; /* its pointer is NULL if the library lacks it */
} trd_import;

/* Fills in `pointers` from the library at `path`, which stays loaded. */
toroid_status trd_load_library(const char *path, const trd_import *imports, int count,
                               void *pointers, toroid_error *error);

#endif
