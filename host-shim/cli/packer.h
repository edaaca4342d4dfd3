/* `reheat -c`: makes a standalone executable. */
#ifndef REHEAT_CLI_PACKER_H
#define REHEAT_CLI_PACKER_H

#include "host-shim/program/options.h"

/* Compiles in `ctx`, and runs nothing. On failure it prints why, and leaves the output as it was.
 */
bool rh_pack_standalone(JSContext *ctx, const rh_options *options);

#endif
