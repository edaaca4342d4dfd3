#include "host-shim/runtime/loader.h"

#include <limits.h>
#include <string.h>

#include "host-shim/runtime/config.h"
#include "host-shim/runtime/tier_folder.h"

#define HAS_MEMBER(tier, member) \
    ((tier)->size >= offsetof(rh_tier, member) + sizeof((tier)->member) && (tier)->member)

bool rh_is_module_path(const char *name_or_path)
{
    const char *extension = strrchr(name_or_path, '.');
    return strchr(name_or_path, '/') || (extension && !strcmp(extension, ".so"));
}

static bool is_complete(const rh_tier *tier)
{
    return HAS_MEMBER(tier, compile) && tier->name &&
           (tier->role != RH_ROLE_REGEXP || HAS_MEMBER(tier, compile_pattern));
}

static bool greet(const rh_host *host, rh_module *module, reheat_error *cause)
{
    const rh_tier *(*entry)(const rh_host *) = rh_find_symbol(module->library, "rh_tier_entry");
    if (!entry)
        return rh_fail(cause, "it is not a Reheat tier (it does not export rh_tier_entry)");
    const rh_tier *tier = entry(host);
    if (!tier)
        return rh_fail(cause, "it refuses this host, whose ABI version is %d", RH_ABI_MAJOR);
    if (tier->abi_major != RH_ABI_MAJOR)
        return rh_fail(cause, "it was built for ABI version %u, and this host has version %d",
                       tier->abi_major, RH_ABI_MAJOR);
    if (!is_complete(tier))
        return rh_fail(cause, "its table is incomplete");
    if (tier->role > RH_ROLE_REGEXP)
        return rh_fail(cause, "this host does not know its role (%u)", tier->role);
    if (!*tier->name || !strcmp(tier->name, "none") || !strcmp(tier->name, "interpreter"))
        return rh_fail(cause, "a tier cannot be called '%s'", tier->name);
    module->tier = tier;
    return true;
}

bool rh_open_module(const char *name_or_path, const rh_host *host, rh_module *module,
                    reheat_error *error)
{
    char own_path[PATH_MAX];
    const char *path = name_or_path;
    bool is_path = rh_is_module_path(name_or_path);
    if (!is_path) {
        snprintf(own_path, sizeof(own_path), "%s/reheat-%s.so", rh_tier_folder(), name_or_path);
        path = own_path;
    }
    /* Installers replace a file with a new one. Someone at work on a tier may well use cp. */
    reheat_error cause;
    *module = (rh_module){.library = rh_open_library(path, is_path, &cause)};
    if (module->library && greet(host, module, &cause))
        return true;
    rh_close_module(module);
    return rh_fail(error, "cannot load tier '%s': %s", path, cause.message);
}

void rh_close_module(rh_module *module)
{
    if (module->library)
        rh_close_library(module->library);
    *module = (rh_module){0};
}
