/* Reading machines in tests, and the files that several of them share. */
#ifndef TESTS_SUPPORT_MACHINES_H
#define TESTS_SUPPORT_MACHINES_H

#include "machine/machine.h"
#include "support/reading.h"

/* `options` is as for options_of. The caller frees the machine. */
toroid_machine *machine_from(const char *source, const char *options);

/* The costs as "0 5 / 7 0", and then any host map as " @ a:0 b:0". */
const char *machine_as_text(const toroid_machine *machine, trd_pool *pool);

void check_machine(const char *source, const char *options, toroid_status status,
                   const char *expected, const char *file, int line);

/* Both save `text` as a file in the working folder. */
#define assert_machine(text, options, expected)                                                    \
    check_machine(save_text("machine", (text)), (options), TOROID_OK, (expected), __FILE__,        \
                  __LINE__)
#define assert_no_machine(text, options, words)                                                    \
    check_machine(save_text("machine", (text)), (options), TOROID_BAD_INPUT, (words), __FILE__,    \
                  __LINE__)

extern const char slurm_sample[];   /* a1 and a2 on one switch, b1 on another, c1 a level higher */
extern const char numactl_sample[]; /* CPUs 0 and 2 in node 0, 1 and 3 in node 2 */
extern const char nvidia_smi_sample[]; /* three GPUs and a NIC */

#endif
