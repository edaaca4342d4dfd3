/* Runs source code. Each function prints an uncaught error as qjs does, and then returns false. */
#ifndef REHEAT_PROGRAM_SOURCE_H
#define REHEAT_PROGRAM_SOURCE_H

#include "host-shim/program/options.h"

/* Text whose kind is not given runs as a module. */
bool rh_run_text(JSContext *ctx, const char *name, rh_source_kind kind, const char *text);

bool rh_run_file(JSContext *ctx, const char *path, rh_source_kind kind);

/* Runs jobs, timers and handlers until none is left. */
bool rh_run_event_loop(JSContext *ctx);

#endif
