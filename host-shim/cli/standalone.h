/* Runs the program that a standalone executable carries. */
#ifndef REHEAT_CLI_STANDALONE_H
#define REHEAT_CLI_STANDALONE_H

#include "quickjs.h"

/* Returns whether this is a standalone executable, and if so makes its tiers the built-in ones.
 * Call it before any runtime is made. */
bool rh_start_standalone(void);

/* A module loader that looks in the cargo first. */
JSModuleDef *rh_load_carried_module(JSContext *ctx, const char *name, void *opaque,
                                    JSValueConst attributes);

/* Prints an uncaught error, and then returns false. */
bool rh_run_standalone(JSContext *ctx);

#endif
