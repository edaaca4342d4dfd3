/* Finds, checks and opens tier modules. */
#ifndef RH_RUNTIME_LOADER_H
#define RH_RUNTIME_LOADER_H

#include "host-shim/runtime/library.h"
#include "reheat/tier.h"

typedef struct rh_module {
    rh_library *library; /* NULL if the tier is built in */
    const rh_tier *tier;
} rh_module;

typedef struct rh_built_in_tier {
    const char *name;
    const rh_tier *(*entry)(const rh_host *host);
} rh_built_in_tier;

/* The tiers that are linked into the host, up to an entry with no name. Only libqjs.a and the
 * amalgamation define it. */
extern const rh_built_in_tier rh_built_in_tiers[] __attribute__((weak, visibility("hidden")));

/* The first entry of that table, or of an empty one. */
const rh_built_in_tier *rh_first_built_in_tier(void);

/* A path has a slash or ends in ".so". A name means a built-in tier, or else reheat-NAME.so in
 * rh_tier_folder(). */
bool rh_is_module_path(const char *name_or_path);

/* What a name means if its module is open already. A path always means what its file holds. */
typedef enum rh_module_age {
    RH_MODULE_AS_OPENED,
    RH_MODULE_LATEST,
} rh_module_age;

bool rh_open_module(const char *name_or_path, rh_module_age age, const rh_host *host,
                    rh_module *module, reheat_error *error);
/* Unloads the module, unless another runtime uses it. */
void rh_close_module(rh_module *module);
/* Leaves a module that was asked for by name open, for the next runtime. */
void rh_put_module_aside(rh_module *module);

static inline bool rh_is_same_module(const rh_module *left, const rh_module *right)
{
    return left->library == right->library && left->tier == right->tier;
}

/* The module's file, or "built in". */
const char *rh_module_origin(const rh_module *module);

#endif
