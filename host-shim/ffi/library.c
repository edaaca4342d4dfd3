/* Opens a library and binds its symbols.
 *
 * A script may hold pointers into a library, so only close() lets it be unloaded. Each bound symbol
 * has a reference of its own, which makes it safe to call for ever. */
#include "host-shim/ffi/library.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "host-shim/ffi/symbol.h"

/* musl answers to this name too. */
#define C_LIBRARY "libc.so.6"
#define OWN_NAMES (JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY)

/* What a library's `close` holds. */
typedef struct closer {
    rh_ffi_library *library; /* NULL once closed */
} closer;

static void free_closer(void *opaque)
{
    closer *self = opaque;
    if (self->library)
        self->library->stays_loaded = true;
    rh_ffi_release_library(self->library);
    free(self);
}

static JSValue close_library(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv,
                             int magic, void *opaque)
{
    (void)argc;
    (void)argv;
    (void)magic;
    closer *self = opaque;
    rh_ffi_release_library(self->library);
    self->library = NULL;
    /* Let go of the symbols too, so that the library goes now unless the script kept one. */
    if (JS_IsObject(receiver) && JS_SetPropertyStr(ctx, receiver, "symbols", JS_NewObject(ctx)) < 0)
        return JS_EXCEPTION;
    return JS_UNDEFINED;
}

/* A program may replace functions of the C library, as `reheat` does malloc and free. Every library
 * then calls the replacement, so script must too, or it would free a block into the wrong heap. */
static void *find_symbol(const rh_ffi_library *library, const char *name)
{
    void *address = dlsym(library->handle, name);
    void *c_library = dlopen(C_LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
    if (!c_library)
        return address;
    if (address && address == dlsym(c_library, name))
        address = dlsym(RTLD_DEFAULT, name);
    dlclose(c_library);
    return address;
}

static JSValue bind_named(JSContext *ctx, rh_ffi_library *library, const char *path, JSAtom key,
                          JSValueConst definitions)
{
    const char *name = JS_AtomToCString(ctx, key);
    if (!name)
        return JS_EXCEPTION;
    JSValue definition = JS_GetProperty(ctx, definitions, key);
    void *address = find_symbol(library, name);
    JSValue function = JS_EXCEPTION;
    if (!address)
        JS_ThrowPlainError(ctx, "cannot find the symbol '%s' in '%s'", name, path);
    else if (!JS_IsException(definition))
        function = rh_ffi_bind(ctx, name, address, definition, library);
    JS_FreeValue(ctx, definition);
    JS_FreeCString(ctx, name);
    return function;
}

/* Consumes `value`, which may be the exception from making it. */
static bool define(JSContext *ctx, JSValueConst object, const char *name, JSValue value)
{
    return !JS_IsException(value) &&
           JS_DefinePropertyValueStr(ctx, object, name, value, JS_PROP_C_W_E) > 0;
}

static JSValue bind_all(JSContext *ctx, rh_ffi_library *library, const char *path,
                        JSValueConst definitions)
{
    JSPropertyEnum *names;
    uint32_t count;
    if (JS_GetOwnPropertyNames(ctx, &names, &count, definitions, OWN_NAMES) < 0)
        return JS_EXCEPTION;
    JSValue symbols = JS_NewObject(ctx);
    for (uint32_t i = 0; i < count && !JS_IsException(symbols); i++) {
        JSValue function = bind_named(ctx, library, path, names[i].atom, definitions);
        if (JS_IsException(function) ||
            JS_DefinePropertyValue(ctx, symbols, names[i].atom, function, JS_PROP_C_W_E) < 0) {
            JS_FreeValue(ctx, symbols);
            symbols = JS_EXCEPTION;
        }
    }
    JS_FreePropertyEnum(ctx, names, count);
    return symbols;
}

static JSValue new_close_function(JSContext *ctx, rh_ffi_library *library)
{
    closer *self = malloc(sizeof *self);
    if (!self)
        return JS_ThrowOutOfMemory(ctx);
    self->library = library;
    library->references++;
    return JS_NewCClosure(ctx, close_library, "close", free_closer, 0, 0, self);
}

static JSValue open_library(JSContext *ctx, const char *path, JSValueConst definitions)
{
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        return JS_ThrowPlainError(ctx, "cannot open the library '%s': %s", path, dlerror());
    rh_ffi_library *library = malloc(sizeof *library);
    if (!library) {
        dlclose(handle);
        return JS_ThrowOutOfMemory(ctx);
    }
    *library = (rh_ffi_library){.handle = handle, .references = 1};
    JSValue result = JS_NewObject(ctx);
    if (!define(ctx, result, "symbols", bind_all(ctx, library, path, definitions)) ||
        !define(ctx, result, "close", new_close_function(ctx, library))) {
        JS_FreeValue(ctx, result);
        result = JS_EXCEPTION;
    }
    rh_ffi_release_library(library);
    return result;
}

JSValue rh_ffi_dlopen(JSContext *ctx, JSValueConst receiver, int argc, JSValueConst *argv)
{
    (void)receiver;
    (void)argc;
    if (!JS_IsString(argv[0]) || !JS_IsObject(argv[1]))
        return JS_ThrowTypeError(ctx, "dlopen: expected a library's name and an object of "
                                      "definitions, such as { cos: { args, returns } }");
    const char *path = JS_ToCString(ctx, argv[0]);
    JSValue result = path ? open_library(ctx, path, argv[1]) : JS_EXCEPTION;
    JS_FreeCString(ctx, path);
    return result;
}
