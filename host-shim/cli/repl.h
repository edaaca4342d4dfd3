/* The interactive mode. */
#ifndef REHEAT_CLI_REPL_H
#define REHEAT_CLI_REPL_H

#include "quickjs.h"

/* Reads, runs and prints until standard input ends. Errors are printed and do not stop it. */
void rh_run_repl(JSContext *ctx);

#endif
