/* The readers of machines. Each may keep scratch in `pool` or in the input's pool. */
#ifndef TRD_MACHINE_FORMATS_H
#define TRD_MACHINE_FORMATS_H

#include "io/tokenizer.h"
#include "machine/build.h"

/* False for a topology, a tree, "nodes" and "local". */
bool trd_names_machine_file(const char *source);

/* Reads what follows "tree:". */
toroid_status trd_read_tree_text(toroid_machine *machine, const char *text, trd_pool *pool,
                                 toroid_error *error);

#endif
