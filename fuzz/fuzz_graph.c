/* Graphs: edge lists, METIS, DIMACS and Matrix Market. */
#include "support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const settings[] = {"", "format=edges duplicates=merge", "format=metis",
                                           NULL};
    try_each(try_graph, save("input", data, size), settings);
    return 0;
}
