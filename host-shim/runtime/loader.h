/* Finds, checks and opens tier modules. */
#ifndef RH_RUNTIME_LOADER_H
#define RH_RUNTIME_LOADER_H

#include "reheat/reheat.h"
#include "reheat/tier.h"

typedef struct rh_module {
    void *handle;
    const rh_tier *tier;
} rh_module;

/* A name without a slash or ".so" means reheat-NAME.so in rh_tier_folder(). */
bool rh_open_module(const char *name_or_path, const rh_host *host, rh_module *module,
                    reheat_error *error);
void rh_close_module(rh_module *module);

#endif
