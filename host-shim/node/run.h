/* `reheat run`: runs a program as Node.js would. */
#ifndef REHEAT_NODE_RUN_H
#define REHEAT_NODE_RUN_H

#include "host-shim/program/options.h"

/* Ends the process with the program's status. Returns only if the layer itself fails, having
 * printed why. */
void rh_run_node_program(JSContext *ctx, const rh_options *options);

#endif
