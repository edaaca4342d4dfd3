/* Loads modules and tiers from the cargo. A tier is opened when it is first wanted, from a file in
 * memory, so that nothing is written to the disk. */
#include "host-shim/cli/standalone.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host-shim/cli/cargo.h"
#include "host-shim/ffi/module.h"
#include "host-shim/runtime/loader.h"
#include "quickjs-libc.h"

typedef const rh_tier *tier_entry(const rh_host *host);

/* The file stays open: the dynamic loader knows a module by its path, which a second file with the
 * same descriptor would share. */
static tier_entry *open_tier(const char *name)
{
    rh_cargo_item module = rh_find_in_cargo(RH_CARGO_TIER, name);
    int file = memfd_create(name, MFD_CLOEXEC);
    if (file < 0)
        return NULL;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    bool is_written = write(file, module.bytes, module.size) == (ssize_t)module.size;
    void *library = is_written ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!library) {
        close(file);
        return NULL;
    }
    return (tier_entry *)dlsym(library, "rh_tier_entry");
}

/* An entry is told nothing but the host, so each tier needs a function of its own. */
#define DEFINE_ENTRY(NAME)                                  \
    static tier_entry *NAME##_entry;                        \
    static void open_##NAME(void)                           \
    {                                                       \
        NAME##_entry = open_tier(#NAME);                    \
    }                                                       \
    static const rh_tier *enter_##NAME(const rh_host *host) \
    {                                                       \
        static pthread_once_t once = PTHREAD_ONCE_INIT;     \
        pthread_once(&once, open_##NAME);                   \
        return NAME##_entry ? NAME##_entry(host) : NULL;    \
    }

DEFINE_ENTRY(baseline)
DEFINE_ENTRY(optimizing)
DEFINE_ENTRY(regexp)

static const rh_built_in_tier known_tiers[] = {
    {"baseline", enter_baseline},
    {"optimizing", enter_optimizing},
    {"regexp", enter_regexp},
};
#define KNOWN_TIER_COUNT (sizeof known_tiers / sizeof *known_tiers)

/* The loader's table of built-in tiers, which stays empty in a reheat that has no cargo. */
static rh_built_in_tier carried_tiers[KNOWN_TIER_COUNT + 1];
extern const rh_built_in_tier rh_built_in_tiers[KNOWN_TIER_COUNT + 1]
    __attribute__((alias("carried_tiers")));

bool rh_start_standalone(void)
{
    if (!rh_open_own_cargo())
        return false;
    size_t count = 0;
    for (size_t i = 0; i < KNOWN_TIER_COUNT; i++) {
        if (rh_find_in_cargo(RH_CARGO_TIER, known_tiers[i].name).bytes)
            carried_tiers[count++] = known_tiers[i];
    }
    return true;
}

static JSValue read_module(JSContext *ctx, rh_cargo_item bytecode, bool is_main)
{
    JSValue module = JS_ReadObject(ctx, bytecode.bytes, bytecode.size, JS_READ_OBJ_BYTECODE);
    if (!JS_IsException(module) && js_module_set_import_meta(ctx, module, false, is_main) < 0) {
        JS_FreeValue(ctx, module);
        return JS_EXCEPTION;
    }
    return module;
}

JSModuleDef *rh_load_carried_module(JSContext *ctx, const char *name, void *opaque,
                                    JSValueConst attributes)
{
    rh_cargo_item bytecode = rh_find_in_cargo(RH_CARGO_IMPORT, name);
    if (!bytecode.bytes)
        return rh_load_module_or_ffi(ctx, name, opaque, attributes);
    JSValue module = read_module(ctx, bytecode, false);
    if (JS_IsException(module))
        return NULL;
    /* The context keeps its modules alive. */
    JS_FreeValue(ctx, module);
    return JS_VALUE_GET_PTR(module);
}

bool rh_run_standalone(JSContext *ctx)
{
    JSValue module = read_module(ctx, rh_find_in_cargo(RH_CARGO_MAIN, ""), true);
    JSValue result = JS_EXCEPTION;
    /* A module that fails to resolve is freed by the engine, whatever its count. */
    if (!JS_IsException(module) && JS_ResolveModule(ctx, module) == 0)
        result = js_std_await(ctx, JS_EvalFunction(ctx, module));
    if (JS_IsException(result)) {
        js_std_dump_error(ctx);
        return false;
    }
    JS_FreeValue(ctx, result);
    return true;
}
