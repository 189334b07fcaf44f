/* What the fuzz targets share. A fault ends the program with abort().
 *
 * No target lets its input name a file to open, or passes it to libnetcdf or libhwloc. */
#ifndef FUZZ_SUPPORT_H
#define FUZZ_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arithmetic.h"
#include "toroid/toroid.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

void require(bool condition, const char *claim);
#define REQUIRE(condition) require((condition), #condition)

/* Whether a call succeeded. A failure must be a refusal or a lack of memory, with a message. */
bool accepted(toroid_status status, toroid_error *error);

/* Writes a file in a temporary folder, and returns its path, which lasts until the next call. */
const char *save(const char *name, const void *data, size_t size);

/* Makes a folder there, whose path lasts as long. */
const char *make_folder(const char *name);

/* The input with a NUL after it. The caller frees it. */
char *as_text(const uint8_t *data, size_t size);

/* From "name=value name=value". The caller frees them. */
toroid_options *options_from(const char *settings);

/* Whether the file at `path`, once unpacked, is for a library that is not ours. */
bool is_netcdf(const char *path);
bool is_xml(const char *path);

/* Each reads `source`, and checks the result if there is one. */
void try_grid(const char *source, const toroid_options *options);
void try_machine(const char *source, const toroid_options *options);
void try_pattern(const char *source, const toroid_options *options);
void try_graph(const char *source, const toroid_options *options);

/* Calls one of those with each of `settings`, which end in NULL. */
void try_each(void (*attempt)(const char *, const toroid_options *), const char *source,
              const char *const *settings);

#endif
