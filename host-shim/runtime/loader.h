/* Finds, checks and opens tier modules. */
#ifndef RH_RUNTIME_LOADER_H
#define RH_RUNTIME_LOADER_H

#include "host-shim/runtime/library.h"
#include "reheat/tier.h"

typedef struct rh_module {
    rh_library *library;
    const rh_tier *tier;
} rh_module;

/* A path has a slash or ends in ".so". A name means reheat-NAME.so in rh_tier_folder(). */
bool rh_is_module_path(const char *name_or_path);

bool rh_open_module(const char *name_or_path, const rh_host *host, rh_module *module,
                    reheat_error *error);
void rh_close_module(rh_module *module);

#endif
