/* The files of test262's harness folder. */
#ifndef RH_CONFORM_HARNESS_H
#define RH_CONFORM_HARNESS_H

#include "conformance/runner/must.h"
#include "quickjs.h"

/* Harness files as bytecode, which loads faster than they parse. Starts out zeroed. */
typedef struct rh_harness_cache {
    struct rh_harness_file *files;
    size_t count;
} rh_harness_cache;

/* Evaluates a harness file as a script. On failure an exception is pending. */
bool rh_include_harness_file(rh_harness_cache *cache, JSContext *ctx, const char *checkout,
                             const char *name);

void rh_free_harness_cache(rh_harness_cache *cache);

#endif
