#include "host-shim/runtime/loader.h"

#include <limits.h>
#include <string.h>

#include "host-shim/runtime/config.h"
#include "host-shim/runtime/keep_errno.h"
#include "host-shim/runtime/tier_folder.h"
#include "host-shim/runtime/unwinding.h"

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

static bool greet(const rh_tier *(*entry)(const rh_host *), const rh_host *host, rh_module *module,
                  reheat_error *cause)
{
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

const rh_built_in_tier *rh_first_built_in_tier(void)
{
    static const rh_built_in_tier none;
    /* Where the table is defined in this very unit, a compiler objects to a plain test. */
    const rh_built_in_tier *volatile table = rh_built_in_tiers;
    return table ? table : &none;
}

static bool open_file(const char *name_or_path, rh_module_age age, const rh_host *host,
                      rh_module *module, reheat_error *error)
{
    char own_path[PATH_MAX];
    const char *path = name_or_path;
    bool is_installed = !rh_is_module_path(name_or_path);
    if (is_installed) {
        snprintf(own_path, sizeof(own_path), "%s/reheat-%s.so", rh_tier_folder(), name_or_path);
        path = own_path;
    }
    reheat_error cause;
    if (is_installed && age == RH_MODULE_AS_OPENED)
        module->library = rh_reuse_library(path);
    if (!module->library) {
        module->library = rh_open_library(path, is_installed, &cause);
        if (module->library)
            rh_load_unwinder();
    }
    if (module->library &&
        greet(rh_find_symbol(module->library, "rh_tier_entry"), host, module, &cause))
        return true;
    rh_close_module(module);
    return rh_fail(error, "cannot load tier '%s': %s", path, cause.message);
}

bool rh_open_module(const char *name_or_path, rh_module_age age, const rh_host *host,
                    rh_module *module, reheat_error *error)
{
    RH_KEEP_ERRNO;
    *module = (rh_module){0};
    for (const rh_built_in_tier *own = rh_first_built_in_tier(); own->name; own++) {
        reheat_error cause;
        if (!strcmp(own->name, name_or_path))
            return greet(own->entry, host, module, &cause) ||
                   rh_fail(error, "cannot load tier '%s': %s", own->name, cause.message);
    }
    return open_file(name_or_path, age, host, module, error);
}

static void let_go(rh_module *module, bool may_stay_open)
{
    RH_KEEP_ERRNO;
    if (module->library)
        rh_close_library(module->library, may_stay_open);
    *module = (rh_module){0};
}

void rh_close_module(rh_module *module)
{
    let_go(module, false);
}

void rh_put_module_aside(rh_module *module)
{
    let_go(module, true);
}

const char *rh_module_origin(const rh_module *module)
{
    return module->library ? rh_library_path(module->library) : "built in";
}
