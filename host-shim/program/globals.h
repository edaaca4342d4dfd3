/* The modules and globals that scripts find in the reheat program. */
#ifndef REHEAT_PROGRAM_GLOBALS_H
#define REHEAT_PROGRAM_GLOBALS_H

#include "host-shim/program/options.h"

/* Returns a context for the main thread or a worker, or NULL if memory runs out. */
JSContext *rh_new_program_context(JSRuntime *rt, const rh_options *options);

/* Makes the qjs:std, qjs:os and qjs:bjson modules globals. Prints the error if it fails. */
bool rh_define_std_globals(JSContext *ctx);

/* The function `gc`. */
JSValue rh_collect_garbage(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv);

JSValue rh_new_string_array(JSContext *ctx, int count, char **strings);

#endif
