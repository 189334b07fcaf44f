/* A file that lists busy nodes by their host names, as sinfo or scontrol print them. */
#ifndef TRD_IO_BUSY_HOSTS_H
#define TRD_IO_BUSY_HOSTS_H

#include "io/text/tokenizer.h"

/* If the text names any host of the option "nodes", it must hold nothing else, and its names are
 * added to "busy-hosts". If not, `*named` is false and the text is left to be read as numbers. */
toroid_status trd_read_busy_hosts(trd_tokenizer *tokenizer, toroid_options *options, bool *named,
                                  toroid_error *error);

#endif
