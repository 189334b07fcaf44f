/* Ends a search at a chosen step. A real stop is only seen now and then, which on a tiny problem
 * would be at the start or never. The linker sends the library's polls here; see CMakeLists.txt. */
#ifndef TESTS_DIFFERENTIAL_STOPPING_H
#define TESTS_DIFFERENTIAL_STOPPING_H

#include <stdint.h>

/* Starts the count anew. With 0, no search is stopped. */
void stop_at_step(int64_t step);
int64_t steps_taken(void);

#endif
